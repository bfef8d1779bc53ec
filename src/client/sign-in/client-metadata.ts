/** What evpack says of itself as an OAuth client: in a registration (RFC 7591), or in a client ID metadata document. */
import { TOOL_VERSION } from '../../common/assets.js';
import type { Oauth, SignInRecord } from '../../formats/index.js';
import type { JsonObject } from '../../json/exact.js';
import { isLoopback, parseHttpUrl } from '../../protocol/urls.js';

export type ClientAuthentication = SignInRecord['clientAuthentication'];

export const AUTHENTICATION_METHODS: Record<ClientAuthentication, string> = {
  none: 'none',
  post: 'client_secret_post',
  basic: 'client_secret_basic',
  'private-key': 'private_key_jwt',
};

/** A hosted document has to name its redirect URI beforehand, and many servers compare the port too. */
const DOCUMENT_PORT = 8765;

export const toRedirectUri = (port: number): string => `http://127.0.0.1:${port}/callback`;

/** Undefined if any port will do. */
export function getRedirectPort({ redirectPort, clientMetadataUrl }: Oauth): number | undefined {
  return redirectPort ?? (clientMetadataUrl === undefined ? undefined : DOCUMENT_PORT);
}

interface ClientDescription {
  engagement?: string;
  /** Absent for the client credentials grant. */
  redirectUri?: string;
  authentication: ClientAuthentication;
  refreshes: boolean;
  scopes?: string[];
  jwks?: JsonObject;
}

function describeGrant({ redirectUri, refreshes }: ClientDescription): JsonObject {
  if (redirectUri === undefined) return { grant_types: ['client_credentials'], response_types: [], redirect_uris: [] };
  const url = parseHttpUrl(redirectUri);
  return {
    application_type: url && !isLoopback(url) ? 'web' : 'native',
    grant_types: ['authorization_code', ...(refreshes ? ['refresh_token'] : [])],
    response_types: ['code'],
    redirect_uris: [redirectUri],
  };
}

export function buildClientMetadata(description: ClientDescription): JsonObject {
  const { engagement, authentication, scopes = [], jwks } = description;
  return {
    // The customer has to be able to tell whose client it is, and which to remove.
    client_name: engagement === undefined ? 'evpack' : `evpack (${engagement})`,
    software_version: TOOL_VERSION,
    ...describeGrant(description),
    token_endpoint_auth_method: AUTHENTICATION_METHODS[authentication],
    ...(scopes.length ? { scope: scopes.join(' ') } : {}),
    ...(jwks ? { jwks } : {}),
  };
}

/** The document is public, so it does not name the customer's engagement. */
export function buildMetadataDocument(settings: Oauth, jwks: JsonObject | undefined): JsonObject {
  const { clientMetadataUrl = '', grant, scopes } = settings;
  const redirectUri = grant === 'authorization-code' ? toRedirectUri(getRedirectPort(settings) ?? 0) : undefined;
  const authentication = jwks ? 'private-key' : 'none';
  const metadata = buildClientMetadata({ redirectUri, authentication, refreshes: true, scopes, jwks });
  return { client_id: clientMetadataUrl, ...metadata };
}
