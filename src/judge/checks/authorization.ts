/** Requirements on a server that wants a sign-in. */
import { joinList } from '../../common/text.js';
import type { Comparison } from '../../formats/index.js';
import { at, isObject, type Json, listAt, stringifyJson } from '../../json/exact.js';
import { getHeader } from '../../protocol/headers.js';
import { openingMethod } from '../../protocol/revisions.js';
import { parseHttpUrl } from '../../protocol/urls.js';
import { type Answer, isHttpRefusal } from '../answer.js';
import type { Answers, Script, ScriptStep } from '../script.js';
import { compareAspect } from '../sentences/aspects.js';
import { notApplicable, unknown, type Verdict, verdictFromComparisons } from '../verdict.js';
import { type Check, type CheckContext, neutralOperation, readNamedRequest } from './check.js';

/** A server may leave its opening and its listings public, so these are tried in turn until one is refused. */
function candidateRequests(first: string, context: CheckContext): ScriptStep[] {
  const named = readNamedRequest(context);
  if (named) return [named];
  const { scopeFacts } = context;
  return [
    { operation: first },
    ...(scopeFacts.optionalMethods.includes('tools/list') ? [{ operation: 'tools/list', paginate: false }] : []),
    ...(scopeFacts.toolCall ? [scopeFacts.toolCall] : []),
  ];
}

/** Each request has two steps: one without a token, and one that follows up its refusal. */
const findRefused = (answers: Answers): number =>
  answers.findIndex((answer, index) => index % 2 === 0 && isHttpRefusal(answer));

function untilRefused(requests: ScriptStep[], followUp: (request: ScriptStep) => ScriptStep): ScriptStep[] {
  return requests.flatMap((request, index) => [
    { ...request, token: 'none', anyAnswer: true, undeclared: true, when: (answers) => findRefused(answers) < 0 },
    { ...followUp(request), when: (answers) => findRefused(answers) === index * 2 },
  ]);
}

const listOperations = (requests: ScriptStep[]): string => joinList(requests.map(({ operation = '' }) => operation));

const unprotected = (requests: ScriptStep[]): Verdict =>
  notApplicable('capability-not-offered', `The server asks for no sign-in for ${listOperations(requests)}.`);

const withoutOAuth = (): Verdict =>
  notApplicable('capability-not-offered', 'The server signs in by a scheme of its own. OAuth is optional.');

const readChallenge = (answer: Answer | undefined): string | undefined =>
  getHeader(answer?.headers, 'www-authenticate');

/** The scope's word comes first, and then the challenge, since Bearer is OAuth's scheme (RFC 6750). */
export function claimsOAuth({ settings, scopeFacts }: CheckContext, refusal: Answer | undefined): boolean {
  if (typeof settings.oauth === 'boolean') return settings.oauth;
  const challenge = readChallenge(refusal) ?? '';
  if (scopeFacts.signIn === 'oauth' || /resource_metadata=/i.test(challenge)) return true;
  return scopeFacts.signIn !== 'other' && /\bbearer\b/i.test(challenge);
}

function isOwnScheme(context: CheckContext, refusal: Answer | undefined): boolean {
  const usesTokens = context.scopeFacts.signIn === 'bearer' && context.settings.oauth !== false;
  return !usesTokens && !claimsOAuth(context, refusal);
}

const compareWithoutToken = (observed: string, met: boolean): Comparison =>
  compareAspect('Without a token', 'HTTP 401', observed, met, { kind: 'status' });

function judgeAllServed(context: CheckContext, requests: ScriptStep[], answers: Answers): Verdict {
  if (context.identity === undefined) return unprotected(requests);
  const last = answers.findLast((answer) => answer !== undefined);
  const isServed = last?.outcomes.includes('result');
  // A scheme of the server's own may refuse inside the protocol.
  if (!isServed && isOwnScheme(context, undefined)) return withoutOAuth();
  // With an identity, the scope says that the server is protected. Only a tool call has to be, though.
  if (context.settings.operation === undefined && !context.scopeFacts.toolCall) {
    const reason = `The server serves ${listOperations(requests)} without a token, as it may. Name a protected one in input.operation.`;
    return unknown('no-protected-operation', reason);
  }
  const observed = isServed
    ? `a result for ${listOperations(requests)}`
    : `${last?.ending} for ${requests.at(-1)?.operation}`;
  return verdictFromComparisons([compareWithoutToken(observed, false)]);
}

function tokenRequired(context: CheckContext): Script {
  const requests = candidateRequests(neutralOperation(context), context);
  const controls = requests.map((request) => ({ ...request, anyAnswer: true, isBuiltIn: true }));
  return {
    steps: untilRefused(requests, (request) => ({
      ...request,
      token: 'invalid',
      undeclared: true,
      expect: { status: 401 },
    })),
    control: controls[0],
    chooseControl: (answers) => controls[findRefused(answers) / 2],
    examineEarly: (answers) => {
      const refusal = answers[findRefused(answers)];
      if (!refusal) return undefined;
      if (isOwnScheme(context, refusal) && isHttpRefusal(answers.at(-1)) && answers.at(-1)?.status !== 401)
        return withoutOAuth();
      if (refusal.status === 401) return undefined;
      return verdictFromComparisons([compareWithoutToken(`HTTP ${refusal.status}`, false)]);
    },
    examine: (answers) => {
      if (findRefused(answers) < 0) return judgeAllServed(context, requests, answers);
      return [compareWithoutToken('HTTP 401', true)];
    },
  };
}

/** A URL parser repairs text such as "https:example.com", which metadata may not give as an address. */
function parseStrictHttpUrl(value: Json | undefined): URL | undefined {
  return typeof value === 'string' && /^https?:\/\//i.test(value) ? parseHttpUrl(value) : undefined;
}

/** Clients accept as the resource the endpoint itself, or a part of its origin that contains it. */
export function coversEndpoint(resource: URL | undefined, endpoint: URL | undefined): boolean {
  if (!resource || !endpoint) return false;
  const withSlash = ({ origin, pathname }: URL): string => origin + pathname.replace(/\/?$/, '/');
  return withSlash(endpoint).startsWith(withSlash(resource));
}

function compareResource(resource: Json | undefined, refusal: Answer | undefined): Comparison {
  // After a redirect, either address is the endpoint.
  const endpoints = refusal?.captures.flatMap(({ request }) => parseStrictHttpUrl(request.url) ?? []) ?? [];
  const isCovered = endpoints.some((endpoint) => coversEndpoint(parseStrictHttpUrl(resource), endpoint));
  const expected = endpoints[0] ? endpoints[0].origin + endpoints[0].pathname : 'the endpoint';
  return compareAspect('Resource', expected, resource === undefined ? 'none' : stringifyJson(resource), isCovered);
}

function resourceMetadata(context: CheckContext): Script {
  const requests = candidateRequests(openingMethod(context.protocol), context);
  return {
    steps: untilRefused(requests, () => ({ action: 'metadata', anyAnswer: true })),
    examine: (answers) => {
      const position = findRefused(answers);
      if (position < 0) return unprotected(requests);
      const refusal = answers[position];
      const metadata = answers[position + 1];
      const document = metadata?.status === 200 ? metadata.body() : undefined;
      if (!isObject(document) && !claimsOAuth(context, refusal)) return withoutOAuth();

      const challenge = readChallenge(refusal) ?? 'no such header';
      const pointer = compareAspect(
        'WWW-Authenticate',
        'resource_metadata',
        challenge,
        /resource_metadata=/i.test(challenge),
      );
      const servers = listAt(document, 'authorization_servers');
      const observed = isObject(document) ? stringifyJson(servers) : `no metadata (HTTP ${metadata?.status})`;
      return [
        // Later revisions also accept the well-known location alone.
        ...(context.protocol === '2025-06-18' ? [pointer] : []),
        compareAspect(
          'Authorization servers',
          'one or more URLs',
          observed,
          servers.length > 0 && servers.every(parseStrictHttpUrl),
        ),
        ...(isObject(document) ? [compareResource(at(document, 'resource'), refusal)] : []),
      ];
    },
  };
}

const SIGN_IN: Pick<Check, 'needsSignIn' | 'settings' | 'optionalMethods'> = {
  needsSignIn: true,
  settings: ['operation', 'arguments', 'oauth'],
  optionalMethods: ['tools/list'],
};

export const AUTHORIZATION_CHECKS: Check[] = [
  {
    name: 'token-required',
    ...SIGN_IN,
    script: tokenRequired,
  },
  {
    name: 'resource-metadata',
    ...SIGN_IN,
    script: resourceMetadata,
  },
];
