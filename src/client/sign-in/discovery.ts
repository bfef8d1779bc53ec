/** Finds the authorization server. Every address here is the target's choice, so none gets a credential. */

import type { Oauth, RawCapture } from '../../formats/index.js';
import { isObject, type JsonObject, listAt, textAt, tryParseJson } from '../../json/exact.js';
import { readChallengeParameter } from '../../protocol/headers.js';
import { parseHttpUrl } from '../../protocol/urls.js';
import { buildHttpRequest, fetchPage, type HttpClient } from '../links/http-request.js';
import type { RequestContext } from '../request-context.js';
import { assertAnswered, labelSignInRequest } from './exchange.js';
import { SignInFailure } from './method.js';
import { describeOptOutToAdd, optsOut } from './opt-outs.js';
import { chooseScopes, type ScopeChoice } from './scope-choice.js';

export interface Discovered {
  issuer: string;
  metadata: JsonObject;
  /** The server has no metadata, and `metadata` holds the default endpoints of 2025-03-26. */
  usesDefaultEndpoints: boolean;
  resource: string;
  scopeChoice: ScopeChoice;
}

interface DocumentSearch {
  document?: JsonObject;
  last?: RawCapture;
}

export const trimSlash = (text: string): string => text.replace(/\/$/, '');

export function listResourceMetadataUrls({ origin, pathname }: URL): string[] {
  const wellKnown = `${origin}/.well-known/oauth-protected-resource`;
  return [wellKnown + pathname.replace(/^\/$/, ''), wellKnown + trimSlash(pathname), wellKnown];
}

export function listServerMetadataUrls({ origin, pathname }: URL): string[] {
  const path = trimSlash(pathname);
  return [
    `${origin}/.well-known/oauth-authorization-server${path}`,
    `${origin}/.well-known/openid-configuration${path}`,
    `${origin}${path}/.well-known/openid-configuration`,
  ];
}

/** What stands in for a server's metadata up to 2025-03-26. */
export function buildDefaultEndpoints({ origin, href }: URL): JsonObject {
  return {
    issuer: trimSlash(href),
    authorization_endpoint: `${origin}/authorize`,
    token_endpoint: `${origin}/token`,
    registration_endpoint: `${origin}/register`,
  };
}

/** The first of these addresses that holds a JSON document, or the capture at which the search had to end. */
async function fetchFirstDocument(
  httpClient: HttpClient,
  context: RequestContext,
  purpose: 'resource-metadata' | 'server-metadata',
  urls: string[],
): Promise<DocumentSearch> {
  const headers = { 'MCP-Protocol-Version': context.path.protocol };
  const message = { body: '', label: labelSignInRequest(purpose), headers };
  let last: RawCapture | undefined;
  let refusedRedirect: RawCapture | undefined;
  for (const url of new Set(urls)) {
    const outgoing = buildHttpRequest('GET', url, 'application/json', message);
    const captures = await fetchPage(httpClient, { ...context, purpose }, outgoing);
    last = captures.at(-1);
    const document = last?.response?.status === 200 ? tryParseJson(last.response.body) : undefined;
    if (isObject(document)) return { document, last };
    // Some providers redirect every unknown address to their home page, and have the document at the next one.
    const isRedirectRefused = captures.length > 1 && last?.error?.code === 'outside-scope';
    if (purpose === 'server-metadata' && isRedirectRefused) refusedRedirect ??= last;
    // The next address would give a false picture, if this one was only out of reach.
    else if (last?.error || last?.disturbance) return { last };
  }
  return { last: refusedRedirect ?? last };
}

/** RFC 9728: where the challenge points, or else the well-known addresses. */
export function findResourceMetadata(
  httpClient: HttpClient,
  context: RequestContext,
  challenge: RawCapture | undefined,
): Promise<DocumentSearch> {
  const pointer = readChallengeParameter(challenge, 'resource_metadata');
  const urls = pointer ? [pointer] : listResourceMetadataUrls(new URL(context.path.url ?? ''));
  return fetchFirstDocument(httpClient, context, 'resource-metadata', urls);
}

export function findIssuerMetadata(
  httpClient: HttpClient,
  context: RequestContext,
  issuer: URL,
): Promise<DocumentSearch> {
  return fetchFirstDocument(httpClient, context, 'server-metadata', listServerMetadataUrls(issuer));
}

function chooseIssuer({ issuer }: Oauth, resourceMetadata: JsonObject | undefined, target: URL): URL {
  const named = listAt(resourceMetadata, 'authorization_servers').filter((server) => typeof server === 'string');
  if (issuer !== undefined && named.length && !named.map(trimSlash).includes(trimSlash(issuer))) {
    throw new SignInFailure(`The target names ${named.join(', ')} as its authorization server, not ${issuer}.`);
  }
  // Before 2025-06-18 there is no resource metadata, and the target's own origin is the issuer.
  const url = parseHttpUrl(issuer ?? named[0] ?? target.origin);
  if (!url) throw new SignInFailure('The target names an authorization server that is not an HTTP address.');
  return url;
}

/** Whether a token for this resource is meant for the target: it is the endpoint, or a part of its origin that contains it. */
export function coversTarget(resource: string, target: URL): boolean {
  const url = parseHttpUrl(resource);
  return url?.origin === target.origin && `${target.pathname}/`.startsWith(`${trimSlash(url.pathname)}/`);
}

/** RFC 8707. A token for some other resource would be handed to a target that it is not meant for. */
function chooseResource(oauth: Oauth, resourceMetadata: JsonObject | undefined, target: URL): string {
  const stated = textAt(resourceMetadata, 'resource');
  if (oauth.resource !== undefined) return oauth.resource;
  if (stated === undefined) return target.origin + trimSlash(target.pathname);
  if (coversTarget(stated, target)) return stated;
  throw new SignInFailure(
    `The target's metadata is for the resource ${stated}, which is not the path's URL. If that is meant, name it in oauth.resource.`,
  );
}

async function findServerMetadata(
  httpClient: HttpClient,
  context: RequestContext,
  oauth: Oauth,
  issuer: URL,
): Promise<Pick<Discovered, 'metadata' | 'usesDefaultEndpoints'>> {
  const { href } = issuer;
  const { document: metadata, last } = await findIssuerMetadata(httpClient, context, issuer);
  assertAnswered(last);
  if (metadata) {
    const stated = textAt(metadata, 'issuer') ?? '';
    if (trimSlash(stated) === trimSlash(href) || optsOut(oauth, 'issuer-match'))
      return { metadata, usesDefaultEndpoints: false };
    throw new SignInFailure(
      `The metadata at ${href} is for another issuer, "${stated}". ${describeOptOutToAdd('issuer-match')}`,
    );
  }
  if (context.path.protocol >= '2025-06-18' && !optsOut(oauth, 'server-metadata'))
    throw new SignInFailure(
      `No metadata was found for the issuer ${href}. If another server issues the tokens, name it in oauth.issuer. ${describeOptOutToAdd('server-metadata')}`,
    );
  return { metadata: buildDefaultEndpoints(issuer), usesDefaultEndpoints: true };
}

export async function discover(
  httpClient: HttpClient,
  context: RequestContext,
  oauth: Oauth,
  challenge: RawCapture | undefined,
): Promise<Discovered> {
  const target = new URL(context.path.url ?? '');
  const hasResourceMetadata =
    context.path.protocol >= '2025-06-18' || readChallengeParameter(challenge, 'resource_metadata') !== undefined;
  const found = hasResourceMetadata ? await findResourceMetadata(httpClient, context, challenge) : {};
  assertAnswered(found.last);
  const issuer = chooseIssuer(oauth, found.document, target);
  const resource = chooseResource(oauth, found.document, target);
  return {
    ...(await findServerMetadata(httpClient, context, oauth, issuer)),
    issuer: trimSlash(issuer.href),
    resource,
    scopeChoice: chooseScopes(oauth, challenge, found.document),
  };
}
