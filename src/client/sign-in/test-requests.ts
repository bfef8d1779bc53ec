/** Sends the steps of the checks that test the sign-in. What leads up to a step is an ordinary sign-in. */

import type { SignInRequest } from '../../judge/script.js';
import { readAccessToken } from '../../protocol/oauth-replies.js';
import { pause } from '../../wire/inbox.js';
import { buildHttpRequest } from '../links/http-request.js';
import { type RequestContext, withRole } from '../request-context.js';
import type { AuthorizationServer } from './authorization-server.js';
import type { Client } from './clients.js';
import { coversTarget } from './discovery.js';
import { declareOAuthSecret, labelSignInRequest, sendToAuthorizationServer, toSignInContext } from './exchange.js';
import type { Grant } from './grant.js';
import { createInvalidToken } from './invalid-token.js';
import { type Secret, SignInFailure } from './method.js';

type RequestOf<Kind> = Extract<SignInRequest, { send: Kind }>;

export class TestRequests {
  otherAudienceToken?: Secret;
  readonly #server: AuthorizationServer;
  /** The grant that the identity signs in with, as opposed to one that a test obtains. */
  readonly #grant: Grant;
  #justRegistered?: Client;

  constructor(server: AuthorizationServer, grant: Grant) {
    this.#server = server;
    this.#grant = grant;
  }

  async send(context: RequestContext, request: SignInRequest): Promise<void> {
    if (request.send === 'token-for') return this.#requestOtherAudience(context, request);
    if (this.#server.account.settings.grant !== 'authorization-code')
      throw new SignInFailure('The case needs an identity with the grant authorization-code.');
    if (request.send === 'refresh') return this.#refresh(context, request);
    if (request.send === 'wrong-verifier') return this.#sendWrongVerifier(context);
    if (request.send === 'authorization') return this.#askForAuthorization(context, request);
    const { client } = await this.#server.clients.register(context, this.#grant.wanted.scopes, request.redirectUri);
    this.#justRegistered = client;
  }

  async #requestOtherAudience(context: RequestContext, { resource }: RequestOf<'token-for'>): Promise<void> {
    const server = this.#server;
    if (resource === this.#grant.wanted.resource || coversTarget(resource, new URL(context.path.url ?? '')))
      throw new SignInFailure(`${resource} stands for the target itself. Name another resource in input.resource.`);
    const wanted = { ...this.#grant.wanted, resource };
    const signIn = toSignInContext(context);
    const client = await server.getClient(signIn, wanted);
    const parameters = await server.prepareGrant(
      signIn,
      client,
      wanted,
      `${context.case} needs a token for ${resource}`,
    );
    const token = readAccessToken(await server.requestToken(context, client, wanted, parameters));
    this.otherAudienceToken =
      token === undefined ? undefined : declareOAuthSecret(server.account.services.secrets, token);
  }

  async #refresh(context: RequestContext, { token, waitMs = 0 }: RequestOf<'refresh'>): Promise<void> {
    const grant = this.#grant;
    const existing = token === 'live' ? undefined : grant.tokens;
    const tokens = existing ?? (await grant.getValid(context));
    if (!tokens.refresh) {
      throw new SignInFailure(
        'No refresh token was issued, so there is none to test. Some servers give one only if oauth.scopes has offline_access.',
      );
    }
    if (token === 'live') {
      if (readAccessToken(await grant.refresh(context, tokens, tokens.refresh)) === undefined) grant.expire();
      return;
    }
    await pause(withRole(context, context.role, waitMs).waitLimits, waitMs);
    const parameters = {
      grant_type: 'refresh_token',
      refresh_token: token === 'replaced' ? (grant.replaced.at(-2) ?? '') : createInvalidToken(),
    };
    await this.#server.requestToken(context, tokens.client, grant.wanted, parameters);
    // A good server takes a replayed token for a theft, and ends the whole grant.
    if (token === 'replaced') grant.expire();
  }

  /** The ordinary sign-in comes first, and shows that the same request works with the right verifier. */
  async #sendWrongVerifier(context: RequestContext): Promise<void> {
    const server = this.#server;
    const { wanted } = this.#grant;
    const { client } = await this.#grant.getValid(context);
    const reason = `${context.case} needs a code of its own`;
    const parameters = await server.prepareGrant(toSignInContext(context), client, wanted, reason);
    await server.requestToken(context, client, wanted, { ...parameters, code_verifier: server.createVerifier() });
  }

  async #askForAuthorization(
    context: RequestContext,
    { redirectUri, client }: RequestOf<'authorization'>,
  ): Promise<void> {
    const server = this.#server;
    const { wanted } = this.#grant;
    const named = client === 'just-registered' ? this.#justRegistered : client;
    const { id } = named ?? (await server.getClient(toSignInContext(context), wanted));
    const uri = redirectUri ?? (await server.getRedirectUri());
    const url = await server.buildAuthorizationUrl(id, wanted, uri, server.createVerifier());
    const message = { body: '', label: labelSignInRequest('authorization') };
    await sendToAuthorizationServer(server.account.services, context, 'authorization', () =>
      buildHttpRequest('GET', url.href, 'text/html, */*', message),
    );
  }
}
