/** Decides when a request may leave: at the scope's pace, and not before a server has said that it may. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { Progress } from '../common/progress.js';
import type { CaptureError, RawCapture } from '../formats/index.js';
import { isShutdown } from '../wire/guard.js';
import type { RequestContext } from './request-context.js';

type Wait = NonNullable<RawCapture['wait']>;

/** Enough for a limit that is counted by the minute. */
const MAX_WAIT_MS = 65_000;
const MAX_TOTAL_WAIT_MS = 15 * 60_000;
/** How long a run that has been stopped still waits in order to close its sessions. */
const MAX_SHUTDOWN_WAIT_MS = 2000;
/** Requests do not all take equally long to arrive, and the server counts arrivals. */
const PACING_MARGIN = 1.02;

const WAIT_CAUSES: Record<Wait['cause'], string> = {
  'retry-after': 'as the server asks',
  'back-off': 'before asking again',
  pacing: "to keep to the scope's limit per minute",
};

export interface ThrottleOptions {
  perMinute?: number;
  /** When the engagement's last request may have left, so that two runs in a row keep the pace too. */
  lastRequestAt?: string;
  /** Aborts when the run is stopped or interrupted. */
  signal: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

interface Hold {
  /** On the clock of performance.now(). */
  until: number;
  cause: Wait['cause'];
}

export class Throttle {
  readonly #options: ThrottleOptions;
  readonly #intervalMs: number;
  /** By server: an origin, or a stdio path. */
  readonly #holds = new Map<string, Hold>();
  /** The servers whose last answer asked for a wait that is too long. */
  readonly #askedTooMuch = new Set<string>();
  #nextSlot: number;
  #totalWaitMs = 0;

  constructor(options: ThrottleOptions) {
    const { perMinute, lastRequestAt } = options;
    this.#options = options;
    this.#intervalMs = perMinute ? (60_000 / perMinute) * PACING_MARGIN : 0;
    const idleMs = lastRequestAt === undefined ? Infinity : Math.max(0, Date.now() - Date.parse(lastRequestAt));
    this.#nextSlot = performance.now() + Math.max(0, this.#intervalMs - idleMs);
  }

  /** Holds back the next request to this server. False if that is longer than a run waits. */
  hold(server: string, ms: number, cause: Wait['cause']): boolean {
    const isAffordable = this.#canAfford(ms);
    // The limit may be on one tool alone, so one other request is tried before the whole server is left alone.
    if (isAffordable || this.#askedTooMuch.has(server))
      this.#holds.set(server, { until: performance.now() + ms, cause });
    else this.#askedTooMuch.add(server);
    return isAffordable;
  }

  noteTakenUp(server: string): void {
    this.#askedTooMuch.delete(server);
  }

  /** Resolves when the request may leave, or with the reason why it may not. */
  async waitForTurn(server: string, context: RequestContext): Promise<{ wait?: Wait; error?: CaptureError }> {
    const { origin, role, waitLimits } = context;
    const { signal, onProgress } = this.#options;
    const start = performance.now();
    // Whether an observed client honours Retry-After is its own behaviour, which the proxy must not change.
    const hold = origin ? undefined : this.#holds.get(server);
    const heldMs = Math.max(0, (hold?.until ?? 0) - start);
    if (heldMs > 0 && !this.#canAfford(heldMs)) {
      const message = `Not sent: ${server} has asked for a wait of another ${Math.ceil(heldMs / 1000)} s, which is more than a run waits.`;
      return { error: { code: 'rate-limited', message } };
    }
    const until = Math.max(start + heldMs, this.#nextSlot);
    const cause = hold && start + heldMs >= this.#nextSlot ? hold.cause : 'pacing';
    if (this.#intervalMs) this.#nextSlot = until + this.#intervalMs;
    if (until <= start) return {};

    // The time limit is on the server, not on our own waiting. It moves first, since a call goes on while its answer waits.
    waitLimits.deadline += until - start;
    this.#totalWaitMs += heldMs;
    onProgress?.({ step: `Waiting ${Math.ceil((until - start) / 100) / 10} s ${WAIT_CAUSES[cause]}` });
    const outlastsStop = isShutdown(role) && until - start <= MAX_SHUTDOWN_WAIT_MS;
    // A timer can fire a little early.
    while (performance.now() < until && (outlastsStop || !signal.aborted))
      await sleep(until - performance.now(), undefined, outlastsStop ? {} : { signal }).catch(() => {});
    // One that fires late must not bring the next request closer.
    this.#nextSlot = Math.max(this.#nextSlot, performance.now() + this.#intervalMs);

    const wait = { ms: Math.round(performance.now() - start), cause };
    if (performance.now() >= until) return { wait };
    return { wait, error: { code: 'interrupted', message: 'The run ended while this was waiting to be sent.' } };
  }

  #canAfford(ms: number): boolean {
    return ms <= MAX_WAIT_MS && this.#totalWaitMs + ms <= MAX_TOTAL_WAIT_MS;
  }
}

/** The server that a request goes to, as far as its limits are concerned. */
export function serverKey(url: string | undefined, pathId: string): string {
  return url !== undefined && URL.canParse(url) ? new URL(url).origin : pathId;
}
