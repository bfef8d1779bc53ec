/** The server's notifications, each in the light of the request that it came with. */
import type { RawCapture, Revision } from '../../formats/index.js';
import { hasPlaceholder } from '../../formats/placeholders.js';
import { compareNumbers, isEqualJson } from '../../json/compare.js';
import {
  asText,
  at,
  isNumber,
  type Json,
  type JsonNumber,
  stringifyJson,
  textAt,
  walkStrings,
} from '../../json/exact.js';
import { isCredentialName } from '../../protocol/credential-names.js';
import { META } from '../../protocol/revisions.js';
import { LISTEN, readSubscriptionId } from '../../protocol/subscriptions.js';
import { findStartedTask } from '../../protocol/traffic.js';
import { isSurelySecretName } from '../secret-names.js';
import {
  createCapabilityReader,
  hasReceived,
  hasSent,
  isOpening,
  isRequest,
  listServerMessages,
  readReceived,
  readSent,
  readSubject,
  type ServerMessage,
} from '../server-messages.js';
import type { Item, PassiveView } from './view.js';

const PROGRESS = 'notifications/progress';
const LOG = 'notifications/message';
const MIN_SECRET_LENGTH = 8;
const FOR_SUBSCRIPTIONS = /^notifications\/(\w+\/list_changed|resources\/updated|subscriptions\/acknowledged)$/;

const readMeta = (message: Json | undefined, key: string): Json | undefined => at(message, 'params', '_meta', key);

const toItem = ({ request, capture }: ServerMessage, value: Json): Item => ({
  value,
  // On a shared stream, the request during which it came need not be the one that it is about.
  subject: capture.transport === 'http' ? readSubject(request) : undefined,
  evidence: capture.id,
});

/** Null where it cannot be told. A call may itself change a list, and then the notification does relate to it. */
function isRelated({ message, request, capture }: ServerMessage): boolean | null {
  if (capture.transport !== 'http' || !request || request.method === LISTEN) return null;
  if (readSubscriptionId(message) !== undefined) return false;
  if (!FOR_SUBSCRIPTIONS.test(asText(message.method))) return true;
  return request.method === 'tools/call' ? null : false;
}

function readNotifications(traffic: RawCapture[], revision: Revision): Item[] {
  const subscriptions = traffic.flatMap(readSent).filter(({ method }) => method === LISTEN);
  return listServerMessages(traffic, revision)
    .filter(({ message }) => message.method !== undefined && !isRequest(message))
    .map((each) => {
      const { message } = each;
      const endsSubscription = subscriptions.some(({ id }) => isEqualJson(id, at(message, 'params', 'requestId')));
      const value = { message, isRelated: isRelated(each), endsSubscription };
      return { ...toItem(each, value), place: asText(message.method) };
    });
}

interface ProgressState {
  capture: RawCapture;
  requestId?: Json;
  last?: JsonNumber;
  isOver?: boolean;
}

function readProgress(traffic: RawCapture[], revision: Revision): Item[] {
  const states = new Map<string, ProgressState>();
  const items: Item[] = [];
  for (const capture of traffic) {
    for (const request of readSent(capture)) {
      const token = readMeta(request, 'progressToken');
      if (token !== undefined) states.set(stringifyJson(token), { capture, requestId: request.id });
    }
    for (const each of listServerMessages([capture], revision)) {
      const { method, params, id, result } = each.message;
      for (const state of method === undefined ? states.values() : [])
        state.isOver ||= state.capture === capture && isEqualJson(id, state.requestId) && !findStartedTask(result);
      const token = at(params, 'progressToken');
      const progress = at(params, 'progress');
      if (method !== PROGRESS || token === undefined || !isNumber(progress)) continue;
      const state = states.get(stringifyJson(token));
      // What came on a stream of its own is recorded when it is read, which may be long after it was sent.
      const isInOrder = capture.transport !== 'http' || readSent(capture).length > 0;
      const previous = isInOrder ? state?.last : undefined;
      const isRunning = state !== undefined && !(state.isOver && isInOrder);
      const rises = previous === undefined || compareNumbers(progress, previous) > 0;
      const place = `progress ${progress}${previous === undefined ? '' : ` after ${previous}`} for the token ${asText(token)}`;
      items.push({ ...toItem(each, { token, progress, isRunning, rises }), place });
      if (state) state.last = progress;
    }
  }
  return items;
}

/** The values are compared and never kept, so the outcome is the same once both are the same placeholder. */
function listCredentials({ request }: RawCapture): string[] {
  return (request.headers ?? [])
    .filter(([name]) => isCredentialName(name) && !/session|cookie/i.test(name))
    .map(([, value]) => value.replace(/^(bearer|basic) +/i, ''))
    .filter(({ length }) => length >= MIN_SECRET_LENGTH);
}

const looksMasked = (text: string): boolean =>
  !hasPlaceholder(text) && (text.length < MIN_SECRET_LENGTH || /\s|\*{3}|\.{3}|[…•]|x{4}|^[[<(]|redacted/i.test(text));

function listSecretPlaces(params: Json | undefined, credentials: string[]): string[] {
  return [...walkStrings(params)]
    .filter(([text, keys]) => {
      const isNamedSecret = isSurelySecretName(keys.at(-1) ?? '') && !looksMasked(text);
      return isNamedSecret || credentials.some((credential) => text.includes(credential));
    })
    .map(([, keys]) => keys.join('.'));
}

const setsLogLevel = (request: Json | undefined): boolean =>
  readMeta(request, `${META}logLevel`) !== undefined && textAt(request, 'method') !== LISTEN;

function readLogs(traffic: RawCapture[], revision: Revision): Item[] {
  const declares = createCapabilityReader(traffic, revision);
  const credentials = [...new Set(traffic.flatMap(listCredentials))];
  const firstWithLevel = traffic.findIndex((capture) => readSent(capture).some(setsLogLevel));
  return listServerMessages(traffic, revision)
    .filter(({ message }) => message.method === LOG)
    .map((each) => {
      const { message, request, capture } = each;
      // On a shared stream, it may be a late message of an earlier request.
      const mayBeLate =
        capture.transport !== 'http' && firstWithLevel >= 0 && firstWithLevel < traffic.indexOf(capture);
      return toItem(each, {
        isLoggingDeclared: declares(capture, 'logging') ?? null,
        isRequested: setsLogLevel(request) || (mayBeLate ? null : false),
        secrets: listSecretPlaces(message.params, credentials),
      });
    });
}

const hasMeta = (capture: RawCapture, key: string): boolean =>
  readSent(capture).some((request) => readMeta(request, key) !== undefined);

export const NOTIFICATION_VIEWS: PassiveView[] = [
  {
    name: 'notifications',
    noun: 'notification',
    description:
      "Each notification of the server, as `message`. On a request's own HTTP stream, `isRelated` is false if it belongs on a subscription. `endsSubscription` says whether its `requestId` is that of a `subscriptions/listen`.",
    covers: (capture) => hasSent(capture, LISTEN) || readReceived(capture).some(({ method }) => method !== undefined),
    readTraffic: (traffic, { protocol }) => readNotifications(traffic, protocol),
  },
  {
    name: 'progress',
    noun: 'progress notification',
    description:
      'Each progress notification: its `token` and `progress`, whether the request with that token `isRunning`, and whether the progress `rises` above the one before.',
    covers: (capture) => hasMeta(capture, 'progressToken') || hasReceived(capture, PROGRESS),
    readTraffic: (traffic, { protocol }) => readProgress(traffic, protocol),
  },
  {
    name: 'log-messages',
    noun: 'log message',
    description:
      "Each log message: `isLoggingDeclared` by the server, whether it `isRequested` by a log level in its request, and as `secrets` the places in it that hold one of the client's credentials, or a value named as a password, key or token. A fact that the traffic leaves open is null.",
    covers: (capture) => isOpening(capture) || hasMeta(capture, `${META}logLevel`) || hasReceived(capture, LOG),
    readTraffic: (traffic, { protocol }) => readLogs(traffic, protocol),
  },
];
