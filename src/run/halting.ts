import { EvpackError } from '../errors.js';
import type { Halt } from '../formats/index.js';
import { redactRecord } from '../redact/records.js';
import type { Engagement } from '../scope/read.js';
import { writePrivate } from '../store/files.js';
import { appendHalt, noticeFile, stopInForce } from '../store/halts.js';
import { fillTemplate } from '../templates.js';
import { visible } from '../words.js';
import type { StopReport } from './reports.js';

export type Stoppable = Pick<Engagement, 'dir' | 'scope' | 'redactor'>;

export function stopReport(dir: string, { halt, reason = '', contact = '' }: Halt): StopReport {
  return { halt, reason, contact, notice: noticeFile(dir, halt) };
}

export function recordStop({ dir, scope, redactor }: Stoppable, stop: Pick<Halt, 'cause' | 'reason' | 'run'>): Halt {
  const { contact, reference } = scope.authorization;
  const halt = appendHalt(dir, redactRecord({ kind: 'stop' as const, ...stop, contact }, redactor));
  const { title, consultant, target } = scope;
  const values = { title, consultant, contact, reference, target: target.name, at: halt.at, reason: halt.reason ?? '' };
  const notice = fillTemplate('stop-notice.txt', {
    ...Object.fromEntries(Object.entries(values).map(([key, text]) => [key, visible(redactor.text(text))])),
    withheld: stop.cause === 'stop-pattern' || stop.cause === 'foreign-credential',
  });
  writePrivate(noticeFile(dir, halt.halt), notice);
  return halt;
}

export function assertNotStopped(dir: string): void {
  const stop = stopInForce(dir);
  if (!stop) return;
  const remedy = `Once ${stop.contact} agrees, record it with "evpack resume --agreed-by WHO --reference TEXT".`;
  throw new EvpackError('testing-stopped', `Testing has been stopped since ${stop.at}.`, [
    { code: 'testing-stopped', message: stop.reason ?? '', remedy },
  ]);
}
