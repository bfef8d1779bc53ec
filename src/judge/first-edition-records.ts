/**
 * Attempts of the first edition hold only words, where later ones hold facts. This recovers the facts. Only it and
 * first-edition-sentences.ts read our own words, which are those of the released records, and cannot change.
 */
import { findEvidenceIds } from '../formats/ids.js';
import type { Attempt, Comparison, Result, Run } from '../formats/index.js';
import { runEdition } from './corrections.js';
import type { ComparisonFacts } from './verdict.js';

/** As it was then, whatever today's limit is. */
const MAX_LISTED_FAULTS = 10;
const KINDS = new Map<string, Comparison['kind']>([
  ['Outcome', 'outcome'],
  ['HTTP status', 'status'],
  ['Error code', 'error-code'],
  ['Duration', 'duration'],
]);

function readFacts({ subject, observed, met }: Comparison): ComparisonFacts {
  const what = subject.replace(/^Step \d+: /, '');
  const timedOut = (met === null && observed.includes('the comparison took more than')) || undefined;
  if (what.startsWith('$')) return { kind: 'match', path: what, timedOut };
  if (what.startsWith('Header ')) return { kind: 'header', header: what.slice('Header '.length), timedOut };
  return { kind: KINDS.get(what) ?? 'other', timedOut };
}

function readDecisiveEvidence({ reason, comparisons, evidence }: Attempt): string[] | undefined {
  const passive = comparisons.find(({ subject }) => /^\d+ exchanges?$/.test(subject));
  const named = findEvidenceIds(passive?.observed ?? reason).filter((id) => evidence.includes(id));
  // A list of faults that was cut could have named any of the exchanges.
  const isCut = passive && (named.length >= MAX_LISTED_FAULTS || /… \(\d+ more characters?\)$/.test(passive.observed));
  if (isCut) return evidence;
  return named.length ? named : undefined;
}

/** The result as a run of today would have recorded it. */
export function withFacts(result: Result, run: Pick<Run, 'rules'>): Result {
  if (runEdition(run) > 1) return result;
  const attempts = result.attempts.map((attempt) => ({
    decisiveEvidence: readDecisiveEvidence(attempt),
    ...attempt,
    comparisons: attempt.comparisons.map((each) => ({ ...readFacts(each), ...each })),
  }));
  return { ...result, attempts };
}
