/** Requirements on the form of every message. */
import type { RawCapture } from '../../formats/index.js';
import { compareNumbers } from '../../json/compare.js';
import { at, isNumber, stringifyJson, textAt, tryParseJson } from '../../json/exact.js';
import { METHOD_NOT_FOUND } from '../../protocol/error-codes.js';
import { getHeader, getMediaType } from '../../protocol/headers.js';
import { LISTINGS } from '../../protocol/operations.js';
import {
  findEnvelopeFault,
  parseRequest,
  readFrames,
  readMessages,
  readRequestMethod,
  readResult,
} from '../../protocol/replies.js';
import { META, STATELESS } from '../../protocol/revisions.js';
import { isCorrected, type Rules } from '../corrections.js';
import { type Check, errorWithStatus } from './check.js';
import { passiveScript } from './passive.js';

const CACHEABLE = ['server/discover', 'resources/read', ...LISTINGS.keys()];

const RESULT_TYPES = ['complete', 'input_required'];

/** An extension may define further types of result. */
const usesExtensions = ({ request }: RawCapture): boolean =>
  at(parseRequest(request.body), 'params', '_meta', `${META}clientCapabilities`, 'extensions') !== undefined;

function carriesRequest({ request, role }: RawCapture): boolean {
  const message = parseRequest(request.body);
  return role !== 'sign-in' && typeof message?.method === 'string' && (message.id ?? null) !== null;
}

/** A case may send a broken request on purpose, or ask in the manner of another revision. */
function isOrdinary({ request }: RawCapture, rules: Rules): boolean {
  if (!isCorrected(rules, 'unusual-requests')) return true;
  const accepted = getHeader(request.headers, 'accept');
  const isAcceptable = !request.headers || /\*\/\*|application\/json|text\/event-stream/.test(accepted ?? '');
  return (
    isAcceptable &&
    [tryParseJson(request.body)]
      .flat()
      .every((message) => at(message, 'jsonrpc') === '2.0' && textAt(message, 'method') !== undefined)
  );
}

function isStatelessRequest({ request }: RawCapture, rules: Rules): boolean {
  const revision = textAt(parseRequest(request.body), 'params', '_meta', `${META}protocolVersion`);
  return revision === STATELESS || !isCorrected(rules, 'unusual-requests');
}

function replyExaminer(traffic: RawCapture[], rules: Rules): (capture: RawCapture) => string[] | undefined {
  const readsBatches = isCorrected(rules, 'unusual-requests');
  const sentIds = ({ request }: RawCapture): string[] =>
    (readsBatches ? [tryParseJson(request.body)].flat() : [parseRequest(request.body)]).map((message) =>
      stringifyJson(at(message, 'id')),
    );
  // On a shared stream, a late reply to an earlier request is no fault.
  const allIds = new Set(traffic.flatMap(sentIds));
  return (capture) => {
    const ids = capture.transport === 'http' ? new Set(sentIds(capture)) : allIds;
    // The body of an HTTP refusal need not be JSON-RPC at all.
    const replies = (capture.response?.status ?? 0) >= 300 ? [] : readMessages(capture).filter(({ method }) => !method);
    if (replies.length === 0) return undefined;
    // An error has no ID if the server could not read the request, or takes no batches.
    const isBatch = readsBatches && capture.request.body.trimStart().startsWith('[');
    const mayLackId = capture.transport !== 'http' || isBatch || !isOrdinary(capture, rules);
    return replies.flatMap((reply) => {
      const isWithoutId = mayLackId && (reply.id ?? null) === null && 'error' in reply;
      if (!isWithoutId && !ids.has(stringifyJson(reply.id))) return `a reply with the ID ${stringifyJson(reply.id)}`;
      const fault = findEnvelopeFault(reply);
      return fault ? `a reply that is wrong as ${fault}` : [];
    });
  };
}

function stdoutFaults(capture: RawCapture): string[] {
  return readFrames(capture)
    .filter(({ fault }) => fault !== 'too-deep')
    .filter(({ messages, fault }) => fault || !messages.length || messages.some(({ jsonrpc }) => jsonrpc !== '2.0'))
    .map(({ text }) => `the line ${JSON.stringify(text)}`);
}

function findResultFaults(capture: RawCapture, rules: Rules): string[] | undefined {
  const result = readResult(capture);
  if (result === undefined) return undefined;
  const type = at(result, 'resultType');
  if (typeof type !== 'string') return ['no resultType'];
  if (!RESULT_TYPES.includes(type) && isCorrected(rules, 'own-requirement') && !usesExtensions(capture))
    return [`the resultType ${stringifyJson(type)}`];
  if (type !== 'complete' || !CACHEABLE.includes(readRequestMethod(capture) ?? '')) return [];
  const ttl = at(result, 'ttlMs');
  const scope = at(result, 'cacheScope');
  return [
    ...(isNumber(ttl) && compareNumbers(ttl, 0) >= 0 ? [] : ['no ttlMs of zero or more']),
    ...(scope === 'public' || scope === 'private' ? [] : ['no valid cacheScope']),
  ];
}

export const MESSAGE_CHECKS: Check[] = [
  {
    name: 'reply-envelope',
    script: (context) =>
      passiveScript({
        expected: 'well-formed replies to known IDs',
        covers: carriesRequest,
        examiner: (traffic) => replyExaminer(traffic, context),
      }),
  },
  {
    name: 'stdout-clean',
    script: () =>
      passiveScript({
        expected: 'only JSON-RPC messages',
        covers: ({ response, purpose }) => Boolean(response?.body) && !purpose,
        examiner: () => stdoutFaults,
      }),
  },
  {
    name: 'reply-content-type',
    script: (context) =>
      passiveScript({
        expected: 'application/json or text/event-stream',
        covers: (capture) =>
          carriesRequest(capture) && (capture.response?.status ?? 300) < 300 && capture.error?.code !== 'withheld',
        examiner: () => (capture) => {
          if (!isOrdinary(capture, context)) return undefined;
          const type = getMediaType(capture.response?.headers) ?? 'no content type';
          return ['application/json', 'text/event-stream'].includes(type) ? [] : [type];
        },
      }),
  },
  {
    name: 'result-type',
    script: (context) =>
      passiveScript({
        expected: 'resultType, and ttlMs and cacheScope where cacheable',
        covers: carriesRequest,
        examiner: () => (capture) =>
          isStatelessRequest(capture, context) ? findResultFaults(capture, context) : undefined,
      }),
  },
  {
    name: 'unknown-method',
    script: (context) => ({
      steps: [{ operation: 'evpack/no-such-method', expect: errorWithStatus(context, METHOD_NOT_FOUND, 404) }],
    }),
  },
];
