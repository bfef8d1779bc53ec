/** What a client without a token finds out: the challenge, the resource's metadata, and the authorization servers'. */
import { at, isObject, type Json, type JsonObject, listAt, stringifyJson, textAt } from '../../json/exact.js';
import { type Answer, isHttpRefusal } from '../../judge/answer.js';
import { claimsOAuth, coversEndpoint } from '../../judge/checks/authorization.js';
import type { CheckContext } from '../../judge/checks/check.js';
import type { Answers, ScriptStep } from '../../judge/script.js';
import type { Verdict } from '../../judge/verdict.js';
import { getHeader, readChallengeParameter, splitScopes } from '../../protocol/headers.js';
import { isAccessDenied } from '../../protocol/replies.js';
import { openingMethod } from '../../protocol/revisions.js';
import { isSafeForSecrets, parseHttpUrl } from '../../protocol/urls.js';
import { readCallSetting } from './call-setting.js';
import type { ActiveView, Item, Traffic } from './view.js';

/** The server chooses how many it lists, so there has to be a bound. */
const MAX_ISSUERS = 3;

/** The answers, by what they are answers to. */
interface Discovery {
  refusal?: Answer;
  resourceSearch?: Answer;
  resourceMetadata?: JsonObject;
  issuers: string[];
  issuerSearches: Answers;
  usesOAuth: boolean;
}

/** A server may leave its opening and its listings public, so these are tried in turn until one is refused. */
function listRequests(context: CheckContext): ScriptStep[] {
  const call = readCallSetting(context, 'tool', 'arguments');
  return [
    { operation: openingMethod(context.protocol) },
    { operation: 'tools/list', paginate: false, mayGoUnanswered: true },
    ...(call ? [{ operation: call.operation, input: call.input, mayGoUnanswered: true }] : []),
  ];
}

function readDocument(search: Answer | undefined): JsonObject | undefined {
  const body = search?.status === 200 ? search.body() : undefined;
  return isObject(body) ? body : undefined;
}

function readDiscovery(answers: Answers, context: CheckContext): Discovery {
  const { url, protocol, settings } = context;
  const requestCount = listRequests(context).length;
  const refusal = answers.slice(0, requestCount).find(isHttpRefusal);
  const [resourceSearch, ...issuerSearches] = answers.slice(requestCount);
  const found = readDocument(resourceSearch);
  // A site may answer every address with some JSON, and an open endpoint may share its origin with a protected one.
  const isOwn = refusal
    ? claimsOAuth(context, refusal) || (found?.resource ?? found?.authorization_servers) !== undefined
    : coversEndpoint(parseHttpUrl(textAt(found, 'resource')), parseHttpUrl(url));
  const resourceMetadata = isOwn ? found : undefined;
  const listed = listAt(resourceMetadata, 'authorization_servers').filter((each) => typeof each === 'string');
  // Before 2025-06-18 the endpoint's own origin is the authorization server.
  const isOwnIssuer = refusal?.status === 401 && !resourceMetadata && protocol < '2025-06-18';
  const issuers = isOwnIssuer ? [new URL(url ?? '').origin] : listed.slice(0, MAX_ISSUERS);
  const hasMetadata = (resourceMetadata ?? at(readDocument(issuerSearches[0]), 'issuer')) !== undefined;
  const usesOAuth =
    settings.oauth !== false && (hasMetadata || (refusal !== undefined && claimsOAuth(context, refusal)));
  return { refusal, resourceSearch, resourceMetadata, issuers, issuerSearches, usesOAuth };
}

function buildTraffic(context: CheckContext): Traffic {
  if (context.transport === 'stdio') return { name: 'sign-in discovery', steps: [] };
  const requests = listRequests(context).map(
    (request): ScriptStep => ({
      ...request,
      token: 'none',
      anyAnswer: true,
      undeclared: true,
      when: (answers) => !answers.some(isHttpRefusal),
    }),
  );
  const search: ScriptStep = { action: 'metadata', anyAnswer: true, mayGoUnanswered: true };
  const issuerSearches = Array.from({ length: MAX_ISSUERS }, (_, index): ScriptStep => {
    const findIssuer = (answers: Answers): string | undefined => readDiscovery(answers, context).issuers[index];
    return {
      ...search,
      issuer: '*',
      when: (answers) => parseHttpUrl(findIssuer(answers)) !== undefined,
      resolve: (answers) => ({ issuer: findIssuer(answers) }),
    };
  });
  return {
    name: `sign-in discovery ${stringifyJson([requests.map(({ operation, input }) => [operation, input]), context.settings.oauth])}`,
    steps: [...requests, search, ...issuerSearches],
  };
}

const isSecureUrl = (value: Json | undefined): boolean => isSafeForSecrets(parseHttpUrl(textAt(value)));

function describeSearch(search: Answer | undefined): JsonObject {
  const metadata = readDocument(search);
  return {
    found: metadata !== undefined,
    address: search?.captures.at(-1)?.request.url ?? null,
    status: search?.status ?? null,
    durationMs: Math.max(0, ...(search?.captures.map(({ durationMs }) => durationMs) ?? [])),
    ...(metadata && { metadata }),
  };
}

function readChallenges({ refusal, usesOAuth }: Discovery): Item[] {
  if (!refusal || !usesOAuth) return [];
  const capture = refusal.captures.at(-1);
  const header = getHeader(refusal.headers, 'www-authenticate');
  const resourceMetadata = readChallengeParameter(capture, 'resource_metadata');
  const scopes = splitScopes(readChallengeParameter(capture, 'scope'));
  const value = {
    status: refusal.status ?? null,
    isBearer: /(^|,)\s*bearer(\s|,|$)/i.test(header ?? ''),
    scopes,
    ...(header !== undefined && { header }),
    ...(resourceMetadata !== undefined && { resourceMetadata }),
  };
  return [{ value, evidence: capture?.id }];
}

/** The case of scheme and host, a default port and the slash of an empty path make no other URL (RFC 3986, 6.2). */
function isSameUrl(resource: string | undefined, url: string | undefined): boolean {
  const stated = parseHttpUrl(resource);
  const endpoint = parseHttpUrl(url);
  if (!stated || !endpoint) return false;
  // A resource identifier should have no query (RFC 8707), so the endpoint's may be left out.
  return stated.href === endpoint.href || stated.href === endpoint.origin + endpoint.pathname;
}

function readResourceMetadata(discovery: Discovery, { url, settings }: CheckContext): Item[] | Verdict {
  const { refusal, resourceSearch, resourceMetadata, usesOAuth } = discovery;
  if (!usesOAuth) return [];
  if (resourceSearch?.failure) return resourceSearch.failure;
  const resource = textAt(resourceMetadata, 'resource');
  const stated = parseHttpUrl(resource);
  const endpoint = parseHttpUrl(url);
  const search = describeSearch(resourceSearch);
  const wellKnown = parseHttpUrl(resourceSearch?.captures.at(-1)?.request.url);
  const isAtRoot = wellKnown?.pathname === '/.well-known/oauth-protected-resource';
  const value = {
    ...search,
    url: url ?? null,
    resourceIsUrl: isSameUrl(resource, url),
    resourceIsRedirectedUrl:
      refusal?.captures.slice(1).some(({ request }) => isSameUrl(resource, request.url)) ?? false,
    resourceIsSubmittedUrl: [url, textAt(settings, 'submittedUrl')].some((each) => isSameUrl(resource, each)),
    resourceCoversUrl: coversEndpoint(stated, endpoint),
    resourceAddsSlash: stated?.pathname === `${endpoint?.pathname}/`,
    resourceIsParent: coversEndpoint(stated, endpoint) && !coversEndpoint(endpoint, stated),
    resourceIsOriginAtRoot: isAtRoot && isSameUrl(resource, endpoint?.origin),
  };
  const place = resourceMetadata && `resource ${stringifyJson(resourceMetadata.resource ?? null)}`;
  return [{ value, place, evidence: resourceSearch?.captures.at(-1)?.id }];
}

function readIssuer({ issuers, issuerSearches }: Discovery, index: number): Item {
  const issuer = issuers[index] ?? '';
  const metadata = readDocument(issuerSearches[index]);
  const endpoints = Object.entries(metadata ?? {}).filter(
    ([name, address]) => /_endpoint$|^jwks_uri$/.test(name) && address !== null,
  );
  const stated = textAt(metadata, 'issuer');
  const grants = metadata?.grant_types_supported;
  const value = {
    issuer,
    first: index === 0,
    ...describeSearch(issuerSearches[index]),
    issuerIsSame: stated === issuer,
    issuerIsSameButForSlash: stated?.replace(/\/$/, '') === issuer.replace(/\/$/, ''),
    hasCodeGrant: metadata !== undefined && (!Array.isArray(grants) || grants.includes('authorization_code')),
    offersRegistration:
      textAt(metadata, 'registration_endpoint') !== undefined ||
      metadata?.client_id_metadata_document_supported === true,
    insecureUrls: [issuer, ...endpoints.map(([, address]) => address)].filter((each) => !isSecureUrl(each)),
  };
  return { value, place: issuer, evidence: issuerSearches[index]?.captures.at(-1)?.id };
}

function readIssuers(discovery: Discovery, count: number): Item[] | Verdict {
  const { resourceSearch, issuers, issuerSearches, usesOAuth } = discovery;
  if (!usesOAuth) return [];
  const failure = [resourceSearch, ...issuerSearches.slice(0, count)].find((search) => search?.failure)?.failure;
  return failure ?? issuers.slice(0, count).map((_, index) => readIssuer(discovery, index));
}

function readFirstFoundIssuer(discovery: Discovery): Item[] | Verdict {
  const position = discovery.issuerSearches.findIndex((search) => readDocument(search));
  if (position < 0 || !discovery.usesOAuth) return readIssuers(discovery, MAX_ISSUERS);
  return [readIssuer(discovery, position)];
}

function createView(
  heading: Pick<ActiveView, 'name' | 'noun' | 'description'>,
  read: (discovery: Discovery, context: CheckContext) => Item[] | Verdict,
): ActiveView {
  return {
    ...heading,
    traffic: buildTraffic,
    read: (answers, _opening, context) => read(readDiscovery(answers, context), context),
  };
}

const SEARCH_FACTS =
  '`found`, the document as `metadata`, the last `address` tried with its `status`, and the `durationMs` of the slowest request';

export const AUTHORIZATION_VIEWS: ActiveView[] = [
  createView(
    {
      name: 'sign-in',
      noun: 'sign-in',
      description:
        'One item if the server turns away a request without a token, or publishes resource metadata: `oauth` is false if it has a scheme of its own, such as API keys.',
    },
    ({ refusal, usesOAuth }) =>
      usesOAuth || isAccessDenied(refusal?.status)
        ? [{ value: { oauth: usesOAuth }, evidence: refusal?.captures.at(-1)?.id }]
        : [],
  ),
  createView(
    {
      name: 'challenge',
      noun: 'OAuth challenge',
      description:
        'For a server that uses OAuth, its first refusal of a request without a token: the `status`, WWW-Authenticate as `header` if there is one, `isBearer`, and from that header `resourceMetadata` and the list `scopes`.',
    },
    readChallenges,
  ),
  createView(
    {
      name: 'resource-metadata',
      noun: 'OAuth resource',
      description: `For a server that uses OAuth, the search for its protected resource metadata: ${SEARCH_FACTS}. Beside the path's \`url\`, \`resourceIsUrl\` says that \`resource\` is that URL, \`resourceIsSubmittedUrl\` that it is that or the setting \`submittedUrl\`, \`resourceIsRedirectedUrl\` that it is where the URL redirects to, \`resourceIsParent\` that it is a parent of it, \`resourceCoversUrl\` that it is the URL or a parent, with or without a final slash, \`resourceAddsSlash\` that its path is the URL's and a slash, and \`resourceIsOriginAtRoot\` that it is the origin, in a document at the origin's own well-known address.`,
    },
    readResourceMetadata,
  ),
  createView(
    {
      name: 'authorization-servers',
      noun: 'authorization server',
      description: `Each of the first three authorization servers that the resource names: its \`issuer\` as listed, whether it is the \`first\`, and of the search for its RFC 8414 or OpenID metadata ${SEARCH_FACTS}. \`issuerIsSame\` and \`issuerIsSameButForSlash\` compare the document's issuer. \`hasCodeGrant\` says that users sign in with a code, which is the default. \`offersRegistration\` stands for dynamic registration or client ID metadata documents. \`insecureUrls\` lists the issuer and endpoints that are neither HTTPS nor on loopback.`,
    },
    (discovery) => readIssuers(discovery, MAX_ISSUERS),
  ),
  createView(
    {
      name: 'first-authorization-server',
      noun: 'authorization server',
      description: 'As `authorization-servers`, for clients that try only the first. The others need not be in scope.',
    },
    (discovery) => readIssuers(discovery, 1),
  ),
  createView(
    {
      name: 'first-found-authorization-server',
      noun: 'authorization server',
      description:
        'As `authorization-servers`, for clients that try each in turn: the first that has metadata, or all if none has.',
    },
    readFirstFoundIssuer,
  ),
];
