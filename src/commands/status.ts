import { basename, resolve } from 'node:path';
import { readAgreementStanding } from '../agreement/standing.js';
import { readApprovalStanding } from '../approval/standing.js';
import { requireText } from '../common/arguments.js';
import { daysBetween, toUtcDay } from '../common/dates.js';
import { catchEvpackError, EvpackError } from '../common/errors.js';
import { assertMayTest } from '../engagement/admission.js';
import { listClientsLeft, nameClient } from '../engagement/clients-left.js';
import { describeUnexplainedCorrections } from '../engagement/corrected-cases.js';
import { buildLedger, countByStatus, listWaiting } from '../engagement/ledger.js';
import { findNextStep, type Obstacles } from '../engagement/next-step.js';
import { summarizeResult } from '../engagement/purge-summary.js';
import { countRetests, listTestsAfter, withoutSurveys } from '../engagement/surveys.js';
import type { Purge, Review, Scope, Usage } from '../formats/index.js';
import { findReadinessProblems } from '../review/problems.js';
import { findDanglingMentions } from '../review/prose.js';
import { findReferenceProblems, openReview } from '../review/read.js';
import { termsWithDefaults } from '../scope/plan.js';
import { type Engagement, openDraft } from '../scope/read.js';
import { listRevisionChoices } from '../scope/revision-choice.js';
import type { Environment } from '../scope/secrets.js';
import { assertAgreementFiles } from '../store/agreements.js';
import { findDeliveryDamage } from '../store/deliveries.js';
import { findStopInForce } from '../store/halts.js';
import {
  type History,
  listRecoveryWarnings,
  readDeliveredScope,
  readHistory,
  sumUsage,
  withHistory,
} from '../store/history.js';
import { listPurgeable } from '../store/purgeable-files.js';
import { computeRetentionDates, getRetentionDate, isDue, type Retention, readPurges } from '../store/retention.js';
import { findRunDamage } from '../store/runs.js';
import type { EngagementStatus, StatusReport } from './status-report.js';
import { describeUndelivered, summarizeDecisions } from './status-review.js';

type StatusFacts = Partial<EngagementStatus> & Obstacles;

function describeLimits({ authorization: { limits } }: Scope, { requests, cost }: Usage): EngagementStatus['limits'] {
  return { requests: { used: requests, limit: limits?.requests }, cost: { used: cost, limit: limits?.cost } };
}

function listDeletions(dir: string, engagement: string, dates: Retention): EngagementStatus['deletions'] {
  const { purgeable } = listPurgeable(dir, engagement);
  return (['evidence', 'report'] as const).map((kind) => {
    const until = getRetentionDate(dates, kind);
    if (!purgeable.some((each) => each.kind === kind)) return { kind, until, state: 'deleted' };
    return { kind, until, state: isDue(dates, kind) ? 'due' : 'kept' };
  });
}

function listAccessToReturn(
  { identities = [] }: Scope,
  { accessReturned = [] }: Review,
  clientsLeft: string[] = [],
): string[] {
  return [...identities.map(({ id }) => id), ...new Set(clientsLeft)].filter((id) => !accessReturned.includes(id));
}

function describeDeliveries(dir: string, { runs, deliveries }: History): StatusFacts {
  const first = deliveries[0];
  const last = deliveries.at(-1);
  if (!first || !last) return { stage: withoutSurveys(runs).length ? 'testing' : 'not-begun' };
  const { delivery, deliveredAt, retestUntil: until } = last.index;
  const dates = computeRetentionDates(readDeliveredScope(last), last.index, runs.at(-1)?.record.endedAt);
  return {
    stage: listTestsAfter(runs, last.index).length ? 're-testing' : 'delivered',
    delivery: { delivery, deliveredAt },
    retest: {
      until,
      open: toUtcDay(new Date()) <= until,
      daysLeft: Math.max(0, daysBetween(toUtcDay(new Date()), until)),
      included: termsWithDefaults(readDeliveredScope(first)).retests,
      used: countRetests(runs),
    },
    deletions: listDeletions(dir, last.index.engagement, dates),
  };
}

async function describeHistory(engagement: Engagement, history: History): Promise<StatusFacts> {
  const { dir, scope } = engagement;
  const { runs, deliveries } = history;
  const ledger = buildLedger(scope, runs);
  const reviewFile = openReview(dir);
  assertAgreementFiles(dir);
  const runCounts: EngagementStatus['runs'] = { total: runs.length };
  for (const { record } of runs) {
    const kind = record.kind ?? 'scripted';
    runCounts[kind] = (runCounts[kind] ?? 0) + 1;
  }
  const deliveryDamage = await findDeliveryDamage(deliveries);
  const problems = [...findRunDamage(runs), ...deliveryDamage];
  const progress = {
    ...describeDeliveries(dir, history),
    ...(deliveryDamage.length ? {} : await describeUndelivered(engagement, history, reviewFile.review)),
  };
  const isDeliveryDue =
    progress.reissue !== undefined || progress.stage === 'testing' || progress.stage === 're-testing';
  const unexplained = describeUnexplainedCorrections(ledger, reviewFile.review);
  return {
    ...progress,
    decisions: summarizeDecisions(engagement, reviewFile.review),
    stopped: findStopInForce(dir)?.reason,
    results: ledger.map(({ deciding }) => ({ ...summarizeResult(deciding), run: deciding.run })),
    runs: runCounts,
    limits: describeLimits(scope, sumUsage(history)),
    accessToReturn: listAccessToReturn(
      scope,
      reviewFile.review,
      listClientsLeft(runs.map(({ record }) => record)).map(nameClient),
    ),
    problems,
    agreement: readAgreementStanding(engagement),
    approval: isDeliveryDue && problems.length === 0 ? await readApprovalStanding(engagement, history) : undefined,
    revisionChoices: listRevisionChoices(scope, runs),
    waiting: listWaiting(ledger),
    wasSigned: deliveries.at(-1)?.receipt.signer !== undefined,
    refusal: catchEvpackError(() => assertMayTest(engagement, history))?.message,
    unready: [
      ...findReferenceProblems(reviewFile, engagement, ledger),
      ...findReadinessProblems(reviewFile, ledger, deliveries.at(-1)?.index),
      ...findDanglingMentions(dir, reviewFile, runs),
      // Once that has been delivered, asking for a reason would hold up nothing.
      ...(deliveries.length ? [] : unexplained.map((message) => ({ code: 'unexplained-correction', message }))),
    ].map((problem) => ({ ...problem, message: engagement.redactor.redactText(problem.message) })),
  };
}

function describePurged(engagement: Engagement, purge: Purge): StatusFacts {
  const { dir, scope } = engagement;
  const { review } = openReview(dir);
  const { delivery, deliveredAt, results, runs, usage } = purge.summary;
  return {
    stage: 'purged',
    decisions: summarizeDecisions(engagement, review),
    results,
    runs: { total: runs },
    limits: describeLimits(scope, usage),
    delivery: { delivery, deliveredAt },
    deletions: listDeletions(dir, purge.summary.engagement, purge),
    accessToReturn: listAccessToReturn(scope, review, purge.summary.clientsLeft),
  };
}

async function readFacts(engagement: Engagement, warnings: string[]): Promise<StatusFacts> {
  const purge = readPurges(engagement.dir).at(-1);
  if (purge) return describePurged(engagement, purge);
  try {
    return await withHistory(engagement.dir, (history) => {
      warnings.push(...listRecoveryWarnings(history).map((warning) => `${engagement.scope.id}: ${warning}`));
      return describeHistory(engagement, history);
    });
  } catch (error) {
    if (!(error instanceof EvpackError && error.code === 'engagement-busy')) throw error;
    return { ...(await describeHistory(engagement, readHistory(engagement.dir, 'sealed'))), busy: true };
  }
}

async function readStatus(dir: string, env: Environment | undefined, warnings: string[]): Promise<EngagementStatus> {
  let engagement = basename(dir);
  let facts: StatusFacts;
  try {
    const opened = openDraft(dir, env);
    engagement = opened.scope.id;
    facts = await readFacts(opened, warnings);
  } catch (error) {
    if (!(error instanceof EvpackError)) throw error;
    const { code, message, problems } = error;
    facts = { problems: problems.length ? problems : [{ code, message }] };
  }
  const { refusal, unready, wasSigned, revisionChoices, waiting, problems = [], results = [], ...found } = facts;
  const status: Omit<EngagementStatus, 'next'> = {
    dir,
    engagement,
    ok: problems.length === 0,
    stage: 'unreadable',
    busy: false,
    counts: countByStatus(results),
    results,
    runs: { total: 0 },
    limits: { requests: { used: 0 }, cost: { used: 0 } },
    decisions: [],
    deletions: [],
    accessToReturn: [],
    ...found,
    problems,
  };
  return { ...status, next: findNextStep(status, { refusal, unready, wasSigned, revisionChoices, waiting }) };
}

/** Where each engagement stands. Trouble with one is reported in its `problems`, and does not hide the others. */
export async function status(dirs: string | string[], options: { env?: Environment } = {}): Promise<StatusReport> {
  const report: StatusReport = { ok: true, engagements: [], warnings: [] };
  for (const dir of [dirs].flat())
    report.engagements.push(await readStatus(resolve(requireText('The folder', dir)), options.env, report.warnings));
  return { ...report, ok: report.engagements.every(({ ok }) => ok) };
}
