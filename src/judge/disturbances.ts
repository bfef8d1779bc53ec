/**
 * One question comes before any expectation: did the server take up this request? If not, something disturbed the
 * exchange, and what came back says nothing of the case. The runner, the proxy and the importer all ask it here.
 */

import { pluralize } from '../common/text.js';
import type { Disturbance, RawCapture } from '../formats/index.js';
import { at, isObject, type Json, stringifyJson } from '../json/exact.js';
import { isCredentialName } from '../protocol/credential-names.js';
import {
  INTERNAL_ERROR,
  INVALID_PARAMS,
  METHOD_NOT_FOUND,
  MISSING_CLIENT_CAPABILITY,
  PARSE_ERROR,
  RESOURCE_NOT_FOUND,
} from '../protocol/error-codes.js';
import { getHeader, readChallengeParameter } from '../protocol/headers.js';
import { httpStatus, isAccessDenied, parseRequest, readRequestMethod } from '../protocol/replies.js';
import { META } from '../protocol/revisions.js';
import { withoutQuery } from '../protocol/urls.js';
import { expectedStatuses, expectsOnly } from './expected.js';
import {
  LOST_SESSION,
  MISSING_CAPABILITY,
  RATE_LIMIT,
  readError,
  readRefusalText,
  saysUnasked,
} from './refusal-words.js';
import type { ScriptStep } from './script.js';
import { blocked, unknown, type Verdict } from './verdict.js';

/** 408, and the codes of gateways and load balancers, Cloudflare's among them. HTTP 500 is the server's own fault. */
const GATEWAY_STATUSES = [408, 502, 503, 504, 520, 521, 522, 523, 524, 525, 526, 527, 529, 530];
/** A server that gives one of these has read the request. */
const REQUEST_ERRORS: (Json | undefined)[] = [PARSE_ERROR, METHOD_NOT_FOUND, INVALID_PARAMS, RESOURCE_NOT_FOUND];

/** Some limiters use these in place of 429. They also refuse for other causes, so their words have to tell. */
const OTHER_LIMIT_STATUSES = [400, 403, 420];
/** A longer body is a page, which may mention anything. */
const MAX_NOTICE_LENGTH = 1000;

const SESSION_WORDS = /session|not initiali[sz]ed/i;

const expectsStatus = (step: ScriptStep, capture: RawCapture): boolean =>
  expectedStatuses(step.expect).includes(httpStatus(capture));

const expectsCode = (step: ScriptStep, code: Json | undefined): boolean =>
  [step.expect?.errorCode ?? []].flat().some((expected) => expected === code);

const changedHeaders = (step: ScriptStep): string[] =>
  Object.keys(step.headers ?? {}).map((name) => name.toLowerCase());

function isRateLimit(capture: RawCapture, step: ScriptStep): boolean {
  const status = httpStatus(capture);
  const isOtherLimitStatus = OTHER_LIMIT_STATUSES.includes(status);
  if (status >= 300 && !isOtherLimitStatus && expectsStatus(step, capture)) return false;
  if (status === 429) return true;
  const error = readError(capture);
  const code = at(error, 'code');
  if (REQUEST_ERRORS.includes(code) || expectsCode(step, code)) return false;
  const isNotice = isOtherLimitStatus && readRefusalText(capture).length <= MAX_NOTICE_LENGTH;
  if (status >= 300 && error === undefined && !isNotice) return false;
  return code === 429 || saysUnasked(capture, step, RATE_LIMIT);
}

/** A 403 without a challenge is the server's decision on this very request. */
function isChallenge(capture: RawCapture): boolean {
  if (httpStatus(capture) !== 403) return httpStatus(capture) === 401;
  const { headers, body = '' } = capture.response ?? {};
  return getHeader(headers, 'www-authenticate') !== undefined || body.includes('insufficient_scope');
}

function isUnprovokedChallenge(capture: RawCapture, step: ScriptStep): boolean {
  const status = httpStatus(capture);
  if (!isAccessDenied(status)) return false;
  const changesCredentials = changedHeaders(step).some((name) => name !== 'mcp-session-id' && isCredentialName(name));
  if (step.token !== undefined || step.action === 'metadata' || changesCredentials) return false;
  if (step.lacksScope && status === 403) return false;
  if (step.isBuiltIn) return isChallenge(capture) || !changedHeaders(step).includes('origin');
  if (!isChallenge(capture) || expectsStatus(step, capture)) return false;
  const expectsAnyRefusal = step.expect?.status === undefined && expectsOnly(step.expect, 'http-error');
  // With an identity, a 401 means that its token has died, which is not the refusal that the case is after.
  return !(expectsAnyRefusal && (status === 403 || capture.identity === undefined));
}

/** Some servers tell of a lost session with another status than 404 or 400, or in an ordinary JSON-RPC error. */
function namesLostSession(capture: RawCapture, step: ScriptStep): boolean {
  const { request, response } = capture;
  const status = httpStatus(capture);
  const isAboutAccess = step.token !== undefined || expectsStatus(step, capture);
  if (isAccessDenied(status) && (isAboutAccess || getHeader(response?.headers, 'www-authenticate'))) return false;
  // A tool may have sessions of its own.
  const code = at(readError(capture), 'code');
  const mayBeFromTool = code === undefined || code === INTERNAL_ERROR || /session/i.test(request.body);
  if (REQUEST_ERRORS.includes(code) || (status < 300 && mayBeFromTool)) return false;
  return readRefusalText(capture).length <= MAX_NOTICE_LENGTH && saysUnasked(capture, step, LOST_SESSION);
}

/** `doubtful` is a refusal that could be about the session or about the request. A probe can tell which. */
function readSessionLoss(capture: RawCapture, step: ScriptStep): 'certain' | 'doubtful' | undefined {
  const { request, transport } = capture;
  const status = httpStatus(capture);
  const isInSession =
    transport === 'sse' ? request.method === 'POST' : getHeader(request.headers, 'mcp-session-id') !== undefined;
  if (!isInSession || step.expectsEndedSession || changedHeaders(step).includes('mcp-session-id')) return undefined;
  if (status !== 400 && status !== 404) return namesLostSession(capture, step) ? 'certain' : undefined;

  const mentionsSession = SESSION_WORDS.test(readRefusalText(capture));
  // Over HTTP+SSE, a bare 404 for the first message may as well mean that the endpoint does not exist.
  if (readRequestMethod(capture) === 'initialize') return mentionsSession ? 'certain' : undefined;
  if (REQUEST_ERRORS.includes(at(readError(capture), 'code'))) return mentionsSession ? 'doubtful' : undefined;
  // A server without a GET route or a DELETE route gives 404 for those too.
  const isPlainLoss = status === 404 && request.method === 'POST' && !expectsStatus(step, capture);
  return mentionsSession || isPlainLoss ? 'certain' : 'doubtful';
}

export const mayHaveLostSession = (capture: RawCapture, step: ScriptStep): boolean =>
  readSessionLoss(capture, step) === 'doubtful';

/** A probe is a harmless message in the same session. If it is refused in the same way, the session was the cause. */
export function confirmsSessionLoss(probe: RawCapture, refused: RawCapture): boolean {
  return httpStatus(probe) === httpStatus(refused) && at(readError(probe), 'code') === at(readError(refused), 'code');
}

function lacksCapability(capture: RawCapture, step: ScriptStep): boolean {
  if (step.meta?.[`${META}clientCapabilities`] !== undefined || expectsCode(step, MISSING_CLIENT_CAPABILITY))
    return false;
  // Before 2026-07-28 there is no code for it.
  return at(readError(capture), 'code') === MISSING_CLIENT_CAPABILITY || saysUnasked(capture, step, MISSING_CAPABILITY);
}

/** What kept the server from taking up the request, unless the step asks for just that. */
export function findDisturbance(capture: RawCapture, step: ScriptStep = {}): Disturbance | undefined {
  if (capture.error?.code === 'no-connection' && capture.transport !== 'stdio') return 'no-connection';
  if (
    capture.error?.code === 'dropped' &&
    capture.transport !== 'stdio' &&
    !capture.response &&
    !capture.stream &&
    capture.role !== 'listening'
  )
    return 'dropped';
  if (capture.error?.code === 'rate-limited' || isRateLimit(capture, step)) return 'rate-limited';
  if (GATEWAY_STATUSES.includes(httpStatus(capture)) && !expectsStatus(step, capture)) return 'gateway-error';
  // The authorization server's refusals are the sign-in's own business, and a page that wants a sign-in has answered.
  if (capture.role === 'sign-in' || capture.purpose) return undefined;
  if (readSessionLoss(capture, step) === 'certain') return 'session-ended';
  if (isUnprovokedChallenge(capture, step)) return 'sign-in-required';
  return lacksCapability(capture, step) ? 'capability-not-declared' : undefined;
}

/** A repeat has a new ID, and perhaps a new progress token, session or credential. */
export function requestSignature({ request, case: id, path, identity }: RawCapture): string {
  const message = parseRequest(request.body);
  const params = isObject(message?.params) ? { ...message.params, _meta: undefined } : message?.params;
  const content = message?.method === undefined ? request.body || request.url : [message.method, params ?? {}];
  return stringifyJson([id, path, identity, request.method, content]);
}

/** Leaves out each exchange that was not taken up, where the same request was sent again later. */
export function withoutRepeated(captures: RawCapture[], wasNotTakenUp: (capture: RawCapture) => boolean): RawCapture[] {
  const first = captures.findIndex(wasNotTakenUp);
  if (first < 0) return captures;
  const later = new Set<string>();
  const kept: RawCapture[] = [];
  for (const capture of captures.slice(first).reverse()) {
    const signature = requestSignature(capture);
    if (!later.has(signature) || !wasNotTakenUp(capture)) kept.push(capture);
    later.add(signature);
  }
  return [...captures.slice(0, first), ...kept.reverse()];
}

export function describeAddress({ request }: RawCapture): string {
  return request.url === undefined ? 'the server' : withoutQuery(request.url);
}

export function describeChallenge(capture: RawCapture): string {
  const { identity, origin } = capture;
  if (identity === undefined)
    return origin ? 'asked the client to sign in' : 'wants a sign-in, and the case names no identity';
  if (httpStatus(capture) === 401) return `does not accept the identity ${identity}`;
  const scope = readChallengeParameter(capture, 'scope');
  return `does not allow this to the identity ${identity}${scope ? `, and asks for the scope "${scope}"` : ''}`;
}

/** `tries` is how often the request was sent. */
export function disturbanceVerdict(disturbance: Disturbance, capture: RawCapture, tries = 1): Verdict {
  const { error, operation, response } = capture;
  const status = httpStatus(capture);
  const signal = status >= 300 ? `HTTP ${status}` : readRefusalText(capture);
  const cause = `${signal} from ${describeAddress(capture)}${tries > 1 ? `, ${pluralize(tries, 'time')}` : ''}`;
  switch (disturbance) {
    case 'no-connection':
      return blocked('no-connection', error?.message ?? '');
    case 'dropped':
      return unknown('dropped', error?.message ?? '');
    case 'rate-limited': {
      const retryAfter = getHeader(response?.headers, 'retry-after');
      const wait = retryAfter === undefined ? '' : `; Retry-After: ${retryAfter}`;
      const reason = `A rate limit kept the server from taking up ${operation} (${cause}${wait}).`;
      return unknown('rate-limited', capture.sent ? reason : (error?.message ?? reason));
    }
    case 'gateway-error':
      return unknown('gateway-error', `A gateway answered ${operation}, or the server was unavailable (${cause}).`);
    case 'session-ended':
      return unknown(
        'session-ended',
        `The server no longer knew the session (${cause}), so it did not take up ${operation}.`,
      );
    case 'sign-in-required':
      return blocked('sign-in-required', `For ${operation}, the server ${describeChallenge(capture)} (${cause}).`);
    case 'capability-not-declared': {
      const needed = at(readError(capture), 'data', 'requiredCapabilities');
      const what = isObject(needed) ? ` (${Object.keys(needed).join(', ')})` : '';
      const remedy = capture.origin ? '' : ' Give the case "answers", and it is declared.';
      return blocked(
        'capability-not-declared',
        `For ${operation}, the server needs a client capability${what} that was not declared.${remedy}`,
      );
    }
  }
}

/** An opening has no effect, so it is also tried again if its connection or its HTTP+SSE endpoint was lost. */
export function isBrokenOpening(capture: RawCapture): boolean {
  if (capture.role !== 'opening') return false;
  const isLostEndpoint =
    capture.transport === 'sse' && readRequestMethod(capture) === 'initialize' && httpStatus(capture) === 404;
  return isLostEndpoint || capture.error?.code === 'dropped';
}

interface Uptake {
  /** The exchanges that count: those that were sent again are left out. */
  captures: RawCapture[];
  /** Set if a request was never taken up. */
  verdict?: Verdict;
}

/** Asks the question of all the exchanges of one step. */
export function readUptake(all: RawCapture[], step: ScriptStep): Uptake {
  const disturbances = new Map(all.map((capture) => [capture, findDisturbance(capture, step)]));
  const wasNotTakenUp = (capture: RawCapture): boolean =>
    disturbances.get(capture) !== undefined || isBrokenOpening(capture);
  const captures = withoutRepeated(all, wasNotTakenUp);
  for (const capture of captures) {
    const disturbance = disturbances.get(capture);
    if (!disturbance) continue;
    const tries = all.filter((each) => each.sent && requestSignature(each) === requestSignature(capture)).length;
    return { captures, verdict: disturbanceVerdict(disturbance, capture, tries) };
  }
  return { captures };
}
