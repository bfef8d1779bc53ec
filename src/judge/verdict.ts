import type { Comparison, ReasonCode, Status, ToolView } from '../formats/index.js';

/** Its text is whole and may hold secrets. `toRecordedVerdict` cuts it, after redaction. */
export interface Verdict {
  status: Status;
  reasonCode: ReasonCode;
  reason: string;
  comparisons: Comparison[];
  /** The IDs of the exchanges that it turns on, where the evidence also holds others. */
  decisiveEvidence?: string[];
  /** The tools, prompts or resources at fault. */
  subjects?: string[];
  /** What the client handed to the scripted model. */
  clientView?: ToolView[];
}

export const STATUSES: readonly Status[] = ['PASS', 'FAIL', 'BLOCKED', 'UNKNOWN', 'NOT_APPLICABLE'];

const withStatus =
  (status: Status) =>
  (reasonCode: ReasonCode, reason: string): Verdict => ({ status, reasonCode, reason, comparisons: [] });

export const passed = withStatus('PASS');
export const failed = withStatus('FAIL');
export const blocked = withStatus('BLOCKED');
export const unknown = withStatus('UNKNOWN');
export const notApplicable = withStatus('NOT_APPLICABLE');

/** For values of our own making. A server's reply could have a member of any name. */
export function isVerdict(value: object): value is Verdict {
  return 'reasonCode' in value;
}

type VerdictCode = Pick<Verdict, 'status' | 'reasonCode'>;

/** Verdicts are the same if their status and reason code are. Wording is free to change. */
export const isSameVerdict = (a: VerdictCode, b: VerdictCode): boolean =>
  a.status === b.status && a.reasonCode === b.reasonCode;

export const formatVerdict = ({ status, reasonCode }: VerdictCode): string => `${status} (${reasonCode})`;

/** PASS and FAIL say something of the server. The other statuses say why nothing could be said. */
export const isConclusive = ({ status }: Pick<Verdict, 'status'>): boolean => status === 'PASS' || status === 'FAIL';

/** What programs read of a comparison, so that none has to read its words. */
export type ComparisonFacts = Omit<Comparison, 'subject' | 'expected' | 'observed' | 'met'>;

/** `met` is null if the evidence does not settle it. */
export function createComparison(
  subject: string,
  expected: string,
  observed: string,
  met: boolean | null,
  facts: ComparisonFacts = {},
): Comparison {
  return { subject, expected, observed, met, kind: 'other', ...facts };
}

export function verdictFromComparisons(comparisons: Comparison[]): Verdict {
  if (comparisons.some(({ met }) => met === false)) {
    const subjects = [...new Set(comparisons.flatMap((each) => each.subjects ?? []))];
    return { ...failed('expectation-not-met', ''), comparisons, ...(subjects.length ? { subjects } : {}) };
  }
  if (comparisons.some(({ met }) => met === null)) return { ...unknown('expectation-unsettled', ''), comparisons };
  return { ...passed('expectations-met', ''), comparisons };
}

export function restsOnComparisons({ reasonCode }: VerdictCode): boolean {
  return (
    reasonCode === 'expectations-met' || reasonCode === 'expectation-not-met' || reasonCode === 'expectation-unsettled'
  );
}

export function awaitingReview(verdict: Verdict, question: string): Verdict {
  const lead = verdict.comparisons.length ? 'The measurable expectations were met. ' : '';
  const reason = `${lead}A person has yet to judge: ${question}`;
  return { ...verdict, status: 'UNKNOWN', reasonCode: 'awaiting-review', reason };
}

const WORST_FIRST: readonly Status[] = ['FAIL', 'BLOCKED', 'UNKNOWN', 'PASS', 'NOT_APPLICABLE'];

/** Among equally bad verdicts, the earliest wins. */
export function pickWorstVerdict(first: Verdict, others: Verdict[]): Verdict {
  return others.reduce(
    (worst, each) => (WORST_FIRST.indexOf(each.status) < WORST_FIRST.indexOf(worst.status) ? each : worst),
    first,
  );
}
