/** The part of the proxy that is the same on every transport. It lasts for one observation. */

import { EventEmitter } from 'node:events';
import { listToolsBeforeCalls } from '../../client/list-tools.js';
import { getOpeningTimeoutMs, type RequestContext, withRole } from '../../client/request-context.js';
import type { OutgoingMessage } from '../../client/sender.js';
import type { Access } from '../../client/sign-in/access.js';
import type { ServerEntry } from '../../commands/run-options.js';
import type { CaptureError, Path, RawCapture } from '../../formats/index.js';
import { at, stringifyJson, textAt } from '../../json/exact.js';
import type { Verdict } from '../../judge/verdict.js';
import { readIntent } from '../../protocol/intent.js';
import { formatOperation } from '../../protocol/operations.js';
import { findLastReply, parseRequest, readRequestMethod } from '../../protocol/replies.js';
import { LISTEN } from '../../protocol/subscriptions.js';
import { type ClientRequest, classifyRequest, findStartedTask } from '../../protocol/traffic.js';
import { toSignInVerdict } from '../../run/attempt.js';
import type { RunContext } from '../../run/run-context.js';
import { findPermission } from '../../scope/permissions.js';
import { type Credentials, refuse } from '../../wire/guard.js';
import type { HttpStream } from '../../wire/http.js';
import { OPEN_ENDED_MS, shortWaitLimits, waitWithin } from '../../wire/inbox.js';

const CLOSING_GRACE_MS = 1000;
// Refused requests count against no limit of the scope, and each is a file.
const MAX_EXCHANGES = 10_000;

/** The proxy's side that a client connects to. */
export interface Listener {
  entry: ServerEntry;
  /** What the client's process needs in its environment, if the entry is the server's true address. */
  variables?: Record<string, string>;
  /** Resolves when every exchange is on record. */
  close(): Promise<void>;
}

interface AuthenticatedRequest extends ClientRequest {
  /** The client's own credentials. */
  signIn?: Credentials;
}

export interface PreparedRequest {
  context: RequestContext;
  outgoing: OutgoingMessage & { credentials: Credentials[] };
}

/** What a client is told in place of an answer. */
export function buildErrorReply(body: string, message: string): string {
  const id = parseRequest(body)?.id ?? null;
  return stringifyJson({ jsonrpc: '2.0', id, error: { code: -32000, message: `evpack: ${message}` } });
}

/** Emits "activity" whenever a message arrives or an exchange ends. */
export class ProxySession extends EventEmitter {
  readonly captures: RawCapture[] = [];
  readonly runContext: RunContext;
  readonly access: Access;
  /** Why the case's identity could not be used. */
  failure?: Verdict;
  /** Requests that wait for an answer. */
  pending = 0;
  /** A challenge names the server's true addresses, where a client that is left alone would register past the guard. */
  hidesChallenges = false;
  /** Sees the status and headers of each response of the endpoint, before the client can act on them. */
  onResponseHead = (_head: HttpStream['head']): void => {};
  readonly #context: RequestContext;
  readonly #closing = new AbortController();
  readonly #tasks = new Set<string>();
  readonly #work = new Set<Promise<void>>();
  #queue: Promise<unknown> = Promise.resolve();
  #fault?: unknown;

  constructor(runContext: RunContext, context: RequestContext, access: Access) {
    super();
    this.runContext = runContext;
    this.#context = context;
    this.access = access;
  }

  get path(): Path {
    return this.#context.path;
  }

  get isClosing(): boolean {
    return this.#closing.signal.aborted;
  }

  /** Aborts when the proxy is to close, or testing is stopped. */
  signal(...others: AbortSignal[]): AbortSignal {
    return AbortSignal.any([this.#closing.signal, this.runContext.signal, ...others]);
  }

  /** A context for the client's traffic, with no deadline. */
  openEndedContext(role: RequestContext['role'], ...signals: AbortSignal[]): RequestContext {
    const waitLimits = { ...this.#context.waitLimits, signal: this.signal(...signals) };
    return withRole({ ...this.#context, origin: 'observed', waitLimits, captures: this.captures }, role, OPEN_ENDED_MS);
  }

  /** Messages are prepared in the order in which they came. */
  async prepare(request: AuthenticatedRequest, ...signals: AbortSignal[]): Promise<PreparedRequest> {
    const { role, label } = classifyRequest(request, this.path.transport);
    const prepared = this.#queue.then(() => this.#getCredentials(request));
    this.#queue = prepared.catch(() => {});
    const credentials = await prepared;
    const context = this.openEndedContext(role, ...signals);
    const timeoutMs = role === 'opening' ? getOpeningTimeoutMs(context) : context.limits.timeoutMs;
    // A resumed stream may stay open long after it has brought the reply, and a subscription lasts until it is ended.
    const isOpenEnded = (request.method === 'GET' && role !== 'opening') || readRequestMethod({ request }) === LISTEN;
    const task = textAt(parseRequest(request.body), 'params', 'taskId') ?? '';
    return {
      context: isOpenEnded ? context : withRole(context, role, timeoutMs),
      outgoing: { body: request.body, label, credentials, task: this.#tasks.has(task) ? task : undefined },
    };
  }

  /** Counts an exchange as pending, and takes from its reply what the guard needs to know. */
  async exchange({ waitLimits }: RequestContext, send: () => Promise<RawCapture[]>): Promise<RawCapture[]> {
    // A stream that stays open does not keep the client from being idle.
    const isAwaited = waitLimits.timeoutMs !== OPEN_ENDED_MS;
    if (isAwaited) this.pending++;
    this.emit('activity');
    try {
      const captures = await send();
      const task = findStartedTask(at(findLastReply(captures), 'result'));
      if (task !== undefined) this.#tasks.add(task);
      if (captures.some((each) => readRequestMethod(each) === 'tools/list'))
        this.runContext.sender.toolCache.addListing(this.path, captures);
      return captures;
    } finally {
      if (isAwaited) this.pending--;
      if (this.captures.length >= MAX_EXCHANGES) this.#closing.abort();
      this.emit('activity');
    }
  }

  /** Records a request that the proxy itself turns away. */
  async refuse(request: RawCapture['request'], label: string, cause: string): Promise<void> {
    // A stray request from a browser is no sign of the client, and must not use up a trial.
    if (this.captures.length === 0 && request.method === 'GET') return;
    await this.recordUnsent(this.openEndedContext('case'), label, request, refuse(cause).error);
  }

  async recordUnsent(
    context: RequestContext,
    label: string,
    request: RawCapture['request'],
    error: CaptureError,
  ): Promise<RawCapture> {
    const [capture] = await this.exchange(context, async () => [
      await this.runContext.sender.record(context, label, request, async () => ({ sent: false, error })),
    ]);
    return capture as RawCapture;
  }

  /** `close` waits for this work. If it throws, nothing more can be recorded, so nothing more may pass. */
  track(work: Promise<unknown>): Promise<void> {
    const tracked: Promise<void> = work
      .catch((error: unknown) => {
        this.#fault ??= error;
        this.#closing.abort();
      })
      .then(() => {
        this.#work.delete(tracked);
      });
    this.#work.add(tracked);
    return tracked;
  }

  async close(): Promise<void> {
    const waitLimits = { ...shortWaitLimits(CLOSING_GRACE_MS), signal: this.signal() };
    if (this.pending > 0) {
      await waitWithin(waitLimits, (done) => {
        this.on('activity', () => {
          if (this.pending === 0) done();
        });
      });
    }
    this.#closing.abort();
    while (this.#work.size) await Promise.all(this.#work);
    if (this.#fault) throw this.#fault;
  }

  async #getCredentials({ method = 'POST', body, headers, signIn }: AuthenticatedRequest): Promise<Credentials[]> {
    const { scope } = this.runContext.engagement;
    // A case that names an identity is about that identity, whoever the client would have signed in as.
    const context = {
      ...this.#context,
      captures: [],
      clientCredentials: this.#context.identity === undefined ? signIn : undefined,
    };
    // The guard heeds a tool's annotations, and a client need not have asked for them.
    const steps = (method === 'POST' ? readIntent(body, headers).operations : [])
      .filter((operation) => {
        const permission = findPermission(scope, operation);
        return operation.method === 'tools/call' && permission !== undefined && permission.effect === undefined;
      })
      .map((operation) => ({ operation: formatOperation(operation), undeclared: true }));
    try {
      await listToolsBeforeCalls({ steps }, context, {}, this.runContext);
      return await this.access.credentials(context);
    } catch (error) {
      this.failure ??= toSignInVerdict(error);
      this.#closing.abort();
      return [];
    }
  }
}
