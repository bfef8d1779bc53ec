import { isTodo, joinList } from '../common/text.js';
import type { Case, Match, Scope } from '../formats/index.js';
import { walkStrings } from '../json/exact.js';
import { findSkippingWildcard } from '../judge/matches.js';
import { isLoopback, parseHttpUrl } from '../protocol/urls.js';
import { describeEndpointToAdd, listPermittedOperations, listUnpermittedPageOrigins } from './permissions.js';
import { listCasePathIds } from './plan.js';

/** The keys that still hold the text that `init` wrote. */
export function findTodos(scope: Scope): string[] {
  const { title, customer, consultant, decision, target, authorization } = scope;
  const paths = scope.paths.map(({ command, client }) => ({
    command: command?.[0],
    client: { command: client?.command?.[0] },
  }));
  const identities = scope.identities?.map(({ oauth }) => ({
    oauth: { clientId: oauth?.clientId, scopes: oauth?.scopes },
  }));
  const texts = [...walkStrings({ title, customer, consultant, decision, target, authorization, paths, identities })];
  return texts.filter(([text]) => isTodo(text)).map(([, keys]) => keys.join('.'));
}

/** For a message. Against production, every operation may lack its permission, and those are named together. */
export function formatTodos(keys: string[]): string {
  const permissions = keys.filter((key) => /^authorization\.operations\.\d+\.permission$/.test(key));
  if (permissions.length < 2) return joinList(keys);
  const others = keys.filter((key) => !permissions.includes(key));
  return joinList([...others, `the "permission" of ${permissions.length} entries of authorization.operations`]);
}

const VALUE_KEYS = ['equals', 'contains', 'min', 'max'];

function getLastName(jsonPath: string): string | undefined {
  return /(\w+)['"]?\]?$/.exec(jsonPath)?.[1];
}

function listMatches(definition: Case): Match[] {
  const steps = [definition, ...(definition.steps ?? []), ...(definition.workflow?.readBack ?? [])];
  return steps.flatMap(({ expect }) => expect?.match ?? []);
}

function findSkippingMatches({ cases }: Scope): string[] {
  return cases.flatMap((definition) =>
    listMatches(definition).flatMap((match) => {
      const each = findSkippingWildcard(match);
      if (each === undefined) return [];
      const suggestion = `{ each: ${JSON.stringify(each)}, path: ${JSON.stringify(`$${match.path.slice(each.length)}`)}, ... }`;
      return `The case ${definition.id} compares ${match.path} only where it exists, so it passes if 1 of 3 items has it and fits. To hold every item to it, write ${suggestion}.`;
    }),
  );
}

/** A path rule redacts a value by its place in a message. An expectation holds the same value outside any message. */
function findUnredactedExpectations({ cases, redaction = [] }: Scope): string[] {
  const redactedNames = new Set(redaction.flatMap(({ path = '' }) => getLastName(path) ?? []));
  return cases.flatMap((definition) =>
    listMatches(definition)
      .filter((match) => redactedNames.has(getLastName(match.path) ?? '') && VALUE_KEYS.some((key) => key in match))
      .map(
        ({ path }) =>
          `The case ${definition.id} states a value for ${path}, which a path rule removes from captures. The scope is delivered too, and may keep that value.`,
      ),
  );
}

function findUnencryptedSignIns(scope: Scope): string[] {
  const exposed = scope.paths.filter(({ id, url }) => {
    const signsIn = scope.cases.some(
      (each) => each.identity !== undefined && listCasePathIds(each, scope).includes(id),
    );
    const address = parseHttpUrl(url);
    return signsIn && address?.protocol === 'http:' && !isLoopback(address);
  });
  return exposed.map(({ id }) => `The path ${id} is plain HTTP, so credentials travel unencrypted.`);
}

function findUnreachablePages(scope: Scope): string[] {
  const origins = listUnpermittedPageOrigins(listPermittedOperations(scope), scope);
  return origins
    .filter((origin) => !origin.includes('*'))
    .map(
      (origin) =>
        `A page at ${origin} is permitted, but that origin is not, so fetching it would be BLOCKED. ${describeEndpointToAdd(origin)}`,
    );
}

export function listScopeWarnings(scope: Scope): string[] {
  return [
    ...findUnencryptedSignIns(scope),
    ...findUnreachablePages(scope),
    ...findUnredactedExpectations(scope),
    ...findSkippingMatches(scope),
  ];
}
