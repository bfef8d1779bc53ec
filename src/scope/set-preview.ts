/** What a run would send for a requirement set, and what the scope keeps it from sending. */
import { daysBetween, toUtcDay } from '../common/dates.js';
import { joinList, pluralize } from '../common/text.js';
import type { Path, RequirementSet, Scope } from '../formats/index.js';
import { stringifyJson } from '../json/exact.js';
import { buildScript } from '../judge/cases.js';
import { formatOperation, type Operation } from '../protocol/operations.js';
import { findSet } from '../requirements/built-in-sets.js';
import { type PlannedRequirement, planRequirements } from '../requirements/plan.js';
import { type CasePreview, previewCase } from './case-preview.js';
import { findPermission, isHousekeeping, listUnpermittedPageOrigins } from './permissions.js';
import { isNeverSent, listCasePaths, type PlannedCase, planCases } from './plan.js';
import { listCaseOperations } from './step-intent.js';

const MAX_AGE_DAYS = 90;

/** What a requirement would ask for that needs an entry in `authorization.operations`. */
export function listNeededOperations(definition: PlannedRequirement, path: Path): Operation[] {
  if (definition.notApplicable !== undefined) return [];
  return listCaseOperations(definition, path).filter((operation) => !isHousekeeping(operation, path));
}

export function previewSet(setCase: PlannedCase, path: Path, scope: Scope, sets: RequirementSet[]): CasePreview {
  const preview = previewCase(setCase, path, scope);
  if (isNeverSent(setCase) || path.client) return preview;
  const shared = new Set<string>();
  const requests = planRequirements(setCase, path, scope, sets).flatMap((definition) => {
    const { sharedAs } = buildScript(definition, path) ?? {};
    if (sharedAs && shared.has(sharedAs)) return [];
    const own = previewCase(definition, path, scope).requests;
    if (sharedAs && own.length) shared.add(sharedAs);
    return own.map((request) => ({ ...request, requirement: definition.requirement.id }));
  });
  return { ...preview, requests, note: requests.length ? undefined : preview.note };
}

function findUnpermitted(setCase: PlannedCase, scope: Scope, sets: RequirementSet[]): string[] {
  const missing = listCasePaths(setCase, scope).flatMap((path) =>
    planRequirements(setCase, path, scope, sets).flatMap((definition) =>
      listNeededOperations(definition, path)
        .filter((operation) => !findPermission(scope, operation))
        .map((operation) => ({ id: definition.id, operation: formatOperation(operation) })),
    ),
  );
  if (missing.length === 0) return [];
  const operations = [...new Set(missing.map(({ operation }) => operation))];
  // Naming the origins too saves a second edit of the scope.
  const origins = listUnpermittedPageOrigins(operations, scope);
  const quote = (texts: string[]): string => joinList(texts.map((each) => stringifyJson(each)));
  const endpoints = origins.length ? ` For the pages, authorization.endpoints also needs ${quote(origins)}.` : '';
  const count = pluralize(new Set(missing.map(({ id }) => id)).size, 'requirement');
  return [
    `Up to ${count} of ${setCase.id} would be BLOCKED, since authorization.operations lacks ${quote(operations)}.${endpoints}`,
  ];
}

function findStaleSets(used: RequirementSet[]): string[] {
  return used.flatMap(({ id, readOn, requirements }) => {
    const [oldest = readOn] = requirements.map((each) => each.readOn ?? readOn).sort();
    const days = daysBetween(oldest, toUtcDay(new Date()));
    if (days <= MAX_AGE_DAYS) return [];
    return `The sources of the requirement set ${id} were read on ${oldest}, ${days} days ago. Its rules may have changed since: update evpack, or check them and override the set.`;
  });
}

export function listSetWarnings(scope: Scope, sets: RequirementSet[]): string[] {
  const cases = planCases(scope).filter((each) => !isNeverSent(each));
  const used = new Set(cases.flatMap(({ requirements }) => findSet(sets, requirements) ?? []));
  return [...cases.flatMap((each) => findUnpermitted(each, scope, sets)), ...findStaleSets([...used])];
}
