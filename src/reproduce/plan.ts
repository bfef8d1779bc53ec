/** The data at the top of a reproduction script. The code in templates/reproduction/ carries it out. */
import type { Headers, Transport } from '../formats/index.js';
import type { Keys } from '../json/place.js';

/** How a value is written in its place: as JSON, inside a JSON string, or in a URL. Without one, as it is. */
export type Encoding = 'json' | 'in-json-text' | 'url';

/** A value that the script reads from the environment, or from an earlier reply. */
export type Gap = ({ variable: string } | { saved: string }) & { as?: Encoding };

/** Text with gaps. They are structure and not syntax, so no recorded text can be taken for one. */
export type Template = string | (string | Gap)[];

/** A key, an index that may count from the end, or the first item that has this JSON under those keys. */
export type ReplyStep = string | number | { where: string[]; equals: string };

/** Where in a reply a value stands. */
export type ValuePlace = ({ header: string } | { keys: ReplyStep[] } | { eventId: true }) & { isSecret?: true };

export type Effect = 'read-only' | 'state-changing' | 'chargeable' | 'unknown';

export interface RecordedReply {
  status?: number;
  headers?: Headers;
  /** The JSON-RPC reply, or else whatever came. */
  text?: string;
  isCut?: true;
  /** Why the exchange was incomplete, or how the process ended. */
  problem?: string;
}

export interface PlannedRequest {
  evidence: string;
  operation: string;
  effect: Effect;
  /** `send` awaits a reply, `notify` does not, and `listen` leaves an event stream open. */
  action: 'send' | 'notify' | 'listen' | 'wait' | 'close';
  /** It only prepares for the others, so its reply is not shown. */
  isOpening?: true;
  /** Over stdio and HTTP+SSE: which process or event stream carries it. */
  connection?: number;
  method?: string;
  /** Without it, the request goes to the endpoint. */
  url?: Template;
  query?: [string, Template][];
  headers?: [Template, Template][];
  /** The variables of the stdio server that this request starts. */
  env?: [string, Template][];
  body?: Template;
  waitMs?: number;
  /** A further page, round or poll. It is left out if the reply before it asks for none. */
  isContinuation?: true;
  /** A poll, which is repeated while its task is working. */
  repeatsWhileWorking?: true;
  saves?: Record<string, ValuePlace>;
  expected?: string[];
  /** The keys of the part of a long reply to show. */
  focus?: Keys;
  recorded?: RecordedReply;
}

export interface Replay {
  /** What it shows: a result with its verdict, or a cited capture. */
  shows: { title: string; recorded?: string }[];
  transport: Transport;
  url?: Template;
  command?: Template[];
  notes: string[];
  /** What was answered when the server asked, in order. `reply` is the JSON of a result or an error, with its key. */
  answers?: { method: string; reply: Template }[];
  requests: PlannedRequest[];
}

export interface Plan {
  finding: string;
  title: string;
  source: string;
  /** What cannot be replayed, and why. */
  notes: string[];
  /** By name, what each has to hold. */
  variables: Record<string, string>;
  replays: Replay[];
}
