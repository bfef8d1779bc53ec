import type { StopReport } from '../commands/run-options.js';
import { EvpackError, isSystemError } from '../common/errors.js';
import { fillTemplate, type TemplateValues } from '../common/templates.js';
import { escapeInvisible } from '../common/text.js';
import type { Halt } from '../formats/index.js';
import { redactRecord } from '../redact/apply/records.js';
import type { Engagement } from '../scope/read.js';
import { writePrivate } from '../store/files.js';
import { appendHalt, findStopInForce, noticeFile, writeStopMarker } from '../store/halts.js';

export type Stoppable = Pick<Engagement, 'dir' | 'scope' | 'redactor' | 'folders'>;

export function toStopReport(dir: string, { halt, reason = '', remedy, contact = '' }: Halt): StopReport {
  return { halt, reason, remedy, contact, notice: noticeFile(dir, halt) };
}

/** A mistake in someone's own template must not get in the way of a stop. */
function renderNotice(folders: string[], values: TemplateValues): string {
  try {
    return fillTemplate('stop-notice.txt', values, folders);
  } catch (error) {
    if (!(error instanceof EvpackError)) throw error;
    const [{ file, line } = {}] = error.problems;
    return `(The built-in notice is used, as ${file}:${line} has a mistake.)\n\n${fillTemplate('stop-notice.txt', values)}`;
  }
}

function writeNotice({ dir, scope, redactor, folders }: Stoppable, halt: Halt): void {
  const { contact, reference } = scope.authorization;
  const { title, consultant, target } = scope;
  const values = { title, consultant, contact, reference, target: target.name, at: halt.at, reason: halt.reason ?? '' };
  const notice = renderNotice(folders, {
    ...Object.fromEntries(
      Object.entries(values).map(([key, text]) => [key, escapeInvisible(redactor.redactText(text))]),
    ),
    withheld: halt.cause === 'stop-pattern' || halt.cause === 'foreign-credential',
  });
  writePrivate(noticeFile(dir, halt.halt), notice);
}

/** For a stop at which something could not be written. It says whether the next command will know of the stop. */
export function toUnrecordedStopError(dir: string, reason: string, error: Error): EvpackError {
  const remedy = findStopInForce(dir)
    ? 'The stop holds. Make room, and once they agree, record that with "evpack resume".'
    : 'The stop is not on record. Make room, and record it with "evpack stop" before anything else is run.';
  const message = `Not everything could be written. ${error.message}`;
  return new EvpackError('testing-stopped', `Testing is stopped. ${reason}`, [
    { code: 'file-system', message, remedy: `Tell the contact that the scope names. ${remedy}` },
  ]);
}

/** `withReserve` makes a write, and may free space for it. Throws `testing-stopped` if something cannot be written. */
export function recordStop(
  engagement: Stoppable,
  stop: Pick<Halt, 'run' | 'remedy'> & Required<Pick<Halt, 'cause' | 'reason'>>,
  withReserve = <T>(write: () => T): T => write(),
): Halt {
  const { dir, scope, redactor } = engagement;
  const entry = redactRecord({ kind: 'stop' as const, ...stop, contact: scope.authorization.contact }, redactor);
  try {
    const halt = withReserve(() => appendHalt(dir, entry));
    withReserve(() => writeNotice(engagement, halt));
    return halt;
  } catch (error) {
    if (!isSystemError(error)) throw error;
    try {
      if (!findStopInForce(dir)) writeStopMarker(dir, stop.cause);
    } catch {
      // The error below then says that the stop is not on record.
    }
    throw toUnrecordedStopError(dir, entry.reason, error);
  }
}

export function assertNotStopped(dir: string): void {
  const stop = findStopInForce(dir);
  if (!stop) return;
  const remedy = `Once ${stop.contact} agrees, record it with "evpack resume --agreed-by WHO --reference TEXT".`;
  throw new EvpackError('testing-stopped', `Testing has been stopped since ${stop.at}.`, [
    { code: 'testing-stopped', message: stop.reason ?? '', remedy: [stop.remedy, remedy].join(' ').trim() },
  ]);
}
