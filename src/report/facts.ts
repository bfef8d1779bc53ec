import type { Capture, EvidenceIndex, Halt, Review, Run, Scope, Status } from '../formats/index.js';
import type { Amendment } from '../store/amendments.js';
import type { Standing } from '../store/ledger.js';
import { joined, type Look, muted, type Span } from './model.js';

/** Everything that a report is made from. All of it is redacted as it is delivered. */
export interface ReportFacts {
  scope: Scope;
  look: Look;
  /** The firm's address and contact details. */
  details?: string;
  review: Review;
  runs: Run[];
  ledger: Standing[];
  halts: Halt[];
  amendments: Amendment[];
  index: EvidenceIndex;
  /** The indexes of earlier deliveries, oldest first. */
  earlier: EvidenceIndex[];
  /** Undefined if it was withdrawn. */
  capture(id: string): Capture | undefined;
}

export const anchors = {
  case: (id: string): string => `case ${id}`,
  finding: (id: string): string => `finding ${id}`,
  evidence: (id: string): string => `evidence ${id}`,
};

export const statusSpan = (status: Status): Span => ({ text: status, style: 'bold', tone: status });

export function links(kind: keyof typeof anchors, ids: string[]): Span[] {
  return joined(
    ids.map((id) => ({ text: id, to: anchors[kind](id) })),
    ', ',
  );
}

/** To the second, as the report states all its times in UTC. */
export function timeOf(time: string): string {
  return `${time.slice(0, 10)} ${time.slice(11, 19)}`;
}

/** The standings of each case, in the ledger's order. */
export function byCase(ledger: Standing[]): [Standing, ...Standing[]][] {
  const groups = new Map<string, [Standing, ...Standing[]]>();
  for (const standing of ledger) {
    const group = groups.get(standing.definition.id);
    if (group) group.push(standing);
    else groups.set(standing.definition.id, [standing]);
  }
  return [...groups.values()];
}

export function varies({ results }: Standing, { earlier }: ReportFacts): boolean {
  // Only runs between two deliveries are of the same thing; a re-test is expected to differ.
  const periodOf = (run: string): number => earlier.filter(({ runs }) => Number(run) > runs.length).length;
  // A case that awaits a client, a person or more trials has no verdict yet that could vary.
  const verdicts = results.filter(
    ({ reasonCode }) => !['needs-client', 'awaiting-review', 'trials-incomplete'].includes(reasonCode),
  );
  return verdicts.some((result, index) => {
    const before = verdicts[index - 1];
    return before !== undefined && before.status !== result.status && periodOf(before.run) === periodOf(result.run);
  });
}

const MOST_EVIDENCE = 12;

export function evidenceLinks(ids: string[]): Span[] {
  const rest = ids.length - MOST_EVIDENCE;
  return [
    ...links('evidence', ids.slice(0, MOST_EVIDENCE)),
    ...(rest > 0 ? [muted(` and ${rest} more, listed in run.json`)] : []),
  ];
}

export const NOT_ENFORCED = muted(' (recorded, not enforced)');
