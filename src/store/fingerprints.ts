/** Lets later commands recognize the secrets that a run met, without keeping them. Never delivered. */
import { randomBytes } from 'node:crypto';
import { basename, join } from 'node:path';
import { isFingerprints } from '../formats/generated/validators.cjs';
import type { Redactor } from '../redact/redactor.js';
import { isSerial, listFolder, readRecord, toJsonText, writePrivate } from './files.js';

const FOLDER = 'fingerprints';

export function writeFingerprints(dir: string, run: string, redactor: Redactor): void {
  const salt = randomBytes(16).toString('hex');
  const fingerprints = redactor.toFingerprints(salt);
  if (fingerprints.packed?.length) writePrivate(join(dir, FOLDER, `${run}.json`), toJsonText(fingerprints));
}

export function recallFingerprints(dir: string, redactor: Redactor): void {
  const names = listFolder(join(dir, FOLDER)).filter((name) => isSerial(basename(name, '.json')));
  for (const name of names.sort()) redactor.addFingerprints(readRecord(join(dir, FOLDER, name), isFingerprints));
}
