/** Judges one attempt again. */

import { compareIds } from '../../../common/text.js';
import type { Attempt, Capture, ReasonCode } from '../../../formats/index.js';
import { hasPlaceholder } from '../../../formats/placeholders.js';
import { judgeAttempt } from '../../../judge/attempt.js';
import { buildScript } from '../../../judge/cases.js';
import { type CorrectedVerdict, findCorrectedVerdict } from '../../../judge/corrected-verdict.js';
import { formatVerdict, isSameVerdict, type Verdict } from '../../../judge/verdict.js';
import { MEGABYTE } from '../bytes.js';
import type { Captures } from '../captures.js';
import type { NotRecomputable } from '../report.js';
import { mayRestOnRedaction } from './redaction.js';
import type { CaseOnPath } from './results.js';

export interface Contradiction {
  code: 'verdict-mismatch' | 'result-mismatch' | 'evidence-mismatch' | 'missing-result' | 'too-costly';
  message: string;
}

/** An object without a `code` means that the recorded verdict came out again. */
type Rejudged = { corrected?: CorrectedVerdict } | 'unjudged' | NotRecomputable['cause'] | Contradiction;

/** The judge needs all of an attempt's captures in memory at once. */
const MAX_ATTEMPT_BYTES = 512 * MEGABYTE;
/** The runner's and the importer's own reasons. Each takes the place of any verdict of the judge but a FAIL. */
const NOT_FROM_THE_JUDGE: ReasonCode[] = ['no-credential', 'sign-in-failed', 'import-incomplete'];
/** A comparison that ran out of time on one machine cannot be instant on another. */
const SLOW_MS = 300;

const ranOutOfTime = ({ comparisons }: Verdict): boolean => comparisons.some(({ timedOut }) => timedOut);

/** Nothing is let through as a PASS for being hard to check. */
export function tooSlowOutcome({ status }: Attempt): Rejudged {
  if (status !== 'PASS') return 'too-slow';
  return { code: 'too-costly', message: 'It is recorded as PASS, and judging it again takes too much time or memory.' };
}

async function readAll(ids: string[], read: Captures['read']): Promise<Capture[] | undefined> {
  const all: Capture[] = [];
  for (const id of ids) {
    const capture = await read(id);
    if (!capture) return undefined;
    all.push(capture);
  }
  return all;
}

/** The record is redacted once more after the view is derived, so a text in it may have become a placeholder. */
function isSameView(recorded: unknown, derived: unknown): boolean {
  if (typeof recorded === 'string' && typeof derived === 'string')
    return recorded === derived || hasPlaceholder(recorded);
  if (typeof recorded !== 'object' || typeof derived !== 'object' || !recorded || !derived) return recorded === derived;
  const keys = new Set([...Object.keys(recorded), ...Object.keys(derived)]);
  return [...keys].every((key) => isSameView(Reflect.get(recorded, key), Reflect.get(derived, key)));
}

export async function judgeAgain(
  attempt: Attempt,
  { definition, path }: CaseOnPath,
  store: Captures,
  announce: (bytes: number) => void,
): Promise<Rejudged> {
  const bytes = [...attempt.opening, ...attempt.evidence].reduce((sum, id) => sum + store.sizeOf(id), 0);
  if (bytes > MAX_ATTEMPT_BYTES) return tooSlowOutcome(attempt);
  // Which page or call came last is not the record's to choose.
  const ids = buildScript(definition, path)?.passive ? attempt.evidence : attempt.evidence.toSorted(compareIds);
  const opening = await readAll(attempt.opening, (id) => store.read(id));
  const captures = await readAll(ids, (id) => store.read(id));
  if (!opening || !captures) return 'withdrawn';

  announce(bytes);
  const start = performance.now();
  const derived = judgeAttempt(definition, path, { opening, captures });
  if (ranOutOfTime(derived) || (ranOutOfTime(attempt) && performance.now() - start > SLOW_MS))
    return tooSlowOutcome(attempt);
  if (!isSameView(attempt.clientView, derived.clientView))
    return { code: 'result-mismatch', message: "Its client's view is not the one that its captures give." };
  if (isSameVerdict(derived, attempt))
    return { corrected: findCorrectedVerdict(derived, definition, path, { opening, captures }) };
  const isOpen = attempt.status === 'BLOCKED' || attempt.status === 'UNKNOWN';
  if (isOpen && derived.status !== 'FAIL' && NOT_FROM_THE_JUDGE.includes(attempt.reasonCode)) return 'unjudged';
  if (mayRestOnRedaction(attempt, derived, definition, [...opening, ...captures])) return 'redacted';
  const excuse = attempt.recomputable ? '' : ' Redaction does not explain that.';
  return {
    code: 'verdict-mismatch',
    message: `It is recorded as ${formatVerdict(attempt)}, and its captures give ${formatVerdict(derived)}.${excuse}`,
  };
}
