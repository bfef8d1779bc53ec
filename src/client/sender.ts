/** Every exchange passes the same stages: the guard, the journal, the transport, the stop conditions and the recorder. */

import { recordStop } from '../engagement/halting.js';
import type { CaptureError, Halt, RawCapture, Usage } from '../formats/index.js';
import { findDisturbance, requestSignature } from '../judge/disturbances.js';
import { formatOperation, readOperation } from '../protocol/operations.js';
import { parseRequest } from '../protocol/replies.js';
import type { Recorder } from '../run/recorder.js';
import type { Engagement } from '../scope/read.js';
import { findStopInForce } from '../store/halts.js';
import { Guard, isShutdown, type Outgoing, type Permit, type Refusal } from '../wire/guard.js';
import type { Received } from '../wire/inbox.js';
import { Recovery } from './recovery.js';
import type { RequestContext } from './request-context.js';
import { StopConditions, type StopTrigger, withholdCapture } from './stop-conditions.js';
import { serverKey, Throttle, type ThrottleOptions } from './throttle.js';
import { ToolCache } from './tool-cache.js';

export interface OutgoingMessage extends Outgoing {
  /** What to call it if it is not a request with a method. */
  label?: string;
}

type Stop = Pick<Halt, 'reason'>;

const INTERRUPTED: Refusal = {
  error: { code: 'interrupted', message: 'The run was interrupted before this was sent.' },
};

/** What the record says of a request if the process dies before its capture is written. */
const UNFINISHED: CaptureError = {
  code: 'interrupted',
  message: 'evpack ended while this was under way. It may have reached the server.',
};
const UNFINISHED_READ_ONLY = {
  ...UNFINISHED,
  message: `${UNFINISHED.message} It was read-only, and its text was not kept.`,
};

function buildCaptureHead(
  context: RequestContext,
  id: string,
  operation: string,
): Omit<RawCapture, 'startedAt' | 'endedAt' | 'durationMs' | 'sent' | 'request'> {
  const { identity, attempt, step, role, origin, path, purpose } = context;
  return {
    format: 1,
    id,
    case: context.case,
    path: path.id,
    identity,
    attempt,
    step,
    role,
    origin,
    transport: purpose && purpose !== 'file' ? 'http' : path.transport,
    purpose,
    operation,
  };
}

export class Sender {
  readonly guard: Guard;
  readonly recovery: Recovery;
  readonly toolCache = new ToolCache();
  /** Captures of requests that were state-changing or chargeable. */
  readonly capturesWithEffect = new WeakSet<RawCapture>();
  /** Sees every capture before it is redacted. */
  onCapture = (_capture: RawCapture): void => {};
  readonly #engagement: Engagement;
  readonly #recorder: Recorder;
  readonly #stopConditions: StopConditions;
  readonly #stopping = new AbortController();
  readonly #throttle: Throttle;
  /** The IDs of disturbed exchanges that have not been repeated yet, by their request's signature. */
  readonly #awaitingRepeat = new Map<string, string>();
  #stop?: Stop;
  #stopError?: unknown;

  constructor(engagement: Engagement, recorder: Recorder, used: Usage, waiting: Partial<ThrottleOptions> = {}) {
    this.#engagement = engagement;
    this.#recorder = recorder;
    this.#stopConditions = new StopConditions(engagement.scope.authorization, engagement.redactor);
    this.guard = new Guard(engagement.scope, used, {
      findStop: () => this.checkForStop(),
      findTool: (path, name) => this.toolCache.find(path, name),
      hasWholeListing: (path, identity) => this.toolCache.hasWholeListing(path, identity),
    });
    this.#throttle = new Throttle({
      ...waiting,
      perMinute: engagement.scope.authorization.limits?.perMinute,
      signal: AbortSignal.any([this.signal, ...(waiting.signal ? [waiting.signal] : [])]),
    });
    this.recovery = new Recovery(this.#throttle, (capture) => this.capturesWithEffect.has(capture));
  }

  /** Aborts when testing is stopped. */
  get signal(): AbortSignal {
    return this.#stopping.signal;
  }

  /** Why the stop could not be read or written. The run stops all the same, and reports this once it is sealed. */
  get stopError(): unknown {
    return this.#stopError;
  }

  /** The stop that ended this run, from here or from another process. A resumption does not revive the run. */
  checkForStop(): Stop | undefined {
    try {
      this.#stop ??= findStopInForce(this.#engagement.dir);
    } catch (error) {
      // What cannot be read may be a stop.
      this.#stop = { reason: 'The record of stops could not be read.' };
      this.#stopError = error;
    }
    if (this.#stop) this.#stopping.abort();
    return this.#stop;
  }

  /** Never throws for what the guard or the target does: that is in the capture. */
  async send(
    context: RequestContext,
    outgoing: OutgoingMessage,
    transmit: (permit: Permit) => Promise<Received>,
  ): Promise<RawCapture> {
    const operation = readOperation(parseRequest(outgoing.body));
    const label = outgoing.label ?? (operation ? formatOperation(operation) : 'raw body');
    const { wait, error: waitError } = await this.#throttle.waitForTurn(
      serverKey(outgoing.http?.url, context.path.id),
      context,
    );
    // The guard comes after the wait, since testing may have been stopped meanwhile.
    const decision = this.#decide(context, outgoing, waitError);
    if ('error' in decision) {
      const { halt: cause, error } = decision;
      if (cause && !isShutdown(context.role)) this.#halt({ cause, reason: error.message });
      return this.record(context, label, { ...outgoing.http, body: outgoing.body }, async () => ({
        sent: false,
        error,
        wait,
      }));
    }
    const request = { ...decision.http, body: decision.body };
    const capture = await this.record(context, label, request, async (id) => {
      const now = new Date().toISOString();
      const times = { startedAt: now, endedAt: now, durationMs: 0 };
      const pending = {
        ...buildCaptureHead(context, id, label),
        ...times,
        sent: true,
        request: decision.hasEffect ? request : { body: '' },
      };
      this.#recorder.announce(
        { ...pending, error: decision.hasEffect ? UNFINISHED : UNFINISHED_READ_ONLY },
        decision.cost,
      );
      return { ...(await transmit(decision)), wait };
    });
    if (decision.hasEffect) this.capturesWithEffect.add(capture);
    return capture;
  }

  /**
   * Captures something that sends no message, such as the end of a process. It is not counted as a request, and the
   * verifier's `wasCounted` has to be able to tell that from the capture.
   */
  async record(
    context: RequestContext,
    operation: string,
    request: RawCapture['request'],
    observe: (id: string) => Promise<Received & Pick<RawCapture, 'wait'>>,
  ): Promise<RawCapture> {
    const id = this.#recorder.nextEvidenceId();
    const startedAt = new Date().toISOString();
    const start = performance.now();
    const { sent, ...received } = await observe(id);
    const unscreened: RawCapture = {
      ...buildCaptureHead(context, id, operation),
      startedAt,
      endedAt: new Date().toISOString(),
      durationMs: Math.round((performance.now() - start) * 10) / 10,
      sent,
      request,
      ...received,
    };
    const trigger = this.#stopConditions.findTrigger(unscreened);
    if (trigger) this.#halt(trigger);
    const capture = trigger ? withholdCapture(unscreened, trigger) : unscreened;
    this.#labelDisturbance(capture, context);
    this.#recorder.keep(capture);
    this.onCapture(capture);
    context.captures.push(capture);
    return capture;
  }

  /**
   * Applies the stop conditions to part of a stream that may stay open, and is false if they stopped testing.
   * The stream's capture is then withheld when it ends.
   */
  screenPart({ path, role }: RequestContext, seen: Pick<RawCapture, 'request' | 'response' | 'stderr'>): boolean {
    const trigger = this.#stopConditions.findTrigger({ id: `a stream on ${path.id}`, role, ...seen });
    if (trigger) this.#halt(trigger);
    return trigger === undefined;
  }

  #decide(context: RequestContext, outgoing: OutgoingMessage, waitError: CaptureError | undefined): Permit | Refusal {
    const { path, role, forbid, identity, purpose, waitLimits } = context;
    const signInTest = context.scriptStep?.signIn?.test;
    // After a stop, the guard's refusal gives the better reason.
    if (waitError && (isShutdown(role) || !this.checkForStop())) return { error: waitError };
    if (waitLimits.signal?.aborted && !this.checkForStop()) return INTERRUPTED;
    return this.guard.admit({ ...outgoing, forbid, identity, purpose, signInTest }, path, role);
  }

  /** The judge works this out again for a case's own steps. The labels are for the passive checks and the conditions. */
  #labelDisturbance(capture: RawCapture, { scriptStep }: RequestContext): void {
    const disturbance = findDisturbance(capture, scriptStep);
    if (!disturbance && this.#awaitingRepeat.size === 0) return;
    const signature = requestSignature(capture);
    capture.repeats = this.#awaitingRepeat.get(signature);
    capture.disturbance = disturbance;
    if (disturbance) this.#awaitingRepeat.set(signature, capture.id);
    else this.#awaitingRepeat.delete(signature);
  }

  #halt(trigger: StopTrigger): void {
    if (this.checkForStop()) return;
    try {
      const stop = { ...trigger, run: this.#recorder.run };
      this.#stop = recordStop(this.#engagement, stop, (write) => this.#recorder.withReserve(write));
    } catch (error) {
      this.#stop = trigger;
      this.#stopError = error;
    }
    this.#stopping.abort();
  }
}
