/** The requests that an identity makes of its authorization server, and the one that it sends a person to make. */
import * as oauth from 'oauth4webapi';
import { getErrorMessage } from '../../common/errors.js';
import type { RawCapture } from '../../formats/index.js';
import { listAt, textAt, toPlainJson } from '../../json/exact.js';
import { describeEndpointToAdd } from '../../scope/permissions.js';
import { describeAbandonedWait } from '../../wire/inbox.js';
import { buildHttpRequest } from '../links/http-request.js';
import { type RequestContext, withRole } from '../request-context.js';
import { getRedirectPort, toRedirectUri } from './client-metadata.js';
import { type Account, type Client, Clients } from './clients.js';
import type { Discovered } from './discovery.js';
import {
  declareAddressSecrets,
  declareOAuthSecret,
  labelSignInRequest,
  requireEndpoint,
  sendToAuthorizationServer,
} from './exchange.js';
import { type Secret, SignInFailure } from './method.js';
import { describeOptOutToAdd, optsOut } from './opt-outs.js';
import { awaitRedirect, findFreePort } from './redirect.js';

const BROWSER_WAIT_MS = 5 * 60_000;

/** What a token is asked for. */
export interface Wanted {
  resource: string;
  scopes: string[];
}

type OAuthParameters = Record<string, string>;

export class AuthorizationServer {
  readonly account: Account;
  readonly discovered: Discovered;
  readonly clients: Clients;
  #port?: number;

  constructor(account: Account, discovered: Discovered) {
    this.account = account;
    this.discovered = discovered;
    this.clients = new Clients(account, discovered);
  }

  /** Fails before anything is registered, if a sign-in could not be finished anyway. */
  async getClient(context: RequestContext, { scopes }: Wanted): Promise<Client> {
    const isPerson = this.account.settings.grant === 'authorization-code';
    if (isPerson) this.#assertOffersPkce(context);
    for (const name of isPerson ? (['authorization', 'token'] as const) : (['token'] as const)) {
      const { origin } = requireEndpoint(this.discovered.metadata, name);
      if (this.account.services.httpClient().sender.guard.permitsOrigin(origin)) continue;
      throw new SignInFailure(
        `The ${name} endpoint is at ${origin}, which is not a permitted endpoint. ${describeEndpointToAdd(origin)}`,
      );
    }
    return this.clients.get(context, scopes, isPerson ? await this.getRedirectUri() : undefined);
  }

  async getRedirectUri(): Promise<string> {
    return toRedirectUri(await this.#getPort());
  }

  createVerifier(): Secret {
    return declareOAuthSecret(this.account.services.secrets, oauth.generateRandomCodeVerifier());
  }

  async buildAuthorizationUrl(clientId: string, wanted: Wanted, redirectUri: string, verifier: Secret): Promise<URL> {
    const url = requireEndpoint(this.discovered.metadata, 'authorization');
    const query = {
      response_type: 'code',
      client_id: clientId,
      code_challenge_method: 'S256',
      code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
      ...this.#toResourceParameter(wanted),
      ...toScopeParameter(wanted),
      // OpenID Connect gives a refresh token only after consent.
      ...(wanted.scopes.includes('offline_access') ? { prompt: 'consent' } : {}),
      redirect_uri: redirectUri,
      state: oauth.generateRandomState(),
    };
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
    return url;
  }

  /** The parameters of a token request under the identity's grant. For a person, that takes a sign-in in the browser. */
  async prepareGrant(
    context: RequestContext,
    client: Client,
    wanted: Wanted,
    reason?: string,
  ): Promise<OAuthParameters> {
    if (this.account.settings.grant === 'client-credentials')
      return { grant_type: 'client_credentials', ...toScopeParameter(wanted) };
    const verifier = this.createVerifier();
    const redirectUri = await this.getRedirectUri();
    const url = await this.buildAuthorizationUrl(client.id, wanted, redirectUri, verifier);
    const state = url.searchParams.get('state') ?? '';
    const code = this.#readCode(await this.#sendToBrowser(context, url, state, reason), client, state);
    return { grant_type: 'authorization_code', code, redirect_uri: redirectUri, code_verifier: verifier };
  }

  /** Whatever the server answers is in the capture. */
  requestToken(
    context: RequestContext,
    client: Client,
    wanted: Wanted,
    parameters: OAuthParameters,
  ): Promise<RawCapture> {
    const { services } = this.account;
    const endpoint = requireEndpoint(this.discovered.metadata, 'token');
    const label = labelSignInRequest('token', parameters.grant_type === 'refresh_token');
    return sendToAuthorizationServer(services, context, 'token', async () => {
      const form = new URLSearchParams({ ...parameters, ...this.#toResourceParameter(wanted) });
      const headers = new Headers({ 'Content-Type': 'application/x-www-form-urlencoded' });
      await this.#toClientAuth(client)(this.#server, { client_id: client.id }, form, headers);
      declareOAuthSecret(services.secrets, form.get('client_assertion') ?? '');
      const message = { body: String(form), label, headers: Object.fromEntries(headers) };
      return buildHttpRequest('POST', endpoint.href, 'application/json', message);
    });
  }

  /** With the `issuer-match` opt-out, the metadata's word for the issuer is not to be trusted with an assertion. */
  get #server(): oauth.AuthorizationServer {
    const { metadata, issuer } = this.discovered;
    const stated = optsOut(this.account.settings, 'issuer-match') ? undefined : textAt(metadata, 'issuer');
    return { ...(toPlainJson(metadata) as object), issuer: stated ?? issuer };
  }

  async #getPort(): Promise<number> {
    this.#port ??= await findFreePort(getRedirectPort(this.account.settings) ?? 0);
    return this.#port;
  }

  #toResourceParameter({ resource }: Wanted): OAuthParameters {
    return optsOut(this.account.settings, 'resource-parameter') ? {} : { resource };
  }

  #assertOffersPkce({ path }: RequestContext): void {
    const { metadata, usesDefaultEndpoints } = this.discovered;
    const methods = listAt(metadata, 'code_challenge_methods_supported');
    const isImplied = methods.length === 0 && (path.protocol < '2025-11-25' || usesDefaultEndpoints);
    if (methods.includes('S256') || isImplied || optsOut(this.account.settings, 'pkce-advertised')) return;
    throw new SignInFailure(
      `The authorization server does not offer PKCE with S256. ${describeOptOutToAdd('pkce-advertised')}`,
    );
  }

  /** What passes between the browser and the server is not seen, so the capture holds the two addresses alone. */
  async #sendToBrowser(context: RequestContext, url: URL, state: string, reason: string | undefined): Promise<URL> {
    const { services } = this.account;
    const { sender } = services.httpClient();
    const port = await this.#getPort();
    const { waitLimits } = withRole(context, 'sign-in', BROWSER_WAIT_MS);
    if (sender.checkForStop() || waitLimits.signal?.aborted) throw new SignInFailure('Testing was stopped.');
    const request = { method: 'GET', url: url.href, body: '' };
    let failure: unknown = new SignInFailure('Nobody completed the sign-in in the browser.');
    let returned: URL | undefined;
    await sender.record({ ...context, purpose: 'browser' }, 'sign in through a browser', request, async () => {
      try {
        returned = await awaitRedirect({ port, state }, waitLimits, (waiting) =>
          services.openBrowser({ ...waiting, identity: services.identity, url: url.href, reason }),
        );
      } catch (error) {
        failure = error;
        return { sent: false, error: { code: 'interrupted', message: getErrorMessage(error) } };
      }
      if (!returned) return { sent: true, error: describeAbandonedWait(waitLimits) };
      declareAddressSecrets(services.secrets, returned.href);
      return { sent: true, response: { body: returned.href } };
    });
    if (returned) return returned;
    throw failure;
  }

  /** The issuer is checked first (RFC 9207), since an error from another is not to be shown. */
  #readCode(returned: URL, client: Client, state: string): string {
    const parameters = new URLSearchParams(returned.search);
    const server = this.#server;
    if (optsOut(this.account.settings, 'issuer-match')) parameters.set('iss', server.issuer);
    try {
      oauth.validateAuthResponse(server, { client_id: client.id }, parameters, state);
    } catch (error) {
      if (!(error instanceof oauth.AuthorizationResponseError))
        throw new SignInFailure(`The authorization server's answer cannot be used: ${getErrorMessage(error)}.`);
      const detail = [error.error, error.error_description].filter(Boolean).join(': ').replace(/\.$/, '');
      throw new SignInFailure(`The authorization server refused (${detail}).${suggestRemedy(error.error)}`);
    }
    const code = parameters.get('code');
    if (code) return code;
    throw new SignInFailure('The browser came back without a code.');
  }

  #toClientAuth({ authentication, secret }: Client): oauth.ClientAuth {
    const { key } = this.account;
    if (authentication === 'private-key' && key) return oauth.PrivateKeyJwt(key);
    if (authentication === 'none' || secret === undefined) return oauth.None();
    return authentication === 'basic' ? toBasicAuth(secret) : oauth.ClientSecretPost(secret);
  }
}

/** The library also escapes "-", "_" and ".", which fails at the many servers that do not decode (RFC 6749, 2.3.1). */
function toBasicAuth(secret: Secret): oauth.ClientAuth {
  return (_server, { client_id: id }, _form, headers) =>
    headers.set('Authorization', `Basic ${btoa(`${encodeURIComponent(id)}:${encodeURIComponent(secret)}`)}`);
}

function toScopeParameter({ scopes }: Wanted): OAuthParameters {
  return scopes.length ? { scope: scopes.join(' ') } : {};
}

/** For an OAuth error code. It begins with a space unless it is empty. */
export function suggestRemedy(error: string | undefined): string {
  if (error === 'invalid_scope') return ' List the scopes that it allows in oauth.scopes.';
  return error === 'invalid_target'
    ? ` It does not take this resource. ${describeOptOutToAdd('resource-parameter')}`
    : '';
}
