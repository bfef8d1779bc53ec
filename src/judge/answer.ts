/** Reduces the exchanges of one step (repeats, redirects, pages, rounds, polls) to what the server finally answered. */
import type { CaptureError, Headers, Outcome, RawCapture, ReasonCode } from '../formats/index.js';
import { at, type Json, type JsonObject, listAt, stringifyJson, textAt, tryParseJson } from '../json/exact.js';
import { getHeader } from '../protocol/headers.js';
import { LISTINGS } from '../protocol/operations.js';
import { findEnvelopeFault, findLastReply, isRedirect, readMessages, readRequestMethod } from '../protocol/replies.js';
import { isCorrected, type Rules } from './corrections.js';
import { describeAddress, findDisturbance, readUptake } from './disturbances.js';
import { findFinalReply, readAcknowledgement } from './final-reply.js';
import type { ScriptStep } from './script.js';
import { describeEnding } from './sentences/outcomes.js';
import { blocked, failed, unknown, type Verdict } from './verdict.js';

export interface Answer {
  /** A 400 or 404 that carries a JSON-RPC error is both a protocol error and an HTTP error. */
  outcomes: Outcome[];
  /** The outcome by its name, with its codes. */
  description: string;
  /** The same for a sentence, after "got". */
  ending: string;
  reply?: JsonObject;
  status?: number;
  headers?: Headers;
  /** As JSON if it is JSON. Few cases look at it, so it is read when one does. */
  body(): Json | undefined;
  /** The server's notifications and requests. */
  messages: JsonObject[];
  /** Without the time that the client chose to wait. */
  durationMs: number;
  captures: RawCapture[];
  /** What came on a standing stream during the step. */
  beside: RawCapture[];
  /** For a step that may go unanswered: why it did. It then has no outcome. */
  failure?: Verdict;
}

export function toMissingAnswer(failure: Verdict, captures: RawCapture[]): Answer {
  const description = failure.reason;
  return {
    outcomes: [],
    description,
    ending: `no answer (${description.replace(/\.$/, '')})`,
    body: () => undefined,
    messages: [],
    durationMs: 0,
    captures,
    beside: [],
    failure,
  };
}

const ERROR_VERDICTS: Record<CaptureError['code'], (code: ReasonCode, reason: string) => Verdict> = {
  'outside-scope': blocked,
  stopped: blocked,
  'no-connection': blocked,
  certificate: blocked,
  'no-file': blocked,
  exited: failed,
  undecodable: failed,
  'rate-limited': unknown,
  timeout: unknown,
  dropped: unknown,
  'too-large': unknown,
  interrupted: unknown,
  withheld: unknown,
};

/** An HTTP error that is not a protocol error as well. */
export function isHttpRefusal(answer: Answer | undefined): boolean {
  return answer?.outcomes.length === 1 && answer.outcomes[0] === 'http-error';
}

/** What a match or `save` reads unless it says otherwise. */
export function readContent(answer: Answer): Json | undefined {
  return answer.captures.at(-1)?.purpose ? answer.body() : answer.reply;
}

/** The body of the answer's last response, as it came. */
export function readBodyText(answer: Answer | undefined): string {
  return answer?.captures.at(-1)?.response?.body ?? '';
}

export const readListedTools = (answer: Answer | undefined): Json[] => listAt(answer?.reply, 'result', 'tools');

export function paginates(step: ScriptStep): boolean {
  return step.body === undefined && (step.paginate ?? at(step.input, 'cursor') === undefined);
}

function describeRedirect(capture: RawCapture): string {
  const location = getHeader(capture.response?.headers, 'location')?.replace(/\?.*/s, '') ?? 'nowhere';
  return `${describeAddress(capture)} redirects to ${location} (HTTP ${capture.response?.status})`;
}

/** For an answer that is still a redirect after the client has followed all that it may. */
export function redirectVerdict({ captures }: Answer): Verdict {
  const last = captures.at(-1) as RawCapture;
  const hops = captures.filter(({ response }) => isRedirect(response?.status));
  const isLoop = new Set(hops.map(({ request }) => request.url)).size < hops.length;
  return blocked('redirected', `${describeRedirect(last)}, ${isLoop ? 'in a loop' : 'which was not followed'}.`);
}

/** The line of a log that most likely says why a process ended. */
function findExitCause(log = ''): string | undefined {
  const lines = log.trim().split('\n');
  return (lines.findLast((line) => /^\S*(error|exception)\b/i.test(line)) ?? lines.at(-1))?.trim();
}

function errorVerdict({ code, message }: CaptureError, captures: RawCapture[]): Verdict {
  const before = captures.at(-2);
  const redirect = before && isRedirect(before.response?.status) ? `${describeRedirect(before)}. ` : '';
  const logged = code === 'exited' && findExitCause(captures.at(-1)?.stderr);
  return ERROR_VERDICTS[code](code, `${redirect}${message}${logged ? ` It logged: ${logged}` : ''}`);
}

function classifyOutcome(
  reply: JsonObject | undefined,
  status: number | undefined,
): Pick<Answer, 'outcomes' | 'description'> {
  const error = at(reply, 'error');
  const detail = error === undefined ? [] : [`code ${at(error, 'code')}: ${at(error, 'message')}`];
  if (status !== undefined && status >= 300) {
    const outcomes: Outcome[] =
      error && [400, 404].includes(status) ? ['protocol-error', 'http-error'] : ['http-error'];
    return { outcomes, description: `${outcomes[0]} (${[`HTTP ${status}`, ...detail].join(', ')})` };
  }
  if (error !== undefined) return { outcomes: ['protocol-error'], description: `protocol-error (${detail})` };
  if (at(reply, 'result', 'resultType') === 'input_required')
    return { outcomes: ['input-required'], description: 'input-required' };
  if (at(reply, 'result', 'isError') !== true) return { outcomes: ['result'], description: 'result' };
  const text = textAt(reply, 'result', 'content', 0, 'text');
  return { outcomes: ['tool-error'], description: text === undefined ? 'tool-error' : `tool-error (${text})` };
}

function classifyReply(
  reply: JsonObject | undefined,
  status: number | undefined,
): Pick<Answer, 'outcomes' | 'description' | 'ending'> {
  const { outcomes, description } = classifyOutcome(reply, status);
  const [outcome] = outcomes;
  const error = at(reply, 'error');
  const toolText = outcome === 'tool-error' ? textAt(reply, 'result', 'content', 0, 'text') : undefined;
  const ending = describeEnding({
    outcome,
    status: (status ?? 0) >= 300 ? status : undefined,
    code: error === undefined ? undefined : stringifyJson(at(error, 'code')),
    message: textAt(error, 'message') ?? toolText,
  });
  return { outcomes, description, ending };
}

/** Once the server has taken a request up, trouble with a page, a poll or a stream is no refusal of it. */
function findFailedFollowUp(captures: RawCapture[], first: RawCapture, last: RawCapture): Verdict | undefined {
  const status = last.response?.status ?? 0;
  const reply = findLastReply(captures);
  const isFollowUp = captures.slice(0, -1).some(({ response }) => !isRedirect(response?.status));
  // A search for metadata tries one address after another, and follows nothing up.
  if (!isFollowUp || first.request.body === '' || (status < 300 && reply?.error === undefined)) return undefined;

  const { ending } = classifyReply(reply && !findEnvelopeFault(reply) ? reply : undefined, status);
  if (last.request.body === '' && status >= 300)
    return unknown('dropped', `The event stream ended without a reply, and resuming it gave ${ending}.`);
  const method = readRequestMethod(captures.findLast(({ request }) => request.body !== '') ?? last) ?? '';
  if (LISTINGS.has(method) && captures.some(({ request }) => request.body && request.body !== first.request.body))
    return failed('page-failed', `The first page was given, and a later one got ${ending}.`);
  const isPoll = method !== readRequestMethod(first) && (method !== 'tasks/result' || status >= 300);
  return isPoll ? unknown('task-unfinished', `The task was accepted, and ${method} then got ${ending}.`) : undefined;
}

/** A server without sessions may have restarted while it was out of reach, and rightly refuse its old cursor. */
function findOutageBetweenPages(captures: RawCapture[], all: RawCapture[]): Verdict | undefined {
  const outage = all
    .slice(all.indexOf(captures[0] as RawCapture))
    .filter((capture) => !captures.includes(capture))
    .find((capture) => ['no-connection', 'gateway-error'].includes(findDisturbance(capture) ?? ''));
  const cause = `The server was out of reach between two pages (${outage?.id}), and then refused the cursor.`;
  return outage && unknown('dropped', `${cause} It may have restarted.`);
}

/** `all` also has the exchanges that were repeated. The time from one of those to its repeat is left out. */
function measureDuration(captures: RawCapture[], all: RawCapture[]): number {
  const [first, ...rest] = captures;
  const last = rest.at(-1);
  if (!first || !last) return first?.durationMs ?? 0;
  const counted = new Set(captures);
  let waitedMs = 0;
  for (let index = all.indexOf(first) + 1; index < all.length; index++) {
    const before = all[index - 1] as RawCapture;
    const capture = all[index] as RawCapture;
    waitedMs += counted.has(before)
      ? (capture.wait?.ms ?? 0)
      : Date.parse(capture.startedAt) - Date.parse(before.startedAt);
  }
  return Math.max(0, Date.parse(last.endedAt) - Date.parse(first.startedAt) - waitedMs);
}

/** `notifications` are captures of what came on a standing stream during the step. */
export function readAnswer(
  all: RawCapture[],
  step: ScriptStep,
  rules: Rules,
  notifications: RawCapture[] = [],
): Answer | Verdict {
  const uptake = isCorrected(rules, 'not-taken-up') ? readUptake(all, step) : { captures: all };
  const { captures } = uptake;
  const [first, ...rest] = captures;
  if (!first) return unknown('not-run', 'The request was not sent.');
  const last = rest.at(-1) ?? first;
  if (uptake.verdict && uptake.verdict.reasonCode !== 'no-connection') return uptake.verdict;

  // However a subscription ends, it has had its answer.
  const acknowledgement = isCorrected(rules, 'subscriptions') ? readAcknowledgement(last) : undefined;
  if (last.error && !acknowledgement) return errorVerdict(last.error, captures);
  const { status, headers, body } = last.response ?? {};
  if (status === 407) return blocked('no-connection', 'The proxy wants credentials (HTTP 407).');
  const followUp = findFailedFollowUp(captures, first, last);
  if (followUp?.reasonCode === 'page-failed') return findOutageBetweenPages(captures, all) ?? followUp;
  if (followUp) return followUp;
  const { reply, verdict } =
    acknowledgement || last.purpose
      ? { reply: acknowledgement }
      : findFinalReply([first, ...rest], paginates(step), rules);
  if (verdict) return verdict;
  return {
    ...classifyReply(reply, status),
    reply,
    status,
    headers,
    body: () => (body === undefined ? undefined : (tryParseJson(body) ?? body)),
    messages: [...captures, ...notifications].flatMap(readMessages).filter(({ method }) => method !== undefined),
    durationMs: measureDuration(captures, all),
    captures,
    beside: notifications,
  };
}
