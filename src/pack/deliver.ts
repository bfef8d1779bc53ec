/** The steps of `pack`: check, assemble, publish. */

import type { KeyObject } from 'node:crypto';
import type { PackOptions, PackReport } from '../commands/pack-options.js';
import { isClearlyBefore } from '../common/dates.js';
import { EvpackError, type Problem } from '../common/errors.js';
import { formatSerial, pluralize } from '../common/text.js';
import { buildLedger, countByStatus } from '../engagement/ledger.js';
import { findScopeChangeProblems } from '../engagement/retest-terms.js';
import { withoutSurveys } from '../engagement/surveys.js';
import { listDatedEvents } from '../engagement/timeline.js';
import { countRedactions } from '../formats/placeholders.js';
import { findReadinessProblems } from '../review/problems.js';
import { findDanglingMentions } from '../review/prose.js';
import { findReferenceProblems, openReview } from '../review/read.js';
import type { Engagement } from '../scope/read.js';
import { listMissingSecrets } from '../scope/secrets.js';
import { findTodos } from '../scope/warnings.js';
import { recallFingerprints } from '../store/fingerprints.js';
import { type History, readDeliveredScope } from '../store/history.js';
import { findRunDamage } from '../store/runs.js';
import { assemble, type PackSources } from './assemble.js';
import { carryForward } from './collect/carry-forward.js';
import type { DeliveryInfo } from './output-files.js';
import { toPackName } from './outputs.js';
import { publish } from './publish.js';
import { createEncrypter } from './seal/encryption.js';
import { listWarnings } from './warnings.js';

/** The date of a delivery starts the re-test window and the retention periods. */
function findClockProblems({ runs, deliveries }: History): Problem[] {
  const now = new Date().toISOString();
  const records = runs.map(({ record }) => record);
  const indexes = deliveries.map(({ index }) => index);
  const later = listDatedEvents(records, indexes).findLast(({ at }) => isClearlyBefore(now, at));
  if (!later) return [];
  const message = `The clock says ${now}, which is before ${later.name} (${later.at}).`;
  const remedy = "Correct this computer's clock. If it is right, wait until that time has passed.";
  return [{ code: 'clock-set-back', message, remedy }];
}

/** The problems that show before anything is assembled. */
function findEarlyProblems({ engagement, history, ledger, reviewFile }: PackSources): Problem[] {
  const { dir, scope, redactor } = engagement;
  const { runs, deliveries } = history;
  const last = deliveries.at(-1);
  const hasRun = withoutSurveys(runs).length > 0;
  const nothingRun = { code: 'nothing-run', message: 'Nothing has been run.', remedy: 'Use "evpack run" first.' };
  const problems = [
    ...(hasRun ? [] : [nothingRun]),
    ...findClockProblems(history),
    ...findReferenceProblems(reviewFile, engagement, ledger),
    ...findDanglingMentions(dir, reviewFile, runs),
    ...findReadinessProblems(reviewFile, hasRun ? ledger : [], last?.index),
    ...(last ? findScopeChangeProblems(readDeliveredScope(last), scope) : []),
  ];
  for (const message of listMissingSecrets(engagement, true))
    problems.push({ code: 'secret-missing', message, remedy: 'Supply it: a rule of the scope redacts its value.' });
  for (const key of findTodos(scope))
    problems.push({ code: 'placeholder', message: `The scope still says TODO in ${key}.`, remedy: 'Fill it in.' });
  return problems.map((problem) => ({ ...problem, message: redactor.redactText(problem.message) }));
}

/** Assembling stops at the first damaged file, and the consultant needs to hear of them all. */
function withAllDamage(error: unknown, { runs }: History, otherProblems: Problem[]): unknown {
  if (!(error instanceof EvpackError) || error.code !== 'damaged-record') return error;
  const damage = findRunDamage(runs);
  return damage.length ? new EvpackError('damaged-record', error.message, [...damage, ...otherProblems]) : error;
}

export async function gatherSources(
  engagement: Engagement,
  history: History,
  draft: boolean,
): Promise<{ sources: PackSources; info: DeliveryInfo }> {
  const { dir, scope } = engagement;
  const ledger = buildLedger(scope, history.runs);
  recallFingerprints(dir, engagement.redactor);
  const reviewFile = openReview(dir);
  const delivery = formatSerial(history.deliveries.length + 1);
  const carried = await carryForward(history.deliveries, reviewFile, delivery);
  const sources = { engagement, history, ledger, reviewFile, carried };
  const packName = toPackName(scope.id, draft ? 'draft' : delivery);
  return { sources, info: { delivery, deliveredAt: new Date().toISOString(), draft, packName } };
}

/** The caller holds the lock. */
export async function deliver(
  engagement: Engagement,
  history: History,
  options: PackOptions,
  attestKey: KeyObject | undefined,
): Promise<PackReport> {
  const { draft = false } = options;
  const { sources, info } = await gatherSources(engagement, history, draft);
  const { delivery } = info;
  const last = history.deliveries.at(-1);
  const { encrypter, problems: keyProblems } = await createEncrypter(engagement.scope);
  const problems = [...findEarlyProblems(sources), ...sources.carried.problems, ...keyProblems];
  const assembled = await assemble(sources, info, options).catch((error: unknown) => {
    throw withAllDamage(error, history, problems);
  });
  problems.push(...assembled.problems);
  if (problems.length && !draft) {
    const message = `Nothing was delivered: ${pluralize(problems.length, 'problem')}. --draft builds regardless.`;
    throw new EvpackError('not-deliverable', message, problems);
  }
  return {
    delivery,
    draft,
    ...(await publish(engagement, assembled, { attestKey, encrypter })),
    counts: countByStatus(assembled.index.results),
    retestUntil: assembled.index.retestUntil,
    retestsLeft: assembled.records.retestsLeft,
    replaces: assembled.index.reissue?.replaces,
    changes: assembled.report.facts.changes,
    earlierSigner: last?.receipt.signer,
    redactions: countRedactions(assembled.records.copies.flatMap(({ redactions }) => redactions)),
    problems,
    warnings: listWarnings(sources, assembled),
  };
}
