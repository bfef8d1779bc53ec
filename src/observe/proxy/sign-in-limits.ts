/** What a client may ask at an address of the sign-in. The server chooses the address, so the request has to fit it. */
import { coversTarget } from '../../client/sign-in/discovery.js';
import type { Path, RawCapture, Scope } from '../../formats/index.js';
import { at, isObject, tryParseJson } from '../../json/exact.js';
import { readOAuthParameters } from '../../protocol/oauth-requests.js';
import { SIGN_IN } from '../../protocol/operations.js';
import { parseHttpUrl } from '../../protocol/urls.js';
import { findPermission } from '../../scope/permissions.js';
import type { SignInAddress } from './sign-in-addresses.js';

const GRANTS = ['authorization_code', 'refresh_token', 'client_credentials'];

type Request = RawCapture['request'];

function findRegistrationFault({ body }: Request): string | undefined {
  const metadata = tryParseJson(body);
  const isMetadata = isObject(metadata) && (at(metadata, 'jsonrpc') ?? at(metadata, 'method')) === undefined;
  return isMetadata ? undefined : "the body is not a client's metadata";
}

function findTokenFault(request: Request): string | undefined {
  const [grant = '', ...further] = readOAuthParameters({ request }).getAll('grant_type');
  // A text can be a form and a JSON-RPC message at once.
  if (/^\s*[[{]/.test(request.body) || further.length) return 'the body is not a plain token request';
  return GRANTS.includes(grant) ? undefined : `the grant is none of ${GRANTS.join(', ')}`;
}

/** Any other kind of answer would hold a code or a token where the proxy does not look for one. */
function findAuthorizationFault(request: Request): string | undefined {
  const query = readOAuthParameters({ request });
  const isPlain =
    query.getAll('response_type').join() === 'code' && query.getAll('response_mode').every((mode) => mode === 'query');
  return isPlain ? undefined : 'it does not ask for a code in a redirect';
}

function findResourceFault(request: Request, path: Path, scope: Scope): string | undefined {
  const target = new URL(path.url ?? '');
  const other = readOAuthParameters({ request })
    .getAll('resource')
    .find((resource) => !coversTarget(resource, target));
  if (other === undefined || findPermission(scope, { method: SIGN_IN, subject: 'other-audience' })) return undefined;
  return `it asks for a token for ${other}, which is not the path's URL`;
}

/** Why the request may not go there, if it may not. The guard still has its own say. */
export function findSignInFault(
  { purpose, url }: SignInAddress,
  request: Request,
  path: Path,
  scope: Scope,
): string | undefined {
  const isEndpoint = scope.paths
    .map((each) => parseHttpUrl(each.url))
    .some((each) => each?.origin === url.origin && each.pathname === url.pathname);
  if (isEndpoint) return 'the address is an MCP endpoint';
  if (purpose === 'registration') return findRegistrationFault(request);
  if (purpose === 'token') return findTokenFault(request) ?? findResourceFault(request, path, scope);
  if (purpose === 'authorization') return findAuthorizationFault(request) ?? findResourceFault(request, path, scope);
  return undefined;
}
