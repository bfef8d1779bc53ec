/** Reads messages back out of a capture. The runner and the judge both rely on this one reading. */
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import type { RawCapture, Transport } from '../formats/index.js';
import { isEqualJson, isWholeNumber } from '../json/compare.js';
import {
  at,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  parseJson,
  TooDeepError,
  textAt,
  tryParseJson,
} from '../json/exact.js';
import { getMediaType } from './headers.js';

/** A line of stdout, the data of an event, or a whole body. */
export interface Frame {
  text: string;
  /** Empty if the text is not JSON; several for a batch. */
  messages: JsonObject[];
  fault?: 'not-json' | 'not-utf8' | 'too-deep';
}

interface EventStream {
  events: EventSourceMessage[];
  lastEventId?: string;
  retryMs?: number;
}

const normalizeLines = (text: string): string => text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');

/** The parser drops an event without data, and its ID counts all the same. An unfinished event does not. */
export function listEventIds(text: string): string[] {
  const lines = normalizeLines(text);
  const finished = lines.slice(0, lines.lastIndexOf('\n\n') + 1);
  // With the flag m, ^ would also match after U+2028 and U+2029, which end no line of an event stream.
  return Array.from(finished.matchAll(/(?<=^|\n)id(?:: ?([^\n\0]*))?\n/g), ([, id]) => id ?? '');
}

export function readEvents(text: string): EventStream {
  const stream: EventStream = { events: [], lastEventId: listEventIds(text).at(-1) };
  const parser = createParser({
    onEvent: (event) => stream.events.push(event),
    onRetry: (milliseconds) => {
      stream.retryMs = milliseconds;
    },
  });
  parser.feed(normalizeLines(text));
  return stream;
}

/** Priming events and `endpoint` carry no message. */
export function carriesMessage({ event, data }: EventSourceMessage): boolean {
  return (event ?? 'message') === 'message' && data !== '';
}

export function toFrame(text: string): Frame {
  // Spares an exception for each line of a server that floods its output.
  if (!/^\s*[{[]/.test(text)) return { text, messages: [], fault: 'not-json' };
  try {
    const messages = [parseJson(text)].flat().filter(isObject);
    return { text, messages, fault: /\p{Cs}/u.test(text) ? 'not-utf8' : undefined };
  } catch (error) {
    return { text, messages: [], fault: error instanceof TooDeepError ? 'too-deep' : 'not-json' };
  }
}

export const httpStatus = ({ response }: RawCapture): number => response?.status ?? 0;

export function isRedirect(status: number | undefined): boolean {
  return status !== undefined && status >= 300 && status < 400;
}

/** HTTP 401 or 403, whether or not it comes with a challenge. */
export function isAccessDenied(status: number | undefined): boolean {
  return status === 401 || status === 403;
}

export function isEventStream({ response }: Pick<RawCapture, 'response'>): boolean {
  return getMediaType(response?.headers) === 'text/event-stream';
}

const MAX_OTHER_LINES = 100;

/** A line without its end is not yet a message. Of a flood of other output, the first lines stand for the rest. */
function splitLines(text: string): string[] {
  let otherLines = 0;
  return text
    .split('\n')
    .slice(0, -1)
    .filter((line) => /^[{[ \t]/.test(line) || otherLines++ < MAX_OTHER_LINES);
}

function readFrameTexts(capture: RawCapture): string[] {
  const body = capture.response?.body ?? '';
  if (capture.transport === 'stdio') return splitLines(body);
  const readEventData = (text: string): string[] =>
    readEvents(text)
      .events.filter(carriesMessage)
      .map(({ data }) => data);
  if (capture.stream !== undefined) return readEventData(capture.stream);
  if (isEventStream(capture)) return readEventData(body);
  return body === '' ? [] : [body];
}

// The judge reads the same captures again after every step.
const framesByCapture = new WeakMap<RawCapture, Frame[]>();

export function readFrames(capture: RawCapture): Frame[] {
  const frames = framesByCapture.get(capture) ?? readFrameTexts(capture).map(toFrame);
  framesByCapture.set(capture, frames);
  return frames;
}

export function parseMessages(body: string): JsonObject[] {
  return [tryParseJson(body)].flat().filter(isObject);
}

/** The message that was sent; of a batch, the first that has an ID. */
export function parseRequest(body: string): JsonObject | undefined {
  const messages = parseMessages(body);
  return messages.find((message) => message.id !== undefined) ?? messages[0];
}

/** The messages of a body that each call for a reply. */
export function parseRequests(body: string): JsonObject[] {
  return parseMessages(body).filter(({ id, method }) => id !== undefined && method !== undefined);
}

export function expectsReply(body: string): boolean {
  const request = parseRequest(body);
  if (!request) return body !== '';
  return request.method === undefined ? !('result' in request || 'error' in request) : request.id !== undefined;
}

/** Tells the reply to this request from other messages. */
export function createReplyMatcher(body: string, transport: Transport): (message: JsonObject) => boolean {
  const request = parseRequest(body);
  const isReadable = request?.jsonrpc === '2.0' && typeof request.method === 'string' && (request.id ?? null) !== null;
  // On a shared stream, an error without an ID could be about any earlier message.
  const acceptsErrorWithoutId = transport === 'http' || !isReadable;
  return (message) => {
    if (message.method !== undefined) return false;
    if ((message.id ?? null) === null) return acceptsErrorWithoutId && message.error !== undefined;
    return isEqualJson(message.id, request?.id);
  };
}

export function readMessages(capture: RawCapture): JsonObject[] {
  return readFrames(capture).flatMap(({ messages }) => messages);
}

function findReply(capture: RawCapture, requestBody = capture.request.body): JsonObject | undefined {
  return readMessages(capture).find(createReplyMatcher(requestBody, capture.transport));
}

/** The reply to the last request among these captures, which may have come on a resumed stream. */
export function findLastReply(captures: RawCapture[]): JsonObject | undefined {
  const last = captures.at(-1);
  return last && findReply(last, captures.findLast(({ request }) => request.body !== '')?.request.body);
}

/** The JSON-RPC reply, or else a body that is JSON, such as that of a sign-in. */
export function readReplyJson(capture: RawCapture): Json | undefined {
  return findLastReply([capture]) ?? tryParseJson(capture.response?.body ?? '');
}

export function readRequestMethod({ request }: { request: { body: string } }): string | undefined {
  return textAt(parseRequest(request.body), 'method');
}

/** A param of the request that is text, such as a cursor or a tool's name. */
export function readRequestParam({ request }: { request: { body: string } }, name: string): string | undefined {
  return textAt(parseRequest(request.body), 'params', name);
}

export function readResult(capture: RawCapture | undefined): Json | undefined {
  return capture && at(findReply(capture), 'result');
}

/** The text of each content block of a tool's result that has one. */
export function listContentTexts(result: Json | undefined): string[] {
  return listAt(result, 'content').flatMap((block) => textAt(block, 'text') ?? []);
}

/** Why this is not a JSON-RPC reply, or undefined if it is one. */
export function findEnvelopeFault(reply: JsonObject): string | undefined {
  if (reply.jsonrpc !== '2.0') return 'its "jsonrpc" is not "2.0"';
  if ('result' in reply === 'error' in reply) return 'it does not have exactly one of "result" and "error"';
  if ('result' in reply) return isObject(reply.result) ? undefined : 'its result is not an object';
  if (!isWholeNumber(at(reply, 'error', 'code'))) return 'its error has no integer code';
  return typeof at(reply, 'error', 'message') === 'string' ? undefined : 'its error has no message';
}
