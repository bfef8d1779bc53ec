import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isEvidenceIndex, isReceipt } from '../formats/generated/validators.js';
import type { EvidenceIndex, Receipt } from '../formats/index.js';
import { damaged, numberedIn, readRecord } from './files.js';

export interface StoredDelivery {
  folder: string;
  index: EvidenceIndex;
  receipt: Receipt;
}

export function deliveryFolder(dir: string, delivery: string): string {
  return join(dir, 'deliveries', delivery);
}

/** The next delivery is built on this file. */
export function deliveredZip({ folder, receipt }: StoredDelivery): string {
  const path = join(folder, receipt.zip.file);
  if (existsSync(path)) return path;
  throw damaged(path, 'The delivered ZIP is missing, and the next delivery is built on it.');
}

export function readDeliveries(dir: string): StoredDelivery[] {
  return numberedIn(join(dir, 'deliveries')).map((delivery) => {
    const folder = deliveryFolder(dir, delivery);
    const index = readRecord(join(folder, 'index.json'), isEvidenceIndex);
    return { folder, index, receipt: readRecord(join(folder, 'receipt.json'), isReceipt) };
  });
}
