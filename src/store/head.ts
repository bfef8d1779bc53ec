/** Each run names the seal before it, and nothing names the last. This file does, from outside runs/. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isHead } from '../formats/generated/validators.js';
import { damaged, readRecord, readStored, sha256, toJsonText, writePrivate } from './files.js';
import { runFolder, type StoredRun } from './runs.js';

const fileOf = (dir: string): string => join(dir, 'last-run.json');

export function writeHead(dir: string, run: string): void {
  const seal = sha256(readStored(join(runFolder(dir, run), 'seal.json')));
  writePrivate(fileOf(dir), toJsonText({ format: 1, run, seal }));
}

export function assertHead(dir: string, runs: StoredRun[]): void {
  if (!existsSync(fileOf(dir))) return;
  const { run, seal } = readRecord(fileOf(dir), isHead);
  if (runs[Number(run) - 1]?.sealHash !== seal)
    throw damaged(runFolder(dir, run), 'The run was removed or changed after it was sealed.');
}
