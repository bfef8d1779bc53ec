/** Classifies and groups the requests of a client other than ours, whether observed or imported. */
import type { Headers, RawCapture, Role, Transport } from '../formats/index.js';
import { at, type Json, textAt } from '../json/exact.js';
import { getHeader } from './headers.js';
import { readIntent } from './intent.js';
import { formatOperation, readOperation } from './operations.js';
import { findLastReply, parseRequest, readEvents, readRequestParam } from './replies.js';

const OPENING_METHODS = ['initialize', 'notifications/initialized', 'server/discover'];

export interface ClientRequest {
  /** The HTTP method. Left out over stdio. */
  method?: string;
  headers?: Headers;
  body: string;
}

/** A request's part in the traffic, and what to call it. */
export function classifyRequest(
  { method = 'POST', headers, body }: ClientRequest,
  transport: Transport,
): { role: Role; label: string } {
  if (method === 'DELETE') return { role: 'closing', label: 'end the session' };
  if (method === 'GET' && transport === 'sse') return { role: 'opening', label: 'open the event stream' };
  if (method === 'GET' && getHeader(headers, 'last-event-id')) return { role: 'case', label: 'resume the stream' };
  if (method === 'GET') return { role: 'listening', label: 'open the listening stream' };
  if (method !== 'POST') return { role: 'case', label: `HTTP ${method}` };
  const { operations, isAnswer } = readIntent(body, headers);
  if (isAnswer) return { role: 'answer', label: 'answer to the server' };
  const label = operations.slice(0, 5).map(formatOperation).join('; ');
  if (operations.every((each) => each.method === 'notifications/cancelled')) return { role: 'cancel', label };
  return { role: operations.every((each) => OPENING_METHODS.includes(each.method)) ? 'opening' : 'case', label };
}

export const FINAL_TASK_STATES = ['completed', 'failed', 'cancelled'];

/** The task that this result started, if it did. */
export function findStartedTask(result: Json | undefined): string | undefined {
  return at(result, 'resultType') === 'task' ? textAt(result, 'taskId') : textAt(result, 'task', 'taskId');
}

const describeRequest = ({ request }: RawCapture): string =>
  formatOperation(readOperation(parseRequest(request.body)) ?? { method: '' });

/** The key under which a later request would continue this call. Undefined if the call is over. */
function findContinuationKey(call: RawCapture[], last: RawCapture, readsBareEventIds: boolean): string | undefined {
  const reply = findLastReply(call);
  const [first = last] = call;
  if ([307, 308].includes(last.response?.status ?? 0)) return `hop ${last.request.body}`;
  if (!reply) {
    const { events, lastEventId } = readEvents(last.response?.body ?? '');
    return `event ${readsBareEventIds ? lastEventId : events.findLast(({ id }) => id !== undefined)?.id}`;
  }
  const task = findStartedTask(reply.result) ?? readRequestParam(last, 'taskId');
  if (task !== undefined) return `task ${task}`;
  if (at(reply, 'result', 'resultType') === 'input_required') return `round ${describeRequest(first)}`;
  const cursor = textAt(reply, 'result', 'nextCursor');
  return cursor === undefined ? undefined : `page ${describeRequest(first)} ${cursor}`;
}

/** The keys of the unfinished calls that this request could continue. */
function listContinuedKeys(capture: RawCapture): string[] {
  const { body, headers } = capture.request;
  const request = parseRequest(body);
  const isRound = (at(request, 'params', 'inputResponses') ?? at(request, 'params', 'requestState')) !== undefined;
  const isPoll = /^tasks\/(get|result|update)$/.test(textAt(request, 'method') ?? '');
  const cursor = textAt(request, 'params', 'cursor');
  const event = getHeader(headers, 'last-event-id');
  const keys = [`hop ${body}`];
  if (event !== undefined) keys.push(`event ${event}`);
  if (isPoll) keys.push(`task ${textAt(request, 'params', 'taskId')}`);
  if (isRound) keys.push(`round ${describeRequest(capture)}`);
  if (cursor !== undefined) keys.push(`page ${describeRequest(capture)} ${cursor}`);
  return keys;
}

/** Each request, with its redirects, pages, rounds of input, polls and resumed streams. */
export function groupIntoCalls(traffic: RawCapture[], { readsBareEventIds = true } = {}): RawCapture[][] {
  const calls: RawCapture[][] = [];
  const unfinished = new Map<string, RawCapture[]>();
  for (const capture of traffic.filter(({ role }) => role === 'case' || role === 'opening')) {
    const key = listContinuedKeys(capture).find((each) => unfinished.has(each)) ?? '';
    const call = unfinished.get(key) ?? [];
    unfinished.delete(key);
    if (call.length === 0) calls.push(call);
    call.push(capture);
    const nextKey = findContinuationKey(call, capture, readsBareEventIds);
    if (nextKey !== undefined) unfinished.set(nextKey, call);
  }
  return calls.filter(([first]) => first?.request.body);
}
