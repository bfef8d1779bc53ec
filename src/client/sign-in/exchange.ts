/** One request to the authorization server. It passes the guard like any other, and is never redirected. */
import querystring from 'node:querystring';
import type { RawCapture } from '../../formats/index.js';
import { at, type JsonObject, textAt, tryParseJson, walkStrings } from '../../json/exact.js';
import { disturbanceVerdict } from '../../judge/disturbances.js';
import { isCredentialParameter } from '../../protocol/credential-names.js';
import { getHeader } from '../../protocol/headers.js';
import { readAccessToken } from '../../protocol/oauth-replies.js';
import { readBasicCredentials, readPresentedToken } from '../../protocol/oauth-requests.js';
import { isSafeForSecrets, parseHttpUrl } from '../../protocol/urls.js';
import { MIN_SECRET_LENGTH } from '../../redact/secret-span.js';
import type { Permit } from '../../wire/guard.js';
import { exchangeHttp } from '../../wire/http.js';
import type { Received, WaitLimits } from '../../wire/inbox.js';
import type { OutgoingHttp } from '../links/http-request.js';
import { type RequestContext, withRole } from '../request-context.js';
import { type Secret, type SecretStore, SignInFailure, type SignInServices } from './method.js';

const SECRET_MEMBERS = ['access_token', 'refresh_token', 'id_token', 'client_secret', 'registration_access_token'];

const LABELS = {
  'resource-metadata': 'fetch resource metadata',
  'server-metadata': 'fetch authorization server metadata',
  authorization: 'ask for authorization',
  registration: 'register a client',
  token: 'request a token',
  'client-deletion': 'delete the client',
};

/** What the record calls a request of the sign-in, be it ours or an observed client's. */
export function labelSignInRequest(purpose: keyof typeof LABELS, isRefresh = false): string {
  return purpose === 'token' && isRefresh ? 'refresh a token' : LABELS[purpose];
}

export function declareOAuthSecret(secrets: SecretStore, value: string): Secret {
  return secrets.declare(value, 'oauth-token');
}

/** Declares what an address that a sign-in ends on may carry, in its query or its fragment. */
export function declareAddressSecrets(secrets: SecretStore, address: string): void {
  for (const part of address.split(/[?#]/).slice(1)) {
    for (const [name, value] of new URLSearchParams(part)) {
      if (name === 'code' || SECRET_MEMBERS.includes(name)) declareOAuthSecret(secrets, value);
      // A short code cannot be searched for alone, and "code" is too common a name to mark it.
      if (name === 'code' && value.length < MIN_SECRET_LENGTH) declareOAuthSecret(secrets, `code=${value}`);
    }
  }
}

/** Some providers answer with a form, and some clients ask in JSON. */
function declareNamedSecrets(secrets: SecretStore, body: string, isSecret: (name: string) => boolean): void {
  const json = tryParseJson(body);
  const members = json === undefined ? [...new URLSearchParams(body)] : [];
  for (const [text, keys] of walkStrings(json)) members.push([keys.at(-1) ?? '', text]);
  for (const [name, value] of members) if (isSecret(name)) declareOAuthSecret(secrets, value);
}

/** For a request that evpack did not make, and whose secrets it has therefore not seen before. */
export function declareSentSecrets(secrets: SecretStore, request: RawCapture['request']): void {
  declareNamedSecrets(secrets, request.body, isCredentialParameter);
  declareAddressSecrets(secrets, `?${request.body}`); // For a short code, which needs its name to be found.
  declareOAuthSecret(secrets, readPresentedToken({ request }) ?? '');
  const { secret = '' } = readBasicCredentials({ request }) ?? {};
  // It should be encoded as in a form, and not every client does that.
  for (const spelling of [secret, querystring.unescape(secret)]) declareOAuthSecret(secrets, spelling);
}

function declareReceivedSecrets(secrets: SecretStore, { response }: Received): void {
  declareNamedSecrets(secrets, response?.body ?? '', (name) => SECRET_MEMBERS.includes(name));
  declareAddressSecrets(secrets, getHeader(response?.headers, 'location') ?? '');
}

/** Undefined unless the token is a JWT that names its audience. */
function isForRequestedResource(requestBody: string, received: Received): boolean | undefined {
  const claims = readAccessToken(received)?.split('.')[1] ?? '';
  const audience = [at(tryParseJson(Buffer.from(claims, 'base64url').toString()), 'aud') ?? []].flat();
  const resource = new URLSearchParams(requestBody).get('resource');
  return audience.length ? audience.every((each) => each === resource) : undefined;
}

/** The redactor has to know the secrets in the reply before the capture is written. */
export async function exchangeWithSecrets(
  secrets: SecretStore,
  permit: Permit,
  waitLimits: WaitLimits,
  ca: string | undefined,
): Promise<Received> {
  const received = await exchangeHttp(permit, waitLimits, ca);
  declareReceivedSecrets(secrets, received);
  return { ...received, isForRequestedResource: isForRequestedResource(permit.body, received) };
}

/** The context of a sign-in that prepares a case's request, and is not that request. */
export function toSignInContext(context: RequestContext): RequestContext {
  return { ...withRole(context, 'sign-in'), step: undefined, scriptStep: undefined };
}

export function assertAnswered(capture: RawCapture | undefined): void {
  if (capture?.disturbance) throw new SignInFailure(disturbanceVerdict(capture.disturbance, capture).reason);
  if (capture?.error) throw new SignInFailure(capture.error.message);
}

/** `name` is that of the endpoint in the server's metadata, without "_endpoint". */
export function requireEndpoint(metadata: object, name: 'authorization' | 'token' | 'registration'): URL {
  const url = parseHttpUrl(textAt(metadata, `${name}_endpoint`));
  if (isSafeForSecrets(url)) return url;
  throw new SignInFailure(`The authorization server names no ${name} endpoint that is served over HTTPS.`);
}

/** Where a registered client can be deleted. The server chooses it, and must not aim a DELETE at another permitted host. */
export function readManagementUrl(registrationReply: JsonObject, registrationEndpoint: URL): URL | undefined {
  const url = parseHttpUrl(textAt(registrationReply, 'registration_client_uri'));
  return url?.origin === registrationEndpoint.origin ? url : undefined;
}

/** `build` is called for every try, since a client assertion can be used only once. */
export async function sendToAuthorizationServer(
  services: SignInServices,
  caller: RequestContext,
  purpose: RawCapture['purpose'],
  build: () => OutgoingHttp | Promise<OutgoingHttp>,
): Promise<RawCapture> {
  const { sender, ca } = services.httpClient();
  const context = { ...withRole(caller, caller.role), purpose };
  const captures = await sender.recovery.sendUntilTakenUp(context, async () => [
    await sender.send(context, await build(), (permit) =>
      exchangeWithSecrets(services.secrets, permit, context.waitLimits, ca),
    ),
  ]);
  return captures[0] as RawCapture;
}
