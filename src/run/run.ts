import { EvpackError } from '../errors.js';
import type { Result, Run, Status } from '../formats/index.js';
import { readReview } from '../review/read.js';
import { addStubs } from '../review/stubs.js';
import { planCases } from '../scope/plan.js';
import { type Engagement, openEngagement } from '../scope/read.js';
import type { Environment } from '../scope/secrets.js';
import { recallFingerprints } from '../store/fingerprints.js';
import { readHalts } from '../store/halts.js';
import { type History, withHistory } from '../store/history.js';
import { countsOf, ledgerOf } from '../store/ledger.js';
import { suggest } from '../yaml/violations.js';
import { assertMayTest } from './admission.js';
import { type Execution, execute } from './execute.js';
import { type StopReport, stopReport } from './halting.js';
import { SignInFailure } from './sign-in/discovery.js';

export interface CaseResult {
  case: string;
  path: string;
  status: Status;
  /** A stable code, such as `timeout`. */
  reasonCode: string;
  /** A sentence. */
  reason: string;
  /** The IDs of the captures that the verdict rests on. */
  evidence: string[];
}

export interface ExecutionOptions {
  /** Where secrets are read from. The default is process.env. */
  env?: Environment;
  /** Ends the run early. What has happened so far is sealed. */
  signal?: AbortSignal;
  onResult?(result: CaseResult): void;
  /** A person has to open this URL in a browser. Without it, an authorization-code sign-in fails. */
  onSignIn?(request: { identity: string; url: string }): void;
}

export interface RunOptions extends ExecutionOptions {
  /** The IDs of the cases to run. The default is all. */
  cases?: string[];
}

export interface RunReport {
  run: string;
  state: 'finished' | 'stopped' | 'interrupted';
  results: CaseResult[];
  counts: Record<Status, number>;
  /** The findings that were added to the review as stubs. */
  stubs: string[];
  /** The run asked for the server's tools, so `suggest` can draft cases for them. */
  listedTools: boolean;
  /** Present if testing was stopped. */
  stop?: StopReport;
  warnings: string[];
}

function caseResultOf({ case: id, path, status, reasonCode, reason, evidence }: Result): CaseResult {
  return { case: id, path, status, reasonCode, reason, evidence };
}

export async function executeAndReport(
  engagement: Engagement,
  history: History,
  plan: Pick<Execution, 'cases' | 'targetVersion' | 'retest'>,
  { signal, onResult, onSignIn }: ExecutionOptions,
): Promise<RunReport> {
  const { dir, scope } = engagement;
  signal?.throwIfAborted();
  // A mistake in the review is better found before anything is sent.
  readReview(engagement, ledgerOf(scope, history.runs));
  recallFingerprints(dir, history.runs, engagement.redactor);
  const record: Run = await execute(engagement, history, {
    ...plan,
    signal,
    onResult: (result) => onResult?.(caseResultOf(result)),
    onBrowser: (request) => {
      if (!onSignIn) throw new SignInFailure('It needs a browser, and no onSignIn was given.');
      onSignIn(request);
    },
  });
  const warnings = history.recovered
    ? [`Run ${history.recovered} had been cut short, and is now sealed as interrupted.`]
    : [];
  const stubs = addStubs(dir, record, (warning) => warnings.push(warning));
  const stop = record.state === 'stopped' ? readHalts(dir).findLast(({ kind }) => kind === 'stop') : undefined;
  const results = record.results.map(caseResultOf);
  return {
    run: record.run,
    state: record.state,
    results,
    counts: countsOf(results),
    stubs,
    listedTools: record.captures.some(({ operation }) => operation === 'tools/list'),
    stop: stop && stopReport(dir, stop),
    warnings,
  };
}

/** Executes the scope's cases and appends a run. A stop in the middle is reported in `stop`, not thrown. */
export async function run(dir: string, options: RunOptions = {}): Promise<RunReport> {
  const engagement = openEngagement(dir, options.env);
  if (options.cases !== undefined && !(Array.isArray(options.cases) && options.cases.length > 0)) {
    throw new EvpackError('invalid-input', '"cases" must be a list of at least one ID.');
  }
  const planned = planCases(engagement.scope);
  const ids = planned.map(({ id }) => id);
  const problems = (options.cases ?? [])
    .filter((id) => !ids.includes(id))
    .map((id) => ({
      code: 'dangling-reference',
      message: `There is no case "${id}".`,
      remedy: suggest(id, ids, 'See "evpack check".'),
    }));
  if (problems.length) throw new EvpackError('invalid-input', 'The scope lacks a case that was asked for.', problems);
  return withHistory(engagement.dir, (history) => {
    if (history.deliveries.length) {
      throw new EvpackError(
        'already-delivered',
        'The engagement has been delivered. Use "evpack retest" to test again.',
      );
    }
    assertMayTest(engagement, history);
    const cases = planned.filter(({ id }) => options.cases?.includes(id) ?? true);
    return executeAndReport(engagement, history, { cases, targetVersion: engagement.scope.target.version }, options);
  });
}
