/** Stops and resumptions. They are written without the lock, so that a stop reaches a run in progress. */

import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatSerial } from '../common/text.js';
import { isHalt } from '../formats/generated/validators.cjs';
import type { Halt, Redacted } from '../formats/index.js';
import { damagedRecord, listFolder, listNumbered, readRecord, toJsonText, writeIfNew } from './files.js';

function haltFile(dir: string, halt: string): string {
  return join(dir, 'halts', `${halt}.json`);
}

export function noticeFile(dir: string, halt: string): string {
  return join(dir, 'halts', `${halt}-notice.txt`);
}

function readHalt(file: string): Halt {
  if (statSync(file).size > 0) return readRecord(file, isHalt);
  const remedy = 'Restore it from a backup. If there is none, remove it, and record the stop with "evpack stop".';
  throw damagedRecord(file, 'The file is empty, so it is not known whether testing is stopped.', remedy);
}

/** A stop marker is an empty file, whose name gives the stop's number and cause. */
function findStopMarker(dir: string, halt: string): string | undefined {
  const name = listFolder(dir).find((each) => each.startsWith(`.stop-${halt}-`));
  return name && join(dir, name);
}

function readMarkedStop(dir: string, halt: string): Halt[] {
  const marker = findStopMarker(dir, halt);
  if (!marker) return [];
  const cause = marker.split(`.stop-${halt}-`).at(-1);
  const stop = {
    format: 1,
    halt,
    at: statSync(marker).mtime.toISOString(),
    kind: 'stop',
    cause,
    reason: `Testing was stopped (${cause}), and the details could not be written.`,
    contact: "the scope's contact",
  };
  if (isHalt(stop)) return [stop];
  throw damagedRecord(marker, 'Its name does not give the cause of a stop.');
}

export function readHalts(dir: string): Halt[] {
  const halts = listNumbered(join(dir, 'halts'), '.json').map((halt) => readHalt(haltFile(dir, halt)));
  return [...halts, ...readMarkedStop(dir, formatSerial(halts.length + 1))];
}

/** For a stop that cannot be written. An empty file takes no space, so even a full disk usually has room for it. */
export function writeStopMarker(dir: string, cause: NonNullable<Halt['cause']>): void {
  writeFileSync(join(dir, `.stop-${formatSerial(readHalts(dir).length + 1)}-${cause}`), '', { mode: 0o600 });
}

function replaceStopMarker(dir: string): void {
  const last = readHalts(dir).at(-1);
  const marker = last && findStopMarker(dir, last.halt);
  if (!marker) return;
  writeIfNew(haltFile(dir, last.halt), toJsonText(last));
  rmSync(marker, { force: true });
}

export function findStopInForce(dir: string): Halt | undefined {
  const last = readHalts(dir).at(-1);
  return last?.kind === 'stop' ? last : undefined;
}

export function appendHalt(dir: string, entry: Redacted<Omit<Halt, 'format' | 'halt' | 'at'>>): Halt {
  replaceStopMarker(dir);
  // Another command may take the number first.
  for (;;) {
    const number = formatSerial(readHalts(dir).length + 1);
    const halt: Halt = { format: 1, halt: number, at: new Date().toISOString(), ...entry };
    if (writeIfNew(haltFile(dir, number), toJsonText(halt))) return halt;
  }
}
