/** What `observe`, `record` and `import` share: each appends a run of one case on one path. */

import type { OneCaseOptions, RunReport } from '../commands/run-options.js';
import { requireText } from '../common/arguments.js';
import { EvpackError, invalidInput } from '../common/errors.js';
import { joinList } from '../common/text.js';
import { assertCasesExist, assertMayRecord } from '../engagement/admission.js';
import { isDeferred } from '../engagement/deciding-result.js';
import { buildLedger, indexCases, type LedgerEntry } from '../engagement/ledger.js';
import { admitRetest } from '../engagement/retest-terms.js';
import { listTestsAfter } from '../engagement/surveys.js';
import { resultKey, toScopeCaseId } from '../formats/ids.js';
import type { Path, Run, Scope, Trial } from '../formats/index.js';
import { findOpenSeries } from '../judge/trials.js';
import { type PlannedRequirement, planRequirements } from '../requirements/plan.js';
import { listCasePaths, type PlannedCase } from '../scope/plan.js';
import { type Engagement, openEngagement } from '../scope/read.js';
import { listIds } from '../scope/rules/mistakes.js';
import { type History, withHistory } from '../store/history.js';
import { didYouMean } from '../yaml/violations.js';
import type { Plan } from './new-run.js';
import { runAndReport } from './run-report.js';

export interface OneCase {
  engagement: Engagement;
  history: History;
  /** The case, or the one requirement of it that was named. */
  definition: PlannedCase;
  /** For a requirement: all those of its set. */
  requirements: PlannedRequirement[];
  path: Path;
  plan: Plan;
  /** For a workflow, the series that this run carries on. */
  earlierTrials: Trial[];
}

function choosePath(definition: PlannedCase, scope: Scope, kind: Run['kind'], asked: string | undefined): Path {
  const paths = listCasePaths(definition, scope);
  const named = paths.filter(({ client }) => client);
  const usual = kind === 'observed' && named.length ? named : paths;
  const [path, other] = asked === undefined ? usual : paths.filter(({ id }) => id === asked);
  if (path && !other) return path;
  throw invalidInput(`${definition.id} runs on ${joinList(definition.paths)}. Name one with --path.`);
}

/** Only a requirement that is left to a person, or that evpack does not check, takes a statement. */
function chooseDefinition(
  id: string,
  scopeCase: PlannedCase,
  planned: PlannedRequirement[],
  kind: Run['kind'],
): PlannedCase {
  if (scopeCase.requirements === undefined) {
    if (id === scopeCase.id) return scopeCase;
    throw invalidInput(`${scopeCase.id} is not a requirement set, so there is no ${id}.`);
  }
  if (kind !== 'stated')
    throw invalidInput(`${scopeCase.id} is a requirement set, which sends its own requests. Use "evpack run".`);
  const forPerson = planned.filter(({ requirement: { test } }) => (test.manual ?? test.notChecked) !== undefined);
  const found = forPerson.find((each) => each.id === id);
  if (found) return found;
  if (planned.some((each) => each.id === id))
    throw invalidInput(`${id} is judged by "evpack run". To leave it out, name it under "except" with the reason.`);
  const advice = didYouMean(id, listIds(forPerson), `"evpack requirements ${scopeCase.requirements}" lists them.`);
  throw invalidInput(`Name one requirement of the set that needs a person, as ${scopeCase.id}/REQUIREMENT. ${advice}`);
}

/** A statement settles one requirement, and the set's verdict takes the others from its last run. */
function assertSetHasRun({ id }: PlannedCase, path: Path, ledger: LedgerEntry[]): void {
  const entry = ledger.find(({ key }) => key === resultKey({ case: id, path: path.id }));
  if (entry?.deciding.requirements && entry.changed !== 'stale' && !entry.moved) return;
  throw invalidInput(`${id} has not been run as it now stands. Run it first, then settle its requirements.`);
}

/** After a delivery, further evidence belongs to the re-test that is under way. */
function getCurrentTerms(scope: Scope, history: History): Pick<Plan, 'targetVersion' | 'retest'> {
  const delivered = history.deliveries.at(-1)?.index;
  if (delivered === undefined) return { targetVersion: scope.target.version };
  const current = listTestsAfter(history.runs, delivered).at(-1)?.record;
  if (!current) {
    const message = 'The engagement has been delivered. Begin a re-test with "evpack retest", then add to it.';
    throw new EvpackError('already-delivered', message);
  }
  return { targetVersion: current.conditions.target.declaredVersion, retest: admitRetest(scope, history) };
}

/** A series ends when it is full, when the case changes, and with each delivery. */
function findEarlierTrials(scope: Scope, { runs }: History, id: string, { kind, retest, path }: Plan): Trial[] {
  const findEntry = (some: History['runs']): LedgerEntry | undefined =>
    buildLedger(scope, some).find((each) => each.definition.id === id && each.path === path);
  const last = findEntry(runs)?.results.findLast((result) => !isDeferred(result));
  if (!last?.trials || last.period !== (retest?.number ?? 0)) return [];
  // The result that decides can be older than the last trial, and of an earlier wording.
  const since = findEntry(runs.filter(({ record }) => record.run === last.run));
  if (since?.changed || since?.moved) return [];
  return findOpenSeries(last.trials, kind);
}

/** `make` gives the sealed run. Bad input should be thrown before its recorder is given anything. */
export async function withOneCase(
  dir: string,
  id: string,
  kind: NonNullable<Run['kind']>,
  options: OneCaseOptions,
  make: (one: OneCase) => Promise<Run>,
): Promise<RunReport> {
  const engagement = openEngagement(dir, options.env);
  const { scope } = engagement;
  const caseId = toScopeCaseId(requireText('The case', id));
  assertCasesExist(scope, [caseId]);
  const scopeCase = indexCases(scope).get(caseId) as PlannedCase;
  const path = choosePath(scopeCase, scope, kind, options.path);
  const requirements = planRequirements(scopeCase, path, scope, engagement.sets);
  const definition = chooseDefinition(id, scopeCase, requirements, kind);
  for (const each of [scopeCase, definition]) {
    const key = (['blocked', 'notApplicable'] as const).find((name) => each[name] !== undefined);
    const written = each.requirement ? 'except' : key;
    if (key) throw invalidInput(`The scope marks ${each.id} "${written}". Remove that first: ${each[key]}`);
  }
  return withHistory(engagement.dir, (history) => {
    if (definition.requirement) assertSetHasRun(scopeCase, path, buildLedger(scope, history.runs));
    const plan: Plan = { cases: [scopeCase], kind, path: path.id, ...getCurrentTerms(scope, history) };
    assertMayRecord(engagement);
    const earlierTrials = findEarlierTrials(scope, history, id, plan);
    return runAndReport(engagement, history, () =>
      make({ engagement, history, definition, requirements, path, plan, earlierTrials }),
    );
  });
}
