/** What a re-test repeats, and when it is allowed. */

import { toUtcDay } from '../common/dates.js';
import { EvpackError, type Problem } from '../common/errors.js';
import { pluralize } from '../common/text.js';
import { toScopeCaseId } from '../formats/ids.js';
import type { Retest, Scope } from '../formats/index.js';
import { isPassive, listCasePaths, type PlannedCase, planCases, termsWithDefaults } from '../scope/plan.js';
import type { StoredDelivery } from '../store/deliveries.js';
import { type History, readDeliveredScope } from '../store/history.js';
import type { StoredRun } from '../store/runs.js';
import { getEndpointTerms, isSameCase, isUnchanged } from './changes.js';
import { hasFailed, isOpen } from './deciding-result.js';
import { mayHaveEffect } from './interrupted-cases.js';
import { buildLedger, indexCases } from './ledger.js';
import { countRetests, listTestsAfter } from './surveys.js';

type Agreement = NonNullable<Retest['agreement']>;
/** A way in which a re-test goes beyond the terms. */
type Excess = Agreement['covers'][number];
type DescribedExcess = { excess: Excess; message: string };

/** Changes since a delivery that no agreement can cover. */
export function findScopeChangeProblems(delivered: Scope, scope: Scope): Problem[] {
  const before = indexCases(delivered);
  const now = indexCases(scope);
  const messages = [
    ...(delivered.id === scope.id ? [] : [`The engagement's ID was ${delivered.id}.`]),
    ...[...before.keys()].filter((id) => !now.has(id)).map((id) => `The case ${id} was removed.`),
    ...[...now].flatMap(([id, current]) => {
      const stored = before.get(id);
      return stored && isSameCase(stored, current) ? [] : `The case ${id} ${stored ? 'was altered' : 'is new'}.`;
    }),
    ...scope.paths.flatMap(({ id, client }) => {
      const stored = delivered.paths.find((path) => path.id === id);
      return isUnchanged(stored?.client?.name, client?.name) ? [] : `The path ${id} has a new client.`;
    }),
  ];
  return messages.map((message) => ({
    code: 'needs-new-scope',
    message,
    remedy: 'Put it back as it was delivered, or agree a new scope.',
  }));
}

/** The paths that would now reach something other than these runs or the `earlier` scope did, or as someone else. */
function listChangedPaths(scope: Scope, runs: StoredRun[], earlier: Scope): string[] {
  const sinceRuns = buildLedger(scope, runs).flatMap(({ moved, path }) => (moved ? path : []));
  const sinceScope = scope.paths
    .map(({ id }) => id)
    .filter((id) => !isUnchanged(getEndpointTerms(earlier, id), getEndpointTerms(scope, id)));
  return [...new Set([...sinceRuns, ...sinceScope])];
}

/** Where re-test `number` would go beyond the terms. Those are as first delivered, whatever the scope says now. */
function listExcesses(first: StoredDelivery, number: number, changedPaths: string[]): DescribedExcess[] {
  const { retestUntil } = first.index;
  const { retests } = termsWithDefaults(readDeliveredScope(first));
  const excesses: DescribedExcess[] = [];
  if (toUtcDay(new Date()) > retestUntil)
    excesses.push({ excess: 'late', message: `The re-test window ended with ${retestUntil} (UTC).` });
  if (number > retests) {
    const message = `The terms include ${pluralize(retests, 're-test')}, and this would be number ${number}.`;
    excesses.push({ excess: 'further', message });
  }
  if (changedPaths.length > 0) {
    const message = `The endpoint, revision or sign-in of ${changedPaths.join(', ')} has changed since it was tested.`;
    excesses.push({ excess: 'changed-endpoint', message });
  }
  return excesses;
}

/** Throws unless the terms, or an agreement, allow a re-test now. */
export function admitRetest(scope: Scope, { runs, deliveries }: History, given?: Omit<Agreement, 'covers'>): Retest {
  const first = deliveries[0];
  const last = deliveries.at(-1);
  if (!first || !last)
    throw new EvpackError('retest-refused', 'Nothing has been delivered yet. Until then, use "evpack run".');
  const delivered = readDeliveredScope(last);
  const altered = findScopeChangeProblems(delivered, scope);
  if (altered.length)
    throw new EvpackError('retest-refused', 'A re-test repeats the cases that were delivered.', altered);

  const deliveredRuns = runs.slice(0, last.index.runs.length);
  const number = countRetests(deliveredRuns) + 1;
  // An earlier re-test may have agreed a changed endpoint, so only the runs of the last delivery count.
  const since =
    deliveries.findLast(({ index }) => listTestsAfter(deliveredRuns, index).length > 0)?.index.runs.length ?? 0;
  const beyond = listExcesses(first, number, listChangedPaths(scope, deliveredRuns.slice(since), delivered));
  if (given) return { number, agreement: { ...given, covers: beyond.map(({ excess }) => excess) } };
  if (beyond.length === 0) return { number };

  // A re-test lasts until the next delivery, so an agreement that its last run recorded still holds.
  const previous = listTestsAfter(runs, last.index).at(-1);
  const standing = previous?.record.retest?.agreement;
  const isAgreed = (excess: Excess): boolean => {
    if (!previous || !standing?.covers.includes(excess)) return false;
    return excess !== 'changed-endpoint' || listChangedPaths(scope, [previous], previous.scope()).length === 0;
  };
  const remedy = 'Record the agreement with --agreed-by and --reference.';
  const problems = beyond
    .filter(({ excess }) => !isAgreed(excess))
    .map(({ excess, message }) => ({ code: `retest-${excess}`, message, remedy }));
  if (problems.length) throw new EvpackError('retest-refused', 'This re-test goes beyond the terms.', problems);
  return { number, agreement: standing };
}

/** The cases behind findings, those left open, the regression list, and whatever they come after. */
export function selectCasesToRepeat(
  scope: Scope,
  { runs }: History,
  { index }: StoredDelivery,
  behindFindings: string[],
): PlannedCase[] {
  const asDelivered = buildLedger(scope, runs.slice(0, index.runs.length));
  const unresolved = [...asDelivered, ...buildLedger(scope, runs)].filter(
    (standing) => isOpen(standing) || hasFailed(standing),
  );
  const caseOfCapture = new Map(
    runs.flatMap(({ record }) => record.captures.map((capture) => [capture.id, toScopeCaseId(capture.case)])),
  );
  const wanted = new Set([
    ...[...index.findings.flatMap(({ cases }) => cases), ...behindFindings].map(toScopeCaseId),
    ...unresolved.map(({ definition }) => definition.id),
    ...(scope.regression ?? []),
  ]);
  const cases = indexCases(scope);
  for (const id of wanted) {
    const definition = cases.get(id);
    for (const earlier of definition?.after ?? []) wanted.add(earlier);
    if (!definition || !isPassive(definition, scope)) continue;
    // A passive check would pass for want of the traffic that it was judged on.
    const evidence = asDelivered
      .filter((standing) => standing.definition.id === id)
      .flatMap(({ deciding }) => deciding.evidence);
    for (const cause of new Set(evidence.map((capture) => cases.get(caseOfCapture.get(capture) ?? id)))) {
      // That is no reason to send a request with an effect again.
      if (cause && !listCasePaths(cause, scope).some((path) => mayHaveEffect(cause, path, scope))) wanted.add(cause.id);
    }
  }
  return planCases(scope).filter(({ id }) => wanted.has(id));
}
