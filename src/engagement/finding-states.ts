/** Where a finding stands. It follows from the results: the review can close only an observation. */
import { resultKey } from '../formats/ids.js';
import type { Capture, EvidenceIndex, Finding, Result, Run } from '../formats/index.js';
import { judgeAttempt } from '../judge/attempt.js';
import { type CorrectedVerdict, findCorrectedVerdict } from '../judge/corrected-verdict.js';
import { type CorrectionId, getRulesOfRun } from '../judge/corrections.js';
import { isConclusive, isSameVerdict } from '../judge/verdict.js';
import { LISTED_KINDS } from '../requirements/views/listings.js';
import { passesOnceCorrected } from './corrected-cases.js';
import { findDeciding, isExecuted, type RunResult } from './deciding-result.js';
import { listDroppedCapabilities } from './dropped-capabilities.js';
import type { FindingState } from './finding-state-labels.js';
import { flattenLedger, type LedgerEntry, listOutcomes } from './ledger.js';
import { listKeysAgainstClosing } from './readiness.js';
import { listTestsAfter } from './surveys.js';

interface EngagementRecord {
  runs: Run[];
  ledger: LedgerEntry[];
  /** The indexes of earlier deliveries, oldest first. */
  earlier: EvidenceIndex[];
  /** Undefined if it was withdrawn. */
  capture(id: string): Capture | undefined;
}

/** The last delivery before the latest re-test. */
export function findBaselineDelivery({ runs, earlier }: EngagementRecord): EvidenceIndex | undefined {
  return earlier.findLast((index) => listTestsAfter(runs, index).length > 0);
}

/** Gives, for an entry of the ledger, the result that counted in that delivery. */
export function indexBaselineResults(baseline: EvidenceIndex): (entry: LedgerEntry) => RunResult | undefined {
  const runs = new Map(baseline.results.map((each) => [resultKey(each), each.run]));
  return ({ key, results, definition }) =>
    // An index lists only the set, and not its requirements.
    definition.requirement
      ? findDeciding(results.filter(({ run }) => Number(run) <= baseline.runs.length))
      : results.find(({ run }) => run === runs.get(key));
}

export function wasRepeated(baseline: EvidenceIndex, { deciding }: LedgerEntry): boolean {
  return Number(deciding.run) > baseline.runs.length;
}

export function findRegressions(record: EngagementRecord): LedgerEntry[] {
  const baseline = findBaselineDelivery(record);
  if (!baseline) return [];
  const resultBefore = indexBaselineResults(baseline);
  return record.ledger
    .flatMap((entry) => entry.requirements ?? entry)
    .filter((entry) => entry.deciding.status === 'FAIL' && resultBefore(entry)?.status === 'PASS');
}

const listFailures = ({ results }: LedgerEntry): RunResult[] => results.filter(({ status }) => status === 'FAIL');

/** Those of these captures that are not part of an opening. */
function listExchanges(runs: Run[], run: string | undefined, ids: string[] | undefined): Run['captures'] {
  const cited = new Set(ids);
  return (runs[Number(run) - 1]?.captures ?? []).filter(({ id, role }) => cited.has(id) && role !== 'opening');
}

/** A requirement often has its answer and yet no verdict, since nothing in it applies or a person is to judge. */
function wasAnswered({ definition, deciding }: LedgerEntry, operation: string, runs: Run[]): boolean {
  if (isConclusive(deciding)) return true;
  if (!definition.requirement) return false;
  if (deciding.status !== 'NOT_APPLICABLE' && deciding.reasonCode !== 'awaiting-review') return false;
  return listExchanges(runs, deciding.run, deciding.evidence).some((each) => each.operation === operation);
}

/** A passive check also passes if the exchange that it faulted did not come about this time, which resolves nothing. */
function wereCausesRepeated(entry: LedgerEntry, { runs, ledger }: EngagementRecord): boolean {
  const failure = listFailures(entry).at(-1);
  const entries = new Map(flattenLedger(ledger).map((each) => [each.key, each]));
  return listExchanges(runs, failure?.run, failure?.attempts.at(-1)?.decisiveEvidence).every((faulted) => {
    const cause = entries.get(resultKey(faulted));
    if (!cause || cause.key === entry.key) return true;
    return cause.deciding.run === entry.deciding.run && wasAnswered(cause, faulted.operation, runs);
  });
}

/** A rule about references, say, is met by a listing that no longer has any. Other traffic may be absent by chance. */
function isGoneFromListing({ definition, deciding }: LedgerEntry, runs: Run[]): boolean {
  if (!definition.requirement || deciding.reasonCode !== 'not-observed') return false;
  const exchanges = listExchanges(runs, deciding.run, deciding.evidence);
  const isListing = (operation: string): boolean => LISTED_KINDS.some(({ method }) => method === operation);
  return exchanges.length > 0 && exchanges.every(({ operation }) => isListing(operation));
}

/**
 * The verdict that today's judge would give to a result of an earlier edition, if it is another.
 * `readCapture` gives undefined for a capture that was withdrawn, and then nothing can be said.
 */
function findCorrectedResult(
  { judged }: LedgerEntry,
  result: Result,
  run: Run,
  readCapture: (id: string) => Capture | undefined,
): CorrectedVerdict | undefined {
  const rules = getRulesOfRun(run);
  if (rules.without.length === 0 || result.obtained === 'stated' || !isConclusive(result)) return undefined;
  const definition = judged.requirement ? judged : run.cases.find(({ id }) => id === result.case);
  const conditions = run.conditions.paths.find(({ path }) => path === result.path);
  if (!definition || !conditions) return undefined;
  const setup = { protocol: conditions.revision, transport: conditions.transport, url: conditions.endpoint, ...rules };

  const attempts = result.attempts.filter(({ status }) => status === result.status);
  const corrected = attempts.map((attempt) => {
    const opening = attempt.opening.flatMap((id) => readCapture(id) ?? []);
    const captures = attempt.evidence.flatMap((id) => readCapture(id) ?? []);
    if (opening.length < attempt.opening.length || captures.length < attempt.evidence.length) return undefined;
    const original = judgeAttempt(definition, setup, { opening, captures });
    // Otherwise redaction has changed what the captures show.
    if (!isSameVerdict(original, attempt)) return undefined;
    return findCorrectedVerdict(original, definition, setup, { opening, captures });
  });
  // A workflow's result stands as long as one of the trials behind it does.
  return corrected.every((each) => each && each.today.status !== result.status) ? corrected.at(-1) : undefined;
}

/** The corrections that take back every failure of this case. Undefined if one of the failures stands. */
function findWithdrawal(entry: LedgerEntry, { runs, capture }: EngagementRecord): CorrectionId[] | undefined {
  const corrections: CorrectionId[] = [];
  for (const failure of listFailures(entry)) {
    const run = runs[Number(failure.run) - 1];
    const corrected = run && findCorrectedResult(entry, failure, run, capture);
    if (!corrected) return undefined;
    corrections.push(...corrected.corrections);
  }
  return corrections;
}

function decideStateAfterRetest(
  failed: LedgerEntry[],
  baseline: EvidenceIndex,
  record: EngagementRecord,
): FindingState {
  const dropped = new Set<string>();
  const statuses = failed.map((entry) => {
    if (!wasRepeated(baseline, entry)) return 'UNKNOWN';
    const capabilities = listDroppedCapabilities(entry, listFailures(entry), record);
    for (const capability of capabilities) dropped.add(capability);
    if (capabilities.length) return 'PASS';
    const status = isGoneFromListing(entry, record.runs) ? 'PASS' : entry.deciding.status;
    return status !== 'PASS' || wereCausesRepeated(entry, record) ? status : 'UNKNOWN';
  });
  if (statuses.includes('FAIL')) return { name: statuses.includes('PASS') ? 'partly-resolved' : 'unresolved' };
  if (statuses.length === 0 || statuses.some((status) => status !== 'PASS')) return { name: 'undetermined' };
  if (dropped.size) return { name: 'no-longer-offered', capabilities: [...dropped] };
  return { name: 'resolved', outside: failed.find(({ deciding }) => !isExecuted(deciding))?.deciding.obtained };
}

/** A draft is built whatever its problems, so a statement that `pack` would refuse has to be passed over here too. */
function isClosedByStatement({ id, cases, closed }: Finding, { earlier, ledger }: EngagementRecord): boolean {
  const wasDelivered = earlier.at(-1)?.findings.some((each) => each.id === id) ?? false;
  return closed !== undefined && wasDelivered && listKeysAgainstClosing(cases, listOutcomes(ledger)).length === 0;
}

/** Undefined for a finding that has not been tested again. */
export function decideFindingState(finding: Finding, record: EngagementRecord): FindingState | undefined {
  if (isClosedByStatement(finding, record)) return { name: 'closed-by-statement' };
  const baseline = findBaselineDelivery(record);
  // Cases that were added to it since cannot make it look partly resolved.
  const delivered = baseline?.findings.find(({ id }) => id === finding.id);
  const { cases } = delivered ?? finding;
  const failed = flattenLedger(record.ledger).filter(
    (entry) => cases.includes(entry.definition.id) && listFailures(entry).length > 0,
  );

  // A failure that was our mistake is neither the customer's to fix, nor to their credit once it is gone.
  const withdrawals = failed.map((entry) => findWithdrawal(entry, record));
  const remaining = failed.filter((_, index) => !withdrawals[index]);
  if (failed.length > 0 && remaining.length === 0)
    return { name: 'withdrawn', corrections: [...new Set(withdrawals.flatMap((ids) => ids ?? []))] };

  const standing = remaining.filter((entry) => !passesOnceCorrected(entry));
  if (remaining.length > 0 && standing.length === 0) return { name: 'case-corrected' };

  if (baseline) return delivered ? decideStateAfterRetest(standing, baseline, record) : { name: 'new' };
  const hasPassedLater = standing.length > 0 && standing.every(({ deciding }) => deciding.status === 'PASS');
  return hasPassedLater ? { name: 'passed-later' } : undefined;
}

const CLOSED: FindingState['name'][] = [
  'resolved',
  'withdrawn',
  'no-longer-offered',
  'closed-by-statement',
  'case-corrected',
];

export const isClosed = (state: FindingState | undefined): boolean =>
  state !== undefined && CLOSED.includes(state.name);
