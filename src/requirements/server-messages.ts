/** Reads what a server sent out of a run's traffic, for the passive views. */
import type { RawCapture, Revision } from '../formats/index.js';
import { isEqualJson } from '../json/compare.js';
import { at, isObject, type Json, type JsonObject, textAt } from '../json/exact.js';
import { indexListedTools } from '../judge/checks/structured-output.js';
import { getHeader } from '../protocol/headers.js';
import { getSubjectParam, INPUT_METHODS, isNotification } from '../protocol/operations.js';
import { parseMessages, readMessages } from '../protocol/replies.js';
import { isStateless, META } from '../protocol/revisions.js';
import { findStartedTask } from '../protocol/traffic.js';

export interface ServerMessage {
  message: JsonObject;
  capture: RawCapture;
  /** For a reply, the request that it answers. For any other message, the request during which it came. */
  request?: JsonObject;
}

export interface ServerResult extends ServerMessage {
  /** The outcome of a task counts as a result of the request that started it. */
  request: JsonObject;
  method: string;
  result: JsonObject;
  /** The tool, prompt or resource that was asked for. */
  subject?: string;
}

const sentByCapture = new WeakMap<RawCapture, JsonObject[]>();

/** Our own requests and notifications in an exchange. */
export function readSent(capture: RawCapture): JsonObject[] {
  const sent =
    sentByCapture.get(capture) ??
    parseMessages(capture.request.body).filter(({ method }) => typeof method === 'string');
  sentByCapture.set(capture, sent);
  return sent;
}

export const hasSent = (capture: RawCapture, ...methods: string[]): boolean =>
  readSent(capture).some(({ method }) => methods.some((each) => each === method));

/** The body of any other HTTP status may be a gateway's, and need not be JSON-RPC. */
function isFromServer({ role, response }: RawCapture): boolean {
  const status = response?.status ?? 200;
  return role !== 'sign-in' && (status < 300 || status === 400 || status === 404);
}

export const readReceived = (capture: RawCapture): JsonObject[] => (isFromServer(capture) ? readMessages(capture) : []);

export const hasMessages = (capture: RawCapture): boolean => readReceived(capture).length > 0;

export const hasReceived = (capture: RawCapture, ...methods: string[]): boolean =>
  readReceived(capture).some(({ method }) => methods.some((each) => each === method));

/** A message of a method that we do not know is a request only if it has an ID. */
export function isRequest({ method, id }: JsonObject): boolean {
  if (typeof method !== 'string' || isNotification(method)) return false;
  return id !== undefined || method === 'ping' || INPUT_METHODS.has(method);
}

/** A case may ask in the manner of another revision, or of none. The answer is then not held to the path's. */
export function isAtRevision(capture: RawCapture, revision: Revision): boolean {
  const [request] = readSent(capture);
  if (!request || request.id === undefined) return !isStateless(revision) || capture.request.body === '';
  const stated = textAt(request, 'params', '_meta', `${META}protocolVersion`);
  if (isStateless(revision)) return stated === revision;
  if (request.method === 'initialize') return at(request, 'params', 'protocolVersion') === revision;
  const needsHeader = capture.transport === 'http' && revision >= '2025-06-18';
  const header = getHeader(capture.request.headers, 'mcp-protocol-version') ?? (needsHeader ? undefined : revision);
  return stated === undefined && header === revision;
}

export function listServerMessages(traffic: RawCapture[], revision: Revision): ServerMessage[] {
  const lastSentByCase = new Map<string, RawCapture>();
  return traffic.flatMap((capture) => {
    if (readSent(capture).length) lastSentByCase.set(capture.case, capture);
    const isResumed = capture.request.body === '' && getHeader(capture.request.headers, 'last-event-id') !== undefined;
    const asked = (isResumed && lastSentByCase.get(capture.case)) || capture;
    if (!isAtRevision(asked, revision)) return [];
    const sent = readSent(asked);
    return readReceived(capture).map((message) => ({
      message,
      capture,
      request: message.method === undefined ? sent.find(({ id }) => isEqualJson(id, message.id)) : sent[0],
    }));
  });
}

/** A name that a requirement made up is nothing of the server's. */
export function readSubject(request: Json | undefined): string | undefined {
  const key = getSubjectParam(textAt(request, 'method') ?? '');
  const subject = key && textAt(request, 'params', key);
  return subject && !/^evpack[-:]/.test(subject) ? subject : undefined;
}

export function listResults(traffic: RawCapture[], revision: Revision): ServerResult[] {
  const startersByTask = new Map<string | undefined, JsonObject>();
  return listServerMessages(traffic, revision).flatMap(({ message, capture, request }) => {
    const { result } = message;
    if (!request || !isObject(result) || message.method !== undefined) return [];
    const toResult = (asked: JsonObject, value: JsonObject): ServerResult => {
      const method = String(asked.method);
      return { message, capture, request: asked, method, result: value, subject: readSubject(asked) };
    };
    const started = findStartedTask(result);
    if (started !== undefined) startersByTask.set(started, request);
    const starter = startersByTask.get(textAt(request, 'params', 'taskId') ?? '');
    if (starter && request.method === 'tasks/result') return toResult(starter, result);
    const isOutcome = starter && request.method === 'tasks/get' && result.status === 'completed';
    const own = toResult(request, result);
    return isOutcome && isObject(result.result) ? [own, toResult(starter, result.result)] : own;
  });
}

/** Neither a request for input nor the start of a task. */
export const isFinal = ({ result }: ServerResult): boolean =>
  (result.resultType ?? 'complete') === 'complete' && findStartedTask(result) === undefined;

/** The refusal of a made-up tool says nothing of the server's own, and must not pass a requirement about them. */
export const isResultOfRealTool = (each: ServerResult): boolean =>
  each.method === 'tools/call' && each.subject !== undefined && isFinal(each);

export const isAboutToolCall = (capture: RawCapture): boolean =>
  hasSent(capture, 'tools/call', 'tasks/get', 'tasks/result') ||
  getHeader(capture.request.headers, 'last-event-id') !== undefined;

/** The exchanges that `listResultsWithTools` needs. */
export const isToolCallOrListing = (capture: RawCapture): boolean =>
  isAboutToolCall(capture) || hasSent(capture, 'tools/list');

/** Each result of a real tool, with the tool as it was listed to the caller. */
export function listResultsWithTools(traffic: RawCapture[], revision: Revision): { call: ServerResult; tool?: Json }[] {
  const findTool = indexListedTools(traffic, true);
  return listResults(traffic, revision)
    .filter(isResultOfRealTool)
    .map((call) => ({ call, tool: findTool(call.capture, call.subject ?? '') }));
}

export const callsMadeUpTool = (capture: RawCapture): boolean =>
  readSent(capture).some((request) => request.method === 'tools/call' && readSubject(request) === undefined);

export const isOpening = (capture: RawCapture): boolean => hasSent(capture, 'initialize', 'server/discover');

/** Whether an opening declared the capability to this caller. Undefined if the caller had none. */
export function createCapabilityReader(
  traffic: RawCapture[],
  revision: Revision,
): (capture: RawCapture, name: string) => boolean | undefined {
  const openings = listResults(traffic.filter(isOpening), revision);
  return ({ identity }, name) => {
    const own = openings.filter(({ capture }) => capture.identity === identity);
    return own.length ? own.some(({ result }) => (at(result, 'capabilities', name) ?? null) !== null) : undefined;
  };
}
