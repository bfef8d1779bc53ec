/** What the authorization permits. `check` asks this beforehand, and the guard asks it of the very bytes. */
import { toUtcDay } from '../common/dates.js';
import type { Path, PermittedOperation, Scope } from '../formats/index.js';
import { fitsPattern, type Operation, PLAIN_GET, parseOperation, REGISTER } from '../protocol/operations.js';
import { isStateless, openingMethod, REVISIONS, TASKS } from '../protocol/revisions.js';
import { parseHttpUrl } from '../protocol/urls.js';

export type Permission = Exclude<PermittedOperation, string>;

export function toPermission(entry: PermittedOperation): Permission {
  return typeof entry === 'string' ? { operation: entry } : entry;
}

export function listPermittedOperations({ authorization }: Scope): string[] {
  return authorization.operations.map((entry) => toPermission(entry).operation);
}

export function hasEffect({ effect }: Permission): boolean {
  return effect === 'state-changing' || effect === 'chargeable';
}

/** Dot segments, however they are encoded, could lead out of what a pattern names. */
function mayTraversePath(subject: string): boolean {
  let decoded = subject;
  let previous = '';
  while (decoded !== previous) {
    previous = decoded;
    decoded = decoded.replace(/%([0-9a-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
  }
  // Some servers also get dots from control characters that they drop, overlong UTF-8 (C0) and %u escapes.
  return /(^|[/\\:=])\.\.+ *($|[/\\?#;])|\p{Cc}|\xc0|%u/u.test(decoded.normalize('NFKC'));
}

/** As it goes on the wire. */
function normalizeUrl(text: string): string {
  return parseHttpUrl(text)?.href.replace(/#.*/s, '') ?? text;
}

export function covers({ operation }: Permission, { method, subject }: Operation): boolean {
  const permitted = parseOperation(operation);
  if (permitted.method !== method) return false;
  if (permitted.subject === undefined || subject === undefined) return permitted.subject === subject;
  const normalize = (text: string): string => (method === PLAIN_GET ? normalizeUrl(text) : text);
  const fits = fitsPattern(normalize(permitted.subject), normalize(subject));
  return fits && !(permitted.subject.includes('*') && mayTraversePath(subject));
}

export function rankEffect(permission: Permission): number {
  if (hasEffect(permission)) return 2 + (permission.cost ?? 0);
  return permission.effect === undefined ? 0 : 1;
}

/** Where several entries cover an operation, the one with the greatest effect counts. */
export function findPermission({ authorization }: Scope, operation: Operation): Permission | undefined {
  const covering = authorization.operations.map(toPermission).filter((permission) => covers(permission, operation));
  return covering.sort((a, b) => rankEffect(b) - rankEffect(a))[0];
}

/** The revision's own opening and cancelling, which need no entry. Until a revision is chosen, that holds for each. */
export function isHousekeeping(operation: Operation, path: Pick<Path, 'protocol' | 'lacksProtocol'>): boolean {
  if (path.lacksProtocol) return REVISIONS.some((protocol) => isHousekeeping(operation, { protocol }));
  const { method } = operation;
  const { protocol } = path;
  if (method === 'notifications/initialized') return !isStateless(protocol);
  return method === openingMethod(protocol) || method === 'notifications/cancelled';
}

/** A request about a task, which needs no entry if an earlier request started that task. */
export function isTaskRequest({ method }: Operation, { extensions = [] }: Pick<Path, 'extensions'>): boolean {
  return /^tasks\/(get|result|update|cancel)$/.test(method) && extensions.includes(TASKS);
}

/** Registering a client is part of signing in, except on production, where what it leaves behind has to be agreed. */
export function isOrdinarySignIn({ method, subject }: Operation, { target }: Scope): boolean {
  return method === REGISTER.method && subject === REGISTER.subject && target.environment !== 'production';
}

export function describeOperationToAdd(operation: string): string {
  return `If it is agreed, add this to authorization.operations: { operation: ${operation}, permission: WHERE IT WAS AGREED }`;
}

/** Costs are decimals, and 0.1 + 0.2 must not exceed 0.3. */
export function addCost(total: number, cost: number): number {
  return Number((total + cost).toPrecision(14));
}

export function checkTestingDates({ authorization: { from, until } }: Scope): string | undefined {
  const today = toUtcDay(new Date());
  if (today >= from && today <= until) return undefined;
  return `Testing is permitted from ${from} to ${until} (UTC), and today is ${today}.`;
}

export function listPermittedOrigins({ paths, authorization }: Scope): Set<string> {
  const urls = [...paths.map(({ url }) => url), ...(authorization.endpoints ?? [])];
  return new Set(urls.flatMap((url) => parseHttpUrl(url)?.origin ?? []));
}

/** A page needs two permissions, one for the operation and one for its origin. These origins lack the second. */
export function listUnpermittedPageOrigins(operations: string[], scope: Scope): string[] {
  const permitted = listPermittedOrigins(scope);
  const origins = operations.map(parseOperation).flatMap(({ method, subject }) => {
    const origin = method === PLAIN_GET ? parseHttpUrl(subject)?.origin : undefined;
    return origin === undefined || permitted.has(origin) ? [] : origin;
  });
  return [...new Set(origins)];
}

export function describeEndpointToAdd(origin: string): string {
  return `If it is agreed, add this under "authorization": endpoints: ["${origin}"]`;
}

/** Headers that decide where a request goes or how its body is read. The guard could not vouch for other values. */
export const RESERVED_HEADER =
  /^(host|connection|upgrade|content-length|content-encoding|transfer-encoding|expect|forwarded|x-forwarded-host|x-(original|rewrite)-url|x-(http-)?method(-override)?)$/i;
