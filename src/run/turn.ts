import type { CaseLimits, Expectation, Path, RawCapture, Role } from '../formats/index.js';
import { briefly, type Patience } from '../wire/inbox.js';

/** On whose behalf messages are being sent, and where their captures go. */
export interface Turn {
  case: string;
  identity?: string;
  attempt: number;
  step?: number;
  role: Role;
  path: Path;
  limits: Required<CaseLimits>;
  /** A redirect that the step expects is not followed. */
  expect?: Expectation;
  patience: Patience;
  captures: RawCapture[];
}

const WIND_UP_MS = 1000;

/** The same turn in another role, with the clock started afresh. */
export function turnFor(turn: Turn, role: Role, timeoutMs = turn.limits.timeoutMs): Turn {
  return { ...turn, role, patience: { ...turn.patience, timeoutMs, deadline: performance.now() + timeoutMs } };
}

export function windingUp(turn: Turn, role: 'cancel' | 'closing'): Turn {
  return { ...turn, role, patience: briefly(WIND_UP_MS) };
}
