/** Requirements on the HTTP transports. */

import { asText, at, type Json, listAt } from '../../json/exact.js';
import { HEADER_MISMATCH, INVALID_PARAMS, UNSUPPORTED_VERSION } from '../../protocol/error-codes.js';
import { getHeader, getMediaType } from '../../protocol/headers.js';
import { readEvents, readRequestMethod } from '../../protocol/replies.js';
import { isStateless, LAST_WITH_HANDSHAKE, STATELESS } from '../../protocol/revisions.js';
import type { Answer } from '../answer.js';
import { isCorrected, type Rules } from '../corrections.js';
import { describeAddress, readUptake } from '../disturbances.js';
import { findEndpointEvent, type Opening } from '../opening.js';
import type { Script, ScriptStep } from '../script.js';
import { compareAspect } from '../sentences/aspects.js';
import { notApplicable, unknown, type Verdict, verdictFromComparisons } from '../verdict.js';
import { type Check, type CheckContext, NO_METADATA } from './check.js';

function findSessionId({ captures }: Opening): string | undefined {
  return captures.map(({ response }) => getHeader(response?.headers, 'mcp-session-id')).find((id) => id !== undefined);
}

function requireSessions(opening: Opening): Verdict | undefined {
  if (opening.refusal || findSessionId(opening) !== undefined) return opening.refusal;
  return notApplicable('capability-not-offered', 'The server does not use sessions.');
}

const announcesEndpoint = (rules: Rules): Script => ({
  steps: [],
  examineOpening: ({ captures, isTransient }) => {
    const stream = captures.findLast(({ request }) => request.method === 'GET');
    if (stream?.response?.status !== 200) return undefined;
    const isAnnounced = findEndpointEvent(stream) !== undefined;
    if (!isAnnounced && stream.error) return unknown(stream.error.code, stream.error.message);
    const events = readEvents(stream.response.body).events.map(({ event = 'message' }) => event);
    const announced = compareAspect(
      'Events',
      'endpoint',
      events.join(', ') || 'none before the stream ended',
      isAnnounced,
    );
    if (!isAnnounced || !isCorrected(rules, 'sse-endpoint')) return verdictFromComparisons([announced]);

    const posted = captures.findLast((capture) => readRequestMethod(capture) === 'initialize');
    const status = posted?.response?.status;
    // Without an answer from the endpoint, the opening's own verdict stands.
    if (!posted || status === undefined || (isTransient && status >= 300)) return undefined;
    const observed = `HTTP ${status} from ${describeAddress(posted)}`;
    const exists = ![404, 405, 410].includes(status);
    return verdictFromComparisons([
      announced,
      compareAspect('Endpoint', 'one that takes messages', observed, exists, { kind: 'status' }),
    ]);
  },
});

const acceptsInitialized = (rules: Rules): Script => ({
  steps: [],
  examineOpening: ({ captures }) => {
    const tries = captures.filter((capture) => readRequestMethod(capture) === 'notifications/initialized');
    const last = tries.at(-1);
    if (!last) return undefined;
    const disturbed = isCorrected(rules, 'not-taken-up') && readUptake(tries, { isBuiltIn: true }).verdict;
    if (disturbed) return disturbed;
    if (last.error) return unknown(last.error.code, last.error.message);
    const { status = 0, body = '' } = last.response ?? {};
    if (status >= 400 && isCorrected(rules, 'refused-notification'))
      return unknown(
        'prerequisite-failed',
        `The requirement is about a notification that is accepted, and this one got HTTP ${status}.`,
      );
    return verdictFromComparisons([
      compareAspect('HTTP status', '202', String(status), status === 202, { kind: 'status' }),
      compareAspect('Body', 'no body', body ? `the body ${JSON.stringify(body)}` : 'no body', body === ''),
    ]);
  },
});

const opensEventStream = (answer: Answer | undefined): boolean =>
  answer?.status === 200 && getMediaType(answer.headers) === 'text/event-stream';

/** What a server with sessions gives to a GET without one, or a stream. */
const fitsOlderRevision = (answer: Answer | undefined): boolean => answer?.status === 400 || opensEventStream(answer);

/** `server/discover` need list only the revisions without a handshake, so this asks as an older client would. */
function olderClientStep({ scopeFacts }: CheckContext): ScriptStep {
  const mayInitialize = scopeFacts.optionalMethods.includes('initialize');
  return {
    operation: mayInitialize ? 'initialize' : 'server/discover',
    input: mayInitialize ? { protocolVersion: LAST_WITH_HANDSHAKE } : {},
    meta: NO_METADATA,
    headers: { 'MCP-Protocol-Version': LAST_WITH_HANDSHAKE, 'Mcp-Method': null },
    anyAnswer: true,
    when: ([get]) => fitsOlderRevision(get),
  };
}

const hasOlderRevision = (versions: Json[]): boolean => versions.some((version) => asText(version) < STATELESS);

function speaksOlderRevision({ outcomes, reply, captures }: Answer): boolean {
  if (hasOlderRevision(listAt(reply, 'error', 'data', 'supported'))) return true;
  if (captures.some((capture) => readRequestMethod(capture) === 'initialize')) return outcomes.includes('result');
  // These are how 2026-07-28 refuses a request that lacks its metadata. Any other answer came from an older transport.
  return ![HEADER_MISMATCH, UNSUPPORTED_VERSION, INVALID_PARAMS].some((code) => code === at(reply, 'error', 'code'));
}

function getStream(context: CheckContext): Script {
  const wantsRefusal = isStateless(context.protocol);
  const alsoOlder = notApplicable('outside-revision', 'The server also speaks a revision that has the GET stream.');
  return {
    steps: [{ action: 'listen', anyAnswer: true }, ...(wantsRefusal ? [olderClientStep(context)] : [])],
    examineOpening: ({ result, refusal }) =>
      refusal ?? (hasOlderRevision(listAt(result, 'supportedVersions')) ? alsoOlder : undefined),
    examine: ([get, asOlderClient]) => {
      if (asOlderClient && speaksOlderRevision(asOlderClient)) return alsoOlder;
      const type = getMediaType(get?.headers);
      const expected = wantsRefusal ? 'HTTP 405' : 'an event stream or HTTP 405';
      const observed = `HTTP ${get?.status}${type ? ` with ${type}` : ''}`;
      return [
        compareAspect('GET', expected, observed, get?.status === 405 || (!wantsRefusal && opensEventStream(get))),
      ];
    },
  };
}

export const HTTP_CHECKS: Check[] = [
  {
    name: 'sse-endpoint',
    script: announcesEndpoint,
  },
  {
    name: 'initialized-accepted',
    script: acceptsInitialized,
  },
  {
    name: 'get-stream',
    optionalMethods: ['initialize'],
    script: getStream,
  },
  {
    name: 'session-id-characters',
    script: () => ({
      steps: [],
      examineOpening: (opening) => {
        const isVisible = /^[\x21-\x7e]+$/.test(findSessionId(opening) ?? '');
        const observed = isVisible ? 'only those' : 'other characters';
        return (
          requireSessions(opening) ??
          verdictFromComparisons([compareAspect('Session ID', 'bytes 0x21 to 0x7E', observed, isVisible)])
        );
      },
    }),
  },
  {
    name: 'session-required',
    script: () => ({
      steps: [{ operation: 'ping', headers: { 'Mcp-Session-Id': null }, expect: { status: 400 } }],
      control: { operation: 'ping' },
      examineOpening: requireSessions,
      examineEarly: ([answer]) =>
        answer?.outcomes.includes('result')
          ? notApplicable('capability-not-offered', 'The server gives a session ID but does not require it.')
          : undefined,
    }),
  },
  {
    name: 'session-ended',
    script: () => ({
      ownConnection: true,
      steps: [
        { operation: 'ping', anyAnswer: true },
        { action: 'close', anyAnswer: true },
        { operation: 'ping', expectsEndedSession: true, expect: { status: 404 } },
      ],
      examineOpening: requireSessions,
      examineEarly: ([before, closing]) => {
        if (before?.outcomes.includes('http-error')) {
          return unknown('control-failed', `The session did not work even before it was ended: ${before.ending}.`);
        }
        if (!closing?.outcomes.includes('http-error')) return undefined;
        return notApplicable('capability-not-offered', `The server did not end the session (HTTP ${closing.status}).`);
      },
    }),
  },
];
