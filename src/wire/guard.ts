/** Holds every request to the scope. The transports send only a Permit, and only the guard makes one. */
import type { CaptureError, Halt, Headers, Path, RawCapture, Role, Scope, Usage } from '../formats/index.js';
import { at, type Json, textAt, tryParseJson } from '../json/exact.js';
import { getHeader, isHeaderValue, isToken, withHeaders } from '../protocol/headers.js';
import { type Intent, readIntent } from '../protocol/intent.js';
import {
  formatOperation,
  isForbidden,
  type Operation,
  PLAIN_GET,
  REGISTER,
  SIGN_IN,
  type SignInTest,
} from '../protocol/operations.js';
import { parseHttpUrl } from '../protocol/urls.js';
import {
  addCost,
  checkTestingDates,
  describeEndpointToAdd,
  describeOperationToAdd,
  findPermission,
  hasEffect,
  isHousekeeping,
  isOrdinarySignIn,
  isTaskRequest,
  listPermittedOrigins,
  type Permission,
  RESERVED_HEADER,
} from '../scope/permissions.js';

/** They are attached only to a request for their own origin. */
export interface Credentials {
  origin: string;
  headers: Headers;
  query: Record<string, string>;
}

export interface HttpRequest {
  method: 'GET' | 'POST' | 'DELETE';
  url: string;
  headers: Headers;
}

export interface Outgoing {
  body: string;
  http?: HttpRequest;
  credentials?: Credentials[];
  /** It is no message of the protocol, so its body is not read as one. */
  purpose?: RawCapture['purpose'];
  /** The test of the sign-in that it is a step of. */
  signInTest?: SignInTest;
  /** The task that an earlier request of ours started, and that this one follows up. */
  task?: string;
  /** Operations that must not occur in this case, whatever the authorization permits. */
  forbid?: string[];
  /** Who is asking. A server may list different tools to each. */
  identity?: string;
}

export interface Refusal {
  error: CaptureError;
  /** Testing cannot go on. */
  halt?: NonNullable<Halt['cause']>;
}

interface GuardState {
  /** The stop in force, looked up afresh so that another process can set one. */
  findStop(): Pick<Halt, 'reason'> | undefined;
  /** The tool's definition, if the server has listed it on this path. */
  findTool(path: Path, name: string): Json | undefined;
  /** Whether the server has listed all of its tools to this identity. */
  hasWholeListing(path: Path, identity: string | undefined): boolean;
}

class Permit {
  // A private member keeps an object of the same shape from passing for one.
  readonly #permissions: Permission[];
  readonly body: string;
  readonly http?: HttpRequest;

  constructor(body: string, http: HttpRequest | undefined, permissions: Permission[]) {
    this.body = body;
    this.http = http;
    this.#permissions = permissions;
  }

  get cost(): number {
    return this.#permissions.reduce((sum, { cost = 0 }) => sum + cost, 0);
  }

  get hasEffect(): boolean {
    return this.#permissions.some(hasEffect);
  }
}

export type { Permit };

/** Any charset but UTF-8, quoted or not. */
const OTHER_CHARSET = /charset\s*=\s*(?!["\s]|utf-?8\b)|charset\s*=\s*"(?!utf-?8")/i;

export function refuse(cause: string, remedy?: string): Refusal {
  return { error: { code: 'outside-scope', message: `Not sent: ${cause}.${remedy ? ` ${remedy}` : ''}` } };
}

/** Everything that a request could be taken to ask for. The transport's own GET and DELETE ask for nothing. */
function readOutgoing({ body, http, purpose, signInTest }: Outgoing): Intent {
  if (!http || (http.method === 'POST' && !purpose)) return readIntent(body, http?.headers);
  const operations: Operation[] = [];
  if (purpose === 'page') operations.push({ method: PLAIN_GET, subject: http.url });
  if (purpose === 'registration') operations.push(REGISTER);
  if (signInTest) operations.push({ method: SIGN_IN, subject: signInTest });
  return { operations, isAnswer: false };
}

function refuseOperation(operation: Operation): Refusal {
  const text = formatOperation(operation);
  const remedy = operation.method === SIGN_IN ? describeOperationToAdd(text) : undefined;
  return refuse(`"${text}" is not a permitted operation`, remedy);
}

export function isMarkedAsWriting(tool: Json | undefined): boolean {
  const readOnly = at(tool, 'annotations', 'readOnlyHint');
  return readOnly === false || (readOnly === undefined && at(tool, 'annotations', 'destructiveHint') === true);
}

/** Cancelling and closing only take back what was started, so they go on after testing is stopped. */
export function isShutdown(role: Role): boolean {
  return role === 'cancel' || role === 'closing';
}

function refuseAndHalt(halt: Refusal['halt'], message: string): Refusal {
  return { error: { code: 'stopped', message }, halt };
}

export class Guard {
  readonly #scope: Scope;
  readonly #state: GuardState;
  readonly #origins: Set<string>;
  #used: Usage;

  constructor(scope: Scope, used: Usage, state: GuardState) {
    this.#scope = scope;
    this.#state = state;
    this.#origins = listPermittedOrigins(scope);
    this.#used = used;
  }

  permitsOrigin(url: string): boolean {
    return this.#origins.has(parseHttpUrl(url)?.origin ?? '');
  }

  /** For asking before a person is sent to the browser, where the guard has no say. */
  findSignInTestRefusal(test: SignInTest): Refusal | undefined {
    const operation = { method: SIGN_IN, subject: test };
    return findPermission(this.#scope, operation) ? undefined : refuseOperation(operation);
  }

  /** A permit is counted against the limits at once, whether or not it is used. */
  admit(outgoing: Outgoing, path: Path, role: Role): Permit | Refusal {
    const dateFault = checkTestingDates(this.#scope);
    if (dateFault) return refuseAndHalt('dates', dateFault);
    const stop = isShutdown(role) ? undefined : this.#state.findStop();
    if (stop) return refuseAndHalt(undefined, `Testing is stopped. ${stop.reason}`);
    const http = outgoing.http && this.#buildFinalRequest(outgoing, outgoing.http);
    if (http && 'error' in http) return http;
    const permissions = this.#findPermissions({ ...outgoing, http }, path, role);
    if (!Array.isArray(permissions)) return permissions;

    const permit = new Permit(outgoing.body, http, permissions);
    const used = { requests: this.#used.requests + 1, cost: addCost(this.#used.cost, permit.cost) };
    const { requests = Infinity, cost = Infinity } = this.#scope.authorization.limits ?? {};
    if (used.requests > requests)
      return refuseAndHalt('request-limit', `The limit of ${requests} requests is reached.`);
    if (permit.cost > 0 && used.cost > cost) {
      return refuseAndHalt(
        'cost-limit',
        `The next request would bring the cost to ${used.cost}, past the limit of ${cost}.`,
      );
    }
    this.#used = used;
    return permit;
  }

  /** The request exactly as it will leave. */
  #buildFinalRequest({ body, credentials, purpose }: Outgoing, request: HttpRequest): HttpRequest | Refusal {
    const url = parseHttpUrl(request.url);
    if (!url) return refuse('an address that is not HTTP is not a permitted endpoint');
    if (!this.#origins.has(url.origin))
      return refuse(`${url.origin} is not a permitted endpoint`, purpose && describeEndpointToAdd(url.origin));
    if (url.username || url.password) return refuse('the URL has a user name or password in it');
    if (request.method !== 'POST' && body !== '') return refuse(`a ${request.method} request has no body`);
    const own = (credentials ?? []).filter(({ origin }) => origin === url.origin);
    // A redirect tends to keep the query, which would carry a credential to another origin.
    for (const [name, value] of (credentials ?? []).flatMap(({ query }) => Object.entries(query))) {
      if (url.searchParams.has(name, value)) url.searchParams.delete(name, value);
    }
    for (const [name, value] of own.flatMap(({ query }) => Object.entries(query))) url.searchParams.set(name, value);
    url.hash = '';
    const headers = own.reduce((all, each) => withHeaders(all, Object.fromEntries(each.headers)), request.headers);
    const badHeader = headers.find(
      ([name, value]) => RESERVED_HEADER.test(name) || !isToken(name) || !isHeaderValue(value),
    );
    if (badHeader)
      return refuse(`the header ${badHeader[0]} cannot be set, or has a character that HTTP does not allow`);
    if (OTHER_CHARSET.test(getHeader(headers, 'content-type') ?? '')) {
      return refuse('under another charset, the body could read as another request');
    }
    // Spelt out so that Node adds nothing that the record would lack.
    const length: Headers = request.method === 'POST' ? [['Content-Length', String(Buffer.byteLength(body))]] : [];
    return { ...request, url: url.href, headers: [['Host', url.host], ...headers, ...length, ['Connection', 'close']] };
  }

  #findPermissions(outgoing: Outgoing, path: Path, role: Role): Permission[] | Refusal {
    const { body, task, forbid, identity } = outgoing;
    const { operations, isAnswer, ambiguity } = readOutgoing(outgoing);
    if (ambiguity) return refuse(`the guard cannot tell what the request asks for, as ${ambiguity}`);
    if (isAnswer && role !== 'answer') return refuse('it is a reply to nothing that the server asked');
    const followsTask = (operation: Operation): boolean =>
      isTaskRequest(operation, path) && task !== undefined && textAt(tryParseJson(body), 'params', 'taskId') === task;
    // A survey tries other revisions on a path, and only the scope says whose opening needs no entry.
    const agreedPath = this.#scope.paths.find(({ id }) => id === path.id) ?? path;
    const permissions: Permission[] = [];
    for (const operation of operations) {
      if (isForbidden(operation, forbid)) return refuse(`the workflow forbids "${formatOperation(operation)}"`);
      const permission = findPermission(this.#scope, operation);
      if (!permission && (isHousekeeping(operation, agreedPath) || followsTask(operation))) continue;
      if (!permission && isOrdinarySignIn(operation, this.#scope)) continue;
      if (!permission) return refuseOperation(operation);
      const doubt = permission.effect === undefined && this.#findDoubtAboutEffect(operation, path, identity);
      if (doubt) return refuse(doubt);
      permissions.push(permission);
    }
    return permissions;
  }

  /** A permission that states no effect is for a read-only call. Where the server's annotations can be had, they must agree. */
  #findDoubtAboutEffect({ method, subject }: Operation, path: Path, identity: string | undefined): string | undefined {
    if (method !== 'tools/call' || subject === undefined) return undefined;
    const tool = this.#state.findTool(path, subject);
    const mayList = findPermission(this.#scope, { method: 'tools/list' }) !== undefined;
    if (tool === undefined && mayList && !this.#state.hasWholeListing(path, identity))
      return `tools/list failed, so it is not known whether ${subject} is read-only, and the scope states no effect for it (such as "effect: read-only")`;
    return isMarkedAsWriting(tool)
      ? `the server marks ${subject} as not read-only, and the scope states no effect for it`
      : undefined;
  }
}
