/** What the opening of a connection (`initialize` or `server/discover`) allows the cases on it. */
import type { RawCapture, Revision } from '../formats/index.js';
import { at, type Json, listAt, stringifyJson, textAt } from '../json/exact.js';
import { UNSUPPORTED_VERSION } from '../protocol/error-codes.js';
import { isAccessDenied, isRedirect, readEvents, readRequestMethod } from '../protocol/replies.js';
import { isStateless, META } from '../protocol/revisions.js';
import { type Answer, readAnswer, redirectVerdict } from './answer.js';
import { isCorrected, type Rules } from './corrections.js';
import { describeAddress, describeChallenge, readUptake } from './disturbances.js';
import type { ScriptStep, Setup } from './script.js';
import { blocked, isVerdict, type Verdict } from './verdict.js';

export interface Opening {
  captures: RawCapture[];
  /** The result of `initialize` or `server/discover`. */
  result?: Json;
  /** Why no case can run on it. */
  refusal?: Verdict;
  /** The HTTP status of the refusal, if that is what it was. */
  status?: number;
  /** Opening again may well work. */
  isTransient?: boolean;
}

/** A case may be testing that the server wants a sign-in, so a challenge to the opening is read as an answer. */
const OPENING_STEP: ScriptStep = { expect: { status: [401, 403] } };

export function findEndpointEvent(capture: RawCapture | undefined): string | undefined {
  return readEvents(capture?.response?.body ?? '').events.find(({ event }) => event === 'endpoint')?.data;
}

export const noEndpointVerdict = (): Verdict => blocked('opening-failed', 'The event stream announced no endpoint.');

export function findServerInfo(result: Json | undefined): Json | undefined {
  return at(result, '_meta', `${META}serverInfo`) ?? at(result, 'serverInfo');
}

/** Some servers write null for each capability that they lack. */
export function declaresCapability(result: Json | undefined, name: string, rules: Rules): boolean {
  const capability = at(result, 'capabilities', name);
  return capability !== undefined && (capability !== null || !isCorrected(rules, 'null-capability'));
}

/** BLOCKED if this answer to the opening shows that the server is at another revision. */
export function findRevisionMismatch({ reply }: Answer, revision: Revision): Verdict | undefined {
  const mismatch = (offered: Json | undefined): Verdict =>
    blocked(
      'revision-mismatch',
      `The scope chooses revision ${revision}; the server offers ${stringifyJson(offered)}.`,
    );
  const supported = at(reply, 'error', 'data', 'supported');
  if (at(reply, 'error', 'code') === UNSUPPORTED_VERSION || Array.isArray(supported))
    return mismatch(supported ?? 'another');
  const result = at(reply, 'result');
  if (result === undefined) return undefined;
  if (!isStateless(revision))
    return textAt(result, 'protocolVersion') === revision ? undefined : mismatch(at(result, 'protocolVersion'));
  return listAt(result, 'supportedVersions').includes(revision) ? undefined : mismatch(at(result, 'supportedVersions'));
}

export function refusedOpeningVerdict({ status, description, captures, reply }: Answer, revision: Revision): Verdict {
  const last = captures.at(-1) as RawCapture;
  const refused = (reason: string): Verdict => blocked('opening-refused', reason);
  if (isAccessDenied(status)) return refused(`The server ${describeChallenge(last)} (HTTP ${status} at the opening).`);
  if (last.transport === 'sse' && last.request.method === 'POST' && (status ?? 0) >= 300)
    return refused(`The event stream announced the endpoint ${describeAddress(last)}, which gave ${description}.`);
  // Without a JSON-RPC error, nothing suggests that the revision is the trouble.
  if (!reply && status !== undefined)
    return refused(`The opening got ${description} from ${describeAddress(last)}. Check the path's URL and transport.`);
  return refused(`The server refused to open at revision ${revision}: ${description}.`);
}

function toUnansweredOpening(verdict: Verdict, captures: RawCapture[]): Opening {
  const { status, reasonCode, reason } = verdict;
  const isDisturbed = reasonCode === 'rate-limited' || reasonCode === 'gateway-error' || reasonCode === 'session-ended';
  const isTransient = isDisturbed || ['no-connection', 'dropped', 'timeout'].includes(reasonCode);
  if (status === 'BLOCKED') return { captures, refusal: verdict, isTransient };
  const refusal = isDisturbed ? verdict : blocked('opening-failed', reason);
  return { captures, refusal: { ...refusal, reason: `The opening failed. ${reason}` }, isTransient };
}

export function readOpening(captures: RawCapture[], setup: Setup): Opening {
  // Whether the server takes `notifications/initialized` well is a matter for a check.
  const asked = captures.filter(
    (capture) =>
      ['opening', 'case'].includes(capture.role) && readRequestMethod(capture) !== 'notifications/initialized',
  );
  if (asked.length === 0) return { captures };
  const answer = readAnswer(asked, OPENING_STEP, setup);
  if (isVerdict(answer)) return toUnansweredOpening(answer, captures);

  const { status, outcomes, reply } = answer;
  if (isRedirect(status) && isCorrected(setup, 'opening-redirect'))
    return { captures, refusal: redirectVerdict(answer), status };
  const isOnlyStream = asked.every((capture) => capture.transport === 'sse' && capture.request.method === 'GET');
  if (isOnlyStream && outcomes.includes('result')) {
    if (findEndpointEvent(asked.at(-1)) !== undefined) return { captures };
    return { captures, refusal: noEndpointVerdict() };
  }
  const refusal =
    findRevisionMismatch(answer, setup.protocol) ??
    (outcomes.includes('result') ? undefined : refusedOpeningVerdict(answer, setup.protocol));
  // A server that never got the notification may refuse every request, through no fault of its own.
  const notified = captures.filter((capture) => capture.role === 'opening' && !asked.includes(capture));
  const lost = isCorrected(setup, 'not-taken-up') && readUptake(notified, {}).verdict;
  if (!refusal && lost) return { ...toUnansweredOpening(lost, captures), isTransient: true };
  return { captures, refusal, status, result: at(reply, 'result') };
}
