/** Finds the reply that a request finally got, through the pages of a listing, the polls of a task, or a subscription. */
import type { RawCapture } from '../formats/index.js';
import { at, isObject, type Json, type JsonObject, listAt, stringifyJson, textAt } from '../json/exact.js';
import { getMediaType } from '../protocol/headers.js';
import { LISTINGS } from '../protocol/operations.js';
import {
  expectsReply,
  findEnvelopeFault,
  findLastReply,
  isEventStream,
  parseRequest,
  readFrames,
  readMessages,
  readRequestMethod,
  readRequestParam,
} from '../protocol/replies.js';
import { acknowledges } from '../protocol/subscriptions.js';
import { isCorrected, type Rules } from './corrections.js';
import { blocked, failed, unknown, type Verdict } from './verdict.js';

/** Neither is set if no reply was due, as for a notification or an HTTP refusal. */
interface FinalReply {
  reply?: JsonObject;
  verdict?: Verdict;
}

function explainMissingReply(last: RawCapture): Verdict {
  if (readFrames(last).some(({ fault }) => fault === 'too-deep'))
    return unknown('too-deep', 'The reply is nested more than 200 levels deep, which is past the limit.');
  const stray = readMessages(last).find((message) => message.method === undefined && 'id' in message);
  if (stray) return failed('wrong-id', `The reply has the ID ${stringifyJson(stray.id)}, which is not the request's.`);
  if (isEventStream(last)) return unknown('dropped', 'The event stream ended without a reply.');
  const { status, headers, body } = last.response ?? {};
  const content = body ? `${getMediaType(headers) ?? 'untyped'} content` : 'no body';
  return failed('malformed-reply', `The server sent HTTP ${status} with ${content}, not a JSON-RPC reply.`);
}

function validate(reply: JsonObject): FinalReply {
  const fault = findEnvelopeFault(reply);
  return fault ? { verdict: failed('malformed-reply', `The reply is not valid JSON-RPC: ${fault}.`) } : { reply };
}

/** A finished task stands for the reply that the call would have got. */
function unwrapTask(reply: JsonObject, first: RawCapture, last: RawCapture): FinalReply {
  const { result: task, id = null } = reply;
  const isStarted = at(task, 'resultType') === 'task' || textAt(task, 'task', 'taskId') !== undefined;
  const lastMethod = readRequestMethod(last);
  const isPoll =
    lastMethod !== readRequestMethod(first) && (lastMethod === 'tasks/get' || lastMethod === 'tasks/update');
  if (!(isStarted || isPoll) || reply.error !== undefined) return { reply };

  const status = textAt(task, 'status');
  const result = at(task, 'result');
  const error = at(task, 'error');
  if (status === 'completed' && result !== undefined) return validate({ jsonrpc: '2.0', id, result });
  if (status === 'failed' && error !== undefined) return validate({ jsonrpc: '2.0', id, error });
  if (status === 'input_required')
    return { verdict: blocked('no-answer', 'The task asked for input that the case does not give.') };
  return {
    verdict: unknown('task-unfinished', `The task was last seen as "${status ?? 'working'}", without a result.`),
  };
}

/** A cursor is opaque, and may name a position that the server keeps. So one that comes again is a loop only if nothing new does. */
export function bringsNewItems(pages: (Json | undefined)[], member: string): boolean {
  const identify = (item: Json): string => stringifyJson(at(item, 'uri') ?? at(item, 'name') ?? item);
  const earlier = new Set(pages.slice(0, -1).flatMap((page) => listAt(page, member).map(identify)));
  return listAt(pages.at(-1), member).some((item) => !earlier.has(identify(item)));
}

/** A listing is judged as one reply that holds the items of every page. */
function joinPages(reply: JsonObject, captures: RawCapture[], member: string, rules: Rules): FinalReply {
  if (!isObject(reply.result)) return { reply };
  const pages = captures.map((_, index) => at(findLastReply(captures.slice(0, index + 1)), 'result')).filter(isObject);
  const next = textAt(reply.result, 'nextCursor');
  if (next !== undefined) {
    const wasFollowed = captures.some((capture) => readRequestParam(capture, 'cursor') === next);
    if (wasFollowed && !(isCorrected(rules, 'repeated-cursor') && bringsNewItems(pages, member))) {
      const reason = `Page ${pages.length} gives a cursor that was already followed, and no new item.`;
      return { verdict: failed('pagination-loop', reason) };
    }
    return {
      verdict: unknown('page-limit', `The listing goes on after page ${pages.length}, the last that was read.`),
    };
  }
  if (pages.length === 1) return { reply };
  if (!pages.every((page) => Array.isArray(page[member])))
    return { verdict: failed('malformed-reply', `A page of the listing has no "${member}" array.`) };
  return { reply: { ...reply, result: { ...reply.result, [member]: pages.flatMap((page) => listAt(page, member)) } } };
}

/** A subscription's acknowledgement, in the form of a reply, so that a case can match on what the server agreed to. */
export function readAcknowledgement(capture: RawCapture): JsonObject | undefined {
  const request = parseRequest(capture.request.body);
  const message = readMessages(capture).find((each) => acknowledges(each, request));
  return message && { jsonrpc: '2.0', id: request?.id ?? null, result: isObject(message.params) ? message.params : {} };
}

export function findFinalReply(captures: [RawCapture, ...RawCapture[]], paginate: boolean, rules: Rules): FinalReply {
  const last = captures.at(-1) as RawCapture;
  const reply = findLastReply(captures);
  const asked = captures.findLast(({ request }) => request.body !== '');
  if ((last.response?.status ?? 0) >= 300 || !asked || !expectsReply(asked.request.body))
    return reply && !findEnvelopeFault(reply) ? { reply } : {};
  if (!reply) return { verdict: explainMissingReply(last) };
  if (readFrames(last).some(({ messages, fault }) => fault === 'not-utf8' && messages.includes(reply)))
    return { verdict: failed('malformed-reply', 'The reply is not valid UTF-8.') };
  if (findEnvelopeFault(reply)) return validate(reply);
  const member = LISTINGS.get(readRequestMethod(asked) ?? '');
  return member && paginate ? joinPages(reply, captures, member, rules) : unwrapTask(reply, captures[0], last);
}
