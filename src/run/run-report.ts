import { listAgreementWarnings } from '../agreement/standing.js';
import type { CaseResult, RequirementResult, RunReport, StopReport } from '../commands/run-options.js';
import { joinList } from '../common/text.js';
import { describeClientLeft, listClientsLeft } from '../engagement/clients-left.js';
import { describeUnexplainedCorrections } from '../engagement/corrected-cases.js';
import { toStopReport } from '../engagement/halting.js';
import { buildLedger, countByStatus, listWaiting } from '../engagement/ledger.js';
import { formatRequirementId, resultKey } from '../formats/ids.js';
import type { Result, Run } from '../formats/index.js';
import { describeUnseen } from '../judge/coverage.js';
import { readFirmTexts } from '../review/firm-texts.js';
import { readReview } from '../review/read.js';
import { addStubs } from '../review/stubs.js';
import type { Engagement } from '../scope/read.js';
import { recallFingerprints } from '../store/fingerprints.js';
import { readHalts } from '../store/halts.js';
import { type History, listRecoveryWarnings } from '../store/history.js';
import { readRuns } from '../store/runs.js';

function listRequirementResults(set: Result, deciding: Result[]): RequirementResult[] | undefined {
  const byId = new Map(deciding.map((result) => [result.case, result]));
  return set.requirements?.map(({ id, level, status, reasonCode }) => {
    const {
      reason = 'It has not been run.',
      attempts = [],
      evidence = [],
    } = byId.get(formatRequirementId(set.case, id)) ?? {};
    return { id, level, status, reasonCode, reason, subjects: attempts.at(-1)?.subjects ?? [], evidence };
  });
}

/** For a set, `requirements` are the results that count for its requirements. */
export function toCaseResult(result: Result, requirements: Result[] = []): CaseResult {
  const { path, status, reasonCode, reason, evidence, obtained } = result;
  const trials = result.trials && {
    agreed: result.trials.agreed,
    threshold: result.trials.threshold,
    made: result.trials.series.length,
    passed: countByStatus(result.trials.series).PASS,
  };
  return {
    case: result.case,
    path,
    status,
    reasonCode,
    reason,
    evidence,
    obtained,
    model: result.model,
    unseen: describeUnseen(result),
    trials,
    requirements: listRequirementResults(result, requirements),
    clientView: result.attempts.findLast(({ clientView }) => clientView)?.clientView,
  };
}

export function listRunWarnings({ conditions, results }: Run, history: History): string[] {
  return [
    ...listRecoveryWarnings(history),
    ...conditions.paths.flatMap(({ path, client, clientReports = [], clientDiffers }) =>
      clientDiffers
        ? `On ${path}, the scope names ${client}, and the client calls itself ${joinList(clientReports)}.`
        : [],
    ),
    ...listClientsLeft([{ conditions }]).map(
      (client) => `${describeClientLeft(client)} It is listed as access to return.`,
    ),
    ...results.flatMap(({ imported }) => imported?.remarks ?? []),
  ];
}

export function findStopReport(dir: string, { state }: Run): StopReport | undefined {
  const stop = state === 'stopped' ? readHalts(dir).findLast(({ kind }) => kind === 'stop') : undefined;
  return stop && toStopReport(dir, stop);
}

/** What comes before and after every kind of run. `make` gives the sealed record. */
export async function runAndReport(
  engagement: Engagement,
  history: History,
  make: () => Promise<Run>,
): Promise<RunReport> {
  const { dir, scope } = engagement;
  // A mistake in the review or in the firm's texts is better found before anything is sent.
  readFirmTexts(engagement);
  const { review } = readReview(engagement, buildLedger(scope, history.runs));
  recallFingerprints(dir, engagement.redactor);
  const departures = listAgreementWarnings(engagement);
  const record = await make();
  const warnings = [...departures, ...listRunWarnings(record, history)];
  const ledger = buildLedger(scope, readRuns(dir));
  for (const { case: id, path, obtained } of record.kind ? record.results : []) {
    const { deciding } = ledger.find((each) => each.definition.id === id && each.path === path) ?? {};
    if (deciding && deciding.run !== record.run)
      warnings.push(
        `The ${deciding.status} of run ${deciding.run} still counts: what is ${obtained} cannot undo an executed failure. The report shows both.`,
      );
  }
  const rerun = ledger.filter(({ earlierVersions }) => earlierVersions?.at(-1)?.replacedIn === record.run);
  warnings.push(...describeUnexplainedCorrections(rerun, review));
  const stubs = addStubs(engagement, record, ledger, (warning) => warnings.push(warning));
  const results = record.results.map((result) => {
    const { requirements = [] } = ledger.find(({ key }) => key === resultKey(result)) ?? {};
    return toCaseResult(
      result,
      requirements.map(({ deciding }) => deciding),
    );
  });
  return {
    run: record.run,
    state: record.state,
    results,
    counts: countByStatus(results),
    waiting: listWaiting(ledger),
    stubs,
    listedTools: record.captures.some(({ operation }) => operation === 'tools/list'),
    stop: findStopReport(dir, record),
    warnings,
  };
}
