import type { Result, Run } from '../formats/index.js';
import { readReview } from '../review/read.js';
import { addStubs } from '../review/stubs.js';
import type { Engagement } from '../scope/read.js';
import { recallFingerprints } from '../store/fingerprints.js';
import { readHalts } from '../store/halts.js';
import type { History } from '../store/history.js';
import { countsOf, ledgerOf } from '../store/ledger.js';
import { type Execution, execute } from './execute.js';
import { stopReport } from './halting.js';
import type { CaseResult, ExecutionOptions, RunReport } from './reports.js';
import { SignInFailure } from './sign-in/discovery.js';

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
