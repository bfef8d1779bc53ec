import type { RawCapture } from '../formats/index.js';
import type { Engagement } from '../scope/read.js';
import type { Connections } from './connections.js';
import type { Courier } from './courier.js';

/** What the attempts of one run share. */
export interface Workshop {
  engagement: Engagement;
  courier: Courier;
  connections: Connections;
  signal: AbortSignal;
  /** The captures so far on paths that have a passive check. */
  traffic: RawCapture[];
  /** For each path and identity, how many more times its tools may be asked for. */
  listingsLeft: Map<string, number>;
}
