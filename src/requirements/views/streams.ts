/** How the server uses HTTP and its event streams. */
import type { RawCapture, Revision } from '../../formats/index.js';
import { asText, type JsonObject, stringifyJson } from '../../json/exact.js';
import { describeAddress } from '../../judge/disturbances.js';
import { getHeader } from '../../protocol/headers.js';
import {
  type Frame,
  findLastReply,
  isEventStream,
  isRedirect,
  listEventIds,
  readEvents,
  readFrames,
} from '../../protocol/replies.js';
import { LISTEN } from '../../protocol/subscriptions.js';
import { labelConnections } from '../connections.js';
import { hasSent, isAtRevision, readSent } from '../server-messages.js';
import type { Item, PassiveView } from './view.js';

/** Other roles, and requests for a page or for metadata, go to addresses that are not the endpoint. */
const isToEndpoint = (capture: RawCapture): boolean => capture.role !== 'sign-in' && readSent(capture).length > 0;

const isOpenStream = (capture: RawCapture): boolean =>
  capture.transport === 'http' &&
  capture.role !== 'sign-in' &&
  capture.response?.status === 200 &&
  isEventStream(capture);

/** Comments and a `retry` of its own may come first. */
function isPrimed(text: string): boolean {
  const [first = ''] = text.split(/(?:\r\n|\r(?!\n)|\n){2}/).filter((block) => /^\ufeff?(id|data)\b/m.test(block));
  return /^\ufeff?id: ?\S/m.test(first) && !/^data: ?\S/m.test(first);
}

function describeStream(capture: RawCapture): JsonObject {
  const { headers, body = '' } = capture.response ?? {};
  const { lastEventId, retryMs } = readEvents(body);
  const awaitsReply = readSent(capture)[0]?.id !== undefined && !hasSent(capture, LISTEN);
  return {
    accelBuffering: getHeader(headers, 'x-accel-buffering') ?? null,
    isPrimed: isPrimed(body),
    hasEventId: Boolean(lastEventId),
    hasRetry: retryMs !== undefined,
    // With an error it was evpack that left, or the network that failed.
    endsBeforeReply: awaitsReply && !capture.error && !findLastReply([capture]),
  };
}

function readEventIds(traffic: RawCapture[]): Item[] {
  const labels = labelConnections(traffic);
  const used = new Set<string>();
  return traffic
    .filter((capture) => isOpenStream(capture) && getHeader(capture.request.headers, 'last-event-id') === undefined)
    .flatMap((capture) =>
      listEventIds(capture.response?.body ?? '')
        .filter((id) => id !== '')
        .map((id) => {
          const key = stringifyJson([labels.get(capture), id]);
          const isNew = !used.has(key);
          used.add(key);
          return { value: { id, isNew }, place: `the event ${id}`, evidence: capture.id };
        }),
    );
}

function findFrameFault({ text, messages, fault }: Frame, takesBatch: boolean): string | undefined {
  if (fault === 'not-utf8') return 'not UTF-8';
  if (fault === 'not-json' || messages.length === 0) return 'not a JSON-RPC message';
  if (text.trimStart().startsWith('[') && !takesBatch) return 'a batch, which this revision does not have';
  // Replies have a requirement of their own.
  const isSound = ({ method, jsonrpc }: JsonObject): boolean =>
    method === undefined || (typeof method === 'string' && jsonrpc === '2.0');
  return messages.every(isSound) ? undefined : 'not JSON-RPC 2.0';
}

function readFrameItems(capture: RawCapture, revision: Revision): Item[] {
  const takesBatch = revision <= '2025-03-26' || capture.request.body.trimStart().startsWith('[');
  return readFrames(capture)
    .filter(({ fault }) => fault !== 'too-deep')
    .map((frame) => {
      const fault = findFrameFault(frame, takesBatch);
      const methods = frame.messages.flatMap(({ method }) => (method === undefined ? [] : asText(method)));
      return { value: { methods, fault: fault ?? null }, place: methods[0], evidence: capture.id };
    });
}

/** Whatever else stands on stdout, or in a body that was cut off, is not a matter of a message's form. */
function carriesFrames(capture: RawCapture): boolean {
  if (capture.transport === 'stdio' || capture.role === 'sign-in') return false;
  if (capture.stream !== undefined || isOpenStream(capture)) return readFrames(capture).length > 0;
  const expectsReply = readSent(capture)[0]?.id !== undefined;
  return capture.transport === 'http' && expectsReply && capture.response?.status === 200 && !capture.error;
}

function readAddresses(traffic: RawCapture[]): Item[] {
  const byAddress = new Map<string, Item>();
  for (const capture of traffic) {
    const { status, headers } = capture.response ?? {};
    const location = (getHeader(headers, 'location') ?? 'nowhere').replace(/\?.*/s, '');
    const value = { redirect: isRedirect(status) ? `HTTP ${status} to ${location}` : null };
    const place = describeAddress(capture);
    const key = `${place} ${value.redirect}`;
    if (!byAddress.has(key)) byAddress.set(key, { value, place, evidence: capture.id });
  }
  return [...byAddress.values()];
}

export const STREAM_VIEWS: PassiveView[] = [
  {
    name: 'reply-streams',
    noun: 'event stream',
    description:
      'Each event stream that answers a POST: its `accelBuffering` header, whether it `isPrimed` by an event with an ID and no data, `hasEventId`, `hasRetry`, and whether the server `endsBeforeReply`.',
    covers: (capture) => isOpenStream(capture) && isToEndpoint(capture),
    readTraffic: (traffic, { protocol }) =>
      traffic
        .filter((capture) => isAtRevision(capture, protocol) && capture.response?.body !== '')
        .map((capture) => ({ value: describeStream(capture), evidence: capture.id })),
  },
  {
    name: 'event-ids',
    noun: 'event ID',
    description: 'The `id` of each event on a stream that is not resumed, and whether it `isNew` in its session.',
    covers: (capture) => isOpenStream(capture) || hasSent(capture, 'initialize'),
    readTraffic: readEventIds,
  },
  {
    name: 'frames',
    noun: 'message',
    description:
      'Each event and each body that carries messages over HTTP: the `methods` in it, and its `fault`, which is null if it is UTF-8 JSON-RPC 2.0.',
    covers: carriesFrames,
    readTraffic: (traffic, { protocol }) =>
      traffic.filter((capture) => isAtRevision(capture, protocol)).flatMap((each) => readFrameItems(each, protocol)),
  },
  {
    name: 'addresses',
    noun: 'endpoint',
    description: 'Each address that an opening was sent to, with the `redirect` that it gave, or null.',
    covers: (capture) =>
      capture.response?.status !== undefined &&
      (capture.role === 'opening' || (isToEndpoint(capture) && hasSent(capture, 'initialize', 'server/discover'))),
    readTraffic: readAddresses,
  },
];
