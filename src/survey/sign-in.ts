/** Reads how a server signs in, from its challenge and its metadata. The guard refuses any host that is not permitted. */
import type { HttpClient } from '../client/links/http-request.js';
import { type RequestContext, withRole } from '../client/request-context.js';
import { findIssuerMetadata, findResourceMetadata, trimSlash } from '../client/sign-in/discovery.js';
import type { RawCapture, SurveyedSignIn } from '../formats/index.js';
import { at, type Json, listAt, textAt } from '../json/exact.js';
import { getHeader, readChallengeParameter, splitScopes } from '../protocol/headers.js';
import { parseHttpUrl } from '../protocol/urls.js';

/** RFC 8414 gives these for metadata that lists none. */
const DEFAULT_GRANTS = ['authorization_code', 'implicit'];

const listTexts = (value: Json | undefined, key: string): string[] =>
  listAt(value, key).filter((item) => typeof item === 'string');

function readIssuerMetadata(metadata: Json): Pick<SurveyedSignIn, 'registration' | 'grants'> {
  const registration = [
    ...(textAt(metadata, 'registration_endpoint') === undefined ? [] : ['dynamic']),
    ...(at(metadata, 'client_id_metadata_document_supported') === true ? ['metadata-document'] : []),
  ];
  const grants = listTexts(metadata, 'grant_types_supported');
  return {
    registration: registration.length ? registration : ['pre-registered'],
    grants: grants.length ? grants : DEFAULT_GRANTS,
  };
}

function readChallengeKind(challenge: RawCapture | undefined): SurveyedSignIn['kind'] {
  if (!challenge) return 'none';
  if (readChallengeParameter(challenge, 'resource_metadata') !== undefined) return 'oauth';
  return /(^|,)\s*bearer\b/i.test(getHeader(challenge.response?.headers, 'www-authenticate') ?? '')
    ? 'bearer'
    : 'other';
}

function describeUnread(what: string, last: RawCapture | undefined): string {
  const { error, request, response } = last ?? {};
  const origin = parseHttpUrl(request?.url)?.origin;
  if (error?.code === 'outside-scope' && origin)
    return `${what} is at ${origin}, which the scope does not permit, so it was not fetched.`;
  return `${what} could not be read. ${error?.message ?? `The last address gave HTTP ${response?.status} and no document.`}`;
}

/** `namedIssuer` is the one that the scope's identity names, if any. */
export async function findSignIn(
  httpClient: HttpClient,
  caller: RequestContext,
  challenge: RawCapture | undefined,
  namedIssuer: string | undefined,
): Promise<{ signIn: SurveyedSignIn; notes: string[] }> {
  const context: RequestContext = { ...caller, identity: undefined, captures: [] };
  const required = challenge !== undefined;
  const resource = await findResourceMetadata(httpClient, withRole(context, 'sign-in'), challenge);
  const issuers = listTexts(resource.document, 'authorization_servers');
  const named = issuers.find((each) => trimSlash(each) === trimSlash(namedIssuer ?? '')) ?? issuers[0];
  const isDeclared = named !== undefined || readChallengeKind(challenge) === 'oauth';
  // Before 2025-06-18 there is no resource metadata, and the target's own origin is the issuer.
  const mayBeOwnIssuer = required && !resource.last?.error;
  const issuer = parseHttpUrl(named ?? (mayBeOwnIssuer ? new URL(context.path.url ?? '').origin : undefined));
  const server = issuer && (await findIssuerMetadata(httpClient, withRole(context, 'sign-in'), issuer));
  const metadata = server?.document;
  const resourceNotes = resource.document ? [] : [describeUnread("The server's OAuth metadata", resource.last)];
  if (!isDeclared && !metadata) {
    const isOutOfReach = resource.last?.error !== undefined || resource.last?.disturbance !== undefined;
    return { signIn: { kind: readChallengeKind(challenge), required }, notes: isOutOfReach ? resourceNotes : [] };
  }

  const addresses = [
    ...context.captures.map(({ request }) => request.url),
    ...['authorization', 'token', 'registration'].map((name) => textAt(metadata, `${name}_endpoint`)),
  ];
  const scopes = [
    ...splitScopes(readChallengeParameter(challenge, 'scope')),
    ...listTexts(resource.document, 'scopes_supported'),
  ];
  const signIn: SurveyedSignIn = {
    kind: 'oauth',
    required,
    issuer: named ?? (metadata && issuer?.origin),
    ...(metadata && readIssuerMetadata(metadata)),
    scopes: [...new Set(scopes)],
    origins: [...new Set(addresses.flatMap((address) => parseHttpUrl(address)?.origin ?? []))],
  };
  if (metadata) return { signIn, notes: [] };
  if (!resource.document) return { signIn, notes: resourceNotes };
  const note = issuer
    ? describeUnread("The authorization server's metadata", server?.last)
    : 'The server names no authorization server with an HTTP address.';
  return { signIn, notes: [note] };
}
