/** Takes an earlier scope's cases and what they refer to. Anything that is not named here stays behind. */
import type {
  Case,
  Identity,
  Oauth,
  Path,
  PermittedOperation,
  RequirementSet,
  Scope,
  Source,
} from '../../../formats/index.js';
import { hasPlaceholder } from '../../../formats/placeholders.js';
import { mapLeaves, stringifyJson, walkStrings } from '../../../json/exact.js';
import { findReferences } from '../../../judge/saved-values.js';
import { type Operation, PLAIN_GET, parseOperation } from '../../../protocol/operations.js';
import { listRevisions } from '../../../protocol/revisions.js';
import { parseHttpUrl } from '../../../protocol/urls.js';
import { planRequirements } from '../../../requirements/plan.js';
import { applyDefaults } from '../../defaults.js';
import { covers, hasEffect, toPermission } from '../../permissions.js';
import { listCasePaths, planCases } from '../../plan.js';
import { listCaseOperations } from '../../step-intent.js';
import {
  type DraftPath,
  EXAMPLE_URL,
  nameVariable,
  PERMISSION_NEEDED,
  type Taken,
  withCredentialsFor,
} from './taken.js';

const CONFIRM = 'in the engagement that this was taken from. Give the reason, or remove this.';

const mapKeys = <T>(object: object, change: (key: string) => T): Record<string, T> =>
  Object.fromEntries(Object.keys(object).map((key) => [key, change(key)]));

/** The first path leads to the new server, and so does any other that is reached in the same way. */
function takePath(path: Path, position: number, target: DraftPath | undefined): DraftPath {
  const isStdio = path.transport === 'stdio';
  const server = target && (position === 0 || isStdio === (target.transport === 'stdio')) ? target : undefined;
  const placeholder = isStdio ? { command: ["TODO the server's command"] } : { url: EXAMPLE_URL };
  const transport = server?.transport ?? path.transport;
  const isKept = !path.lacksProtocol && listRevisions(transport).includes(path.protocol);
  const kept = isKept ? path.protocol : undefined;
  // A further path is usually there for the sake of its revision.
  const protocol = position === 0 ? (server?.protocol ?? kept) : (kept ?? server?.protocol);
  const { name, version, preset, model, signIn, timeoutMs, command } = path.client ?? {};
  return {
    id: path.id,
    transport,
    ...(server ? { url: server.url, command: server.command } : placeholder),
    protocol,
    extensions: path.extensions,
    client:
      name === undefined
        ? undefined
        : { name, version, preset, model, signIn, timeoutMs, command: command && ["TODO the client's command"] },
  };
}

function takeOAuth(id: string, { grant, scopes, clientId, clientSecret, privateKey }: Oauth): Oauth {
  return {
    grant,
    scopes,
    clientId: clientId && 'TODO',
    issuer: clientSecret && 'TODO',
    clientSecret: clientSecret && nameVariable(id, 'secret'),
    privateKey: privateKey && nameVariable(id, 'key'),
  };
}

/** The same way of signing in, with new names for where its secrets are. */
function takeIdentity({ id, bearer, headers, query, env, oauth }: Identity): Identity {
  const rename = (secrets: object | undefined) => secrets && mapKeys(secrets, (name) => nameVariable(id, name));
  return {
    id,
    bearer: bearer && nameVariable(id, 'token'),
    headers: rename(headers),
    query: rename(query),
    env: rename(env),
    oauth: oauth && takeOAuth(id, oauth),
  };
}

/** A page on the earlier server's own origin is sought on the new one. Undefined for a page anywhere else. */
function movePage(operation: string, { paths }: Scope, taken: DraftPath[]): string | undefined {
  const url = parseHttpUrl(parseOperation(operation).subject);
  const position = paths.findIndex((path) => url && parseHttpUrl(path.url)?.origin === url.origin);
  const origin = parseHttpUrl(taken[position]?.url)?.origin;
  return url && origin && `${PLAIN_GET} ${origin}${url.href.slice(url.origin.length)}`;
}

const isPage = (operation: string): boolean => {
  const { method, subject } = parseOperation(operation);
  return method === PLAIN_GET && parseHttpUrl(subject) !== undefined;
};

/** The reasons for leaving something out were the earlier customer's, so only the fact is kept. */
function takeCase(written: Case, sources: Source[], move: (operation: string) => string | undefined): Case {
  const moved = mapLeaves(written, (leaf) =>
    typeof leaf === 'string' && isPage(leaf) ? (move(leaf) ?? leaf) : leaf,
  ) as Case;
  const cited = [written.source ?? []].flat();
  const kept = cited.filter((id) => sources.some((source) => source.id === id));
  const fetchesElsewhere = [...walkStrings(written)].some(([text]) => isPage(text) && !move(text));
  const reasons = [
    hasPlaceholder(stringifyJson(written)) && 'A value in it was redacted. Supply one, and remove this.',
    fetchesElsewhere && 'It fetches a page that this scope does not permit. Agree the address, and remove this.',
    written.blocked && `It was blocked ${CONFIRM}`,
  ];
  return {
    ...moved,
    source: kept.length > 1 ? kept : kept[0],
    clause: kept[0] === cited[0] ? written.clause : undefined,
    except: written.except && mapKeys(written.except, () => `It did not apply ${CONFIRM}`),
    notApplicable: written.notApplicable && `It did not apply ${CONFIRM}`,
    blocked: written.notApplicable ? undefined : reasons.find((reason) => typeof reason === 'string'),
  };
}

function listSentOperations(scope: Scope, sets: RequirementSet[]): Operation[] {
  return planCases(scope).flatMap((planned) =>
    listCasePaths(planned, scope).flatMap((path) =>
      [planned, ...planRequirements(planned, path, scope, sets)].flatMap((each) => listCaseOperations(each, path)),
    ),
  );
}

/** No more than was permitted before. A tool or resource that no case names is left out, and so is every permission. */
function takeOperations(
  scope: Scope,
  sets: RequirementSet[],
  move: (operation: string) => string | undefined,
): PermittedOperation[] {
  const sent = listSentOperations(applyDefaults(scope), sets);
  return scope.authorization.operations.map(toPermission).flatMap((entry): PermittedOperation | [] => {
    const { method, subject } = parseOperation(entry.operation);
    const isComputed = (each: Operation): boolean => each.method === method && findReferences(each.subject).length > 0;
    const isNeeded = subject === undefined || sent.some((each) => covers(entry, each) || isComputed(each));
    const operation = method === PLAIN_GET ? move(entry.operation) : entry.operation;
    if (!isNeeded || !operation || hasPlaceholder(operation)) return [];
    const { effect } = entry;
    if (effect === 'chargeable')
      return { operation, effect, cost: 0, permission: `${PERMISSION_NEEDED}, and set its cost` };
    if (hasEffect(entry)) return { operation, effect, permission: PERMISSION_NEEDED };
    return effect ? { operation, effect } : operation;
  });
}

/** `scope` is as it was written. `target` is the new server, if one is named. */
export function takeFromScope(scope: Scope, target: DraftPath | undefined, sets: RequirementSet[]): Taken {
  const paths = scope.paths.map((path, position) => takePath(path, position, target));
  const move = (operation: string): string | undefined => movePage(operation, scope, paths);
  const cited = new Set(scope.cases.flatMap(({ source }) => source ?? []));
  // A draft backs a case only under the contract that adopted it.
  const sources = (scope.sources ?? []).filter(
    ({ id, kind, adoptedBy }) => cited.has(id) && kind !== 'contract' && !adoptedBy,
  );
  const changedPaths = paths.filter(({ transport }, position) => transport !== scope.paths[position]?.transport);
  return {
    cases: scope.cases.map((each) => takeCase(each, sources, move)),
    sources,
    operations: takeOperations(scope, sets, move),
    regression: scope.regression ?? [],
    paths,
    identities: (scope.identities ?? []).map((each) => withCredentialsFor(changedPaths, takeIdentity(each))),
    defaults: scope.defaults,
  };
}
