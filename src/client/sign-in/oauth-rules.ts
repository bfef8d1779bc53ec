/** The rules of the scope for an identity's `oauth`. */
import type { Identity, Oauth, Scope } from '../../formats/index.js';
import { formatOperation, REGISTER } from '../../protocol/operations.js';
import { isLoopback, parseHttpUrl } from '../../protocol/urls.js';
import {
  describeOperationToAdd,
  findPermission,
  isOrdinarySignIn,
  listPermittedOrigins,
} from '../../scope/permissions.js';
import { findIneffectiveKeys, invalid, type Mistakes, mistake } from '../../scope/rules/mistakes.js';
import type { Place } from '../../yaml/shape.js';
import { optsOut } from './opt-outs.js';

export function mayRegister(scope: Scope): boolean {
  return isOrdinarySignIn(REGISTER, scope) || findPermission(scope, REGISTER) !== undefined;
}

/** The draft wants HTTPS, a path, and nothing that a URL parser would change. Loopback is for trying it out. */
function isDocumentUrl(text: string): boolean {
  const url = parseHttpUrl(text);
  if (url?.href !== text || url.pathname === '/' || text.includes('#') || url.username || url.password) return false;
  return url.protocol === 'https:' || isLoopback(url);
}

function* givenClientRules(place: Place, settings: Oauth): Mistakes {
  const { grant, clientSecret, privateKey, clientAuthentication } = settings;
  const keys = ['registration', 'clientMetadataUrl', 'registrationToken'];
  yield* findIneffectiveKeys(place, settings, keys, 'beside "clientId"');
  if (grant === 'client-credentials' && !clientSecret && !privateKey) {
    const message = 'Client credentials need "clientSecret" or "privateKey".';
    yield mistake('missing-key', [...place, 'clientSecret'], message, 'Add one.');
  }
  if (clientSecret && clientAuthentication === 'none')
    yield* findIneffectiveKeys(place, settings, ['clientSecret'], 'with "clientAuthentication: none"');
}

function* ownClientRules(place: Place, settings: Oauth, scope: Scope): Mistakes {
  const { grant, clientSecret, privateKey, registration, clientMetadataUrl } = settings;
  if (clientSecret)
    yield mistake('missing-key', [...place, 'clientId'], 'A client secret needs "clientId".', 'Add it.');
  if (registration === 'dynamic')
    yield* findIneffectiveKeys(place, settings, ['clientMetadataUrl'], 'with "registration: dynamic"');
  if (registration === 'metadata-document')
    yield* findIneffectiveKeys(place, settings, ['registrationToken'], 'with "registration: metadata-document"');
  const urlPlace = [...place, 'clientMetadataUrl'];
  if (clientMetadataUrl !== undefined) {
    const remedy = 'Write it as https://consultant.example.com/evpack.json.';
    if (!isDocumentUrl(clientMetadataUrl)) yield invalid(urlPlace, 'This is not an HTTPS URL with a path.', remedy);
    if (grant === 'client-credentials' && !privateKey) {
      const message = 'A metadata document cannot hold a secret, so client credentials need "privateKey".';
      yield mistake('missing-key', [...place, 'privateKey'], message, 'Add it.');
    }
  } else if (registration === 'metadata-document') {
    const remedy = 'Give the address at which you will host it; "check" then writes the file.';
    yield mistake('missing-key', urlPlace, 'A metadata document needs "clientMetadataUrl".', remedy);
  } else if (!clientSecret && !mayRegister(scope)) {
    const message = 'Without "clientId" a client is registered, which on a production target needs a permission.';
    yield mistake('permission-missing', place, message, describeOperationToAdd(formatOperation(REGISTER)));
  }
}

function* issuerRules(place: Place, settings: Oauth, scope: Scope): Mistakes {
  const { issuer, clientSecret, registrationToken } = settings;
  const issuerPlace = [...place, 'issuer'];
  if (issuer === undefined) {
    const remedy = 'Add the URL of the authorization server.';
    if (clientSecret || registrationToken) {
      const message = `A ${clientSecret ? 'client secret' : 'registration token'} needs "issuer", or the target could choose who receives it.`;
      yield mistake('missing-key', issuerPlace, message, remedy);
    } else if (optsOut(settings, 'issuer-match')) {
      const message = 'The opt-out issuer-match needs "issuer", or any server could pass for it.';
      yield mistake('missing-key', issuerPlace, message, remedy);
    }
  } else if (!listPermittedOrigins(scope).has(parseHttpUrl(issuer)?.origin ?? '')) {
    const remedy = 'Write its full URL, and add its origin to authorization.endpoints.';
    yield mistake('endpoint-not-permitted', issuerPlace, 'The issuer is not a permitted endpoint.', remedy);
  }
}

export function* findOAuthMistakes(
  settings: Oauth,
  { place, identity, scope }: { place: Place; identity: Identity; scope: Scope },
): Mistakes {
  if (identity.bearer) yield invalid(place, 'An identity has either "bearer" or "oauth".', 'Remove one.');
  yield* settings.clientId === undefined ? ownClientRules(place, settings, scope) : givenClientRules(place, settings);
  yield* issuerRules(place, settings, scope);
  if (settings.privateKey)
    yield* findIneffectiveKeys(place, settings, ['clientSecret', 'clientAuthentication'], 'beside "privateKey"');
  else yield* findIneffectiveKeys(place, settings, ['keyId'], 'without "privateKey"');
}
