/** Each run names the seal before it, and nothing names the last. This file does, from outside runs/. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isHead } from '../formats/generated/validators.js';
import type { Head } from '../formats/index.js';
import { deliveryFolder, type StoredDelivery } from './deliveries.js';
import { damaged, readRecord, readStored, sha256, toJsonText, writePrivate } from './files.js';
import { runFolder, type StoredRun } from './runs.js';

const fileOf = (dir: string): string => join(dir, 'last-run.json');

const readHead = (dir: string): Head | undefined =>
  existsSync(fileOf(dir)) ? readRecord(fileOf(dir), isHead) : undefined;

export function writeHead(dir: string, run: string, delivery = readHead(dir)?.delivery): void {
  const seal = sha256(readStored(join(runFolder(dir, run), 'seal.json')));
  writePrivate(fileOf(dir), toJsonText({ format: 1, run, seal, delivery }));
}

export function assertHead(dir: string, runs: StoredRun[], deliveries: StoredDelivery[]): void {
  const { run, seal, delivery } = readHead(dir) ?? {};
  if (run && runs[Number(run) - 1]?.sealHash !== seal)
    throw damaged(runFolder(dir, run), 'The run was removed or changed after it was sealed.');
  if (delivery && deliveries.length < Number(delivery))
    throw damaged(deliveryFolder(dir, delivery), 'The delivery was removed.');
}
