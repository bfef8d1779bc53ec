/** One sign-in and the tokens that follow from it. They are never written anywhere. */
import type { RawCapture, SignInRecord } from '../../formats/index.js';
import { asText, textAt } from '../../json/exact.js';
import { splitScopes } from '../../protocol/headers.js';
import { describeOAuthReply, readAccessToken, readOAuthError, readOAuthReply } from '../../protocol/oauth-replies.js';
import type { RequestContext } from '../request-context.js';
import { type AuthorizationServer, suggestRemedy, type Wanted } from './authorization-server.js';
import type { Client } from './clients.js';
import { assertAnswered, declareOAuthSecret, toSignInContext } from './exchange.js';
import { FailureMemory } from './failure-memory.js';
import { type Secret, SignInFailure } from './method.js';
import { optsOut } from './opt-outs.js';
import { includesAll } from './scope-choice.js';

interface Tokens {
  access: Secret;
  refresh?: Secret;
  client: Client;
  /** How the sign-in that they stem from went. */
  record: SignInRecord;
  /** On the clock of performance.now(). */
  renewAt: number;
  expiresAt: number;
}

/** Providers have many words for a bearer token, such as "user". These are the types that need more than a header. */
const BOUND_TOKEN_TYPES = ['dpop', 'mac', 'pop'];

export class Grant {
  readonly wanted: Wanted;
  tokens?: Tokens;
  /** The refresh tokens that a refresh has replaced, oldest first. */
  readonly replaced: Secret[] = [];
  readonly #server: AuthorizationServer;
  readonly #scopesFrom: SignInRecord['scopesFrom'];
  readonly #failures = new FailureMemory();

  constructor(server: AuthorizationServer, wanted: Wanted, scopesFrom: SignInRecord['scopesFrom']) {
    this.#server = server;
    this.wanted = wanted;
    this.#scopesFrom = scopesFrom;
  }

  /** The next `getValid` asks for new tokens. */
  expire(): void {
    if (this.tokens) this.tokens.renewAt = 0;
  }

  /** The target has refused the token. */
  invalidate(): void {
    const { tokens } = this;
    // With no refresh to tell whether a restart took the client too, a person could be sent to an error page.
    if (tokens && !tokens.refresh && tokens.record.grant === 'authorization-code')
      this.#server.clients.forget(tokens.client);
    this.expire();
  }

  async getValid(context: RequestContext): Promise<Tokens> {
    if (this.tokens && performance.now() < this.tokens.renewAt) return this.tokens;
    return this.#failures.attempt(context, () => this.#renew(toSignInContext(context)));
  }

  /** Takes the new tokens if there are any. */
  async refresh(context: RequestContext, tokens: Tokens, refreshToken: Secret): Promise<RawCapture> {
    const parameters = { grant_type: 'refresh_token', refresh_token: refreshToken };
    const capture = await this.#server.requestToken(context, tokens.client, this.wanted, parameters);
    if (readAccessToken(capture) === undefined) return capture;
    const fresh = this.#readTokens(capture);
    this.tokens = { ...tokens, ...fresh, refresh: fresh.refresh ?? refreshToken };
    if (this.tokens.refresh !== refreshToken) this.replaced.push(refreshToken);
    return capture;
  }

  async #renew(context: RequestContext): Promise<Tokens> {
    const earlier = this.tokens;
    if (earlier?.refresh) {
      const capture = await this.refresh(context, earlier, earlier.refresh);
      assertAnswered(capture);
      if (this.tokens && this.tokens !== earlier) return this.tokens;
      // A restart of the server kills refresh tokens, and often the clients that registered themselves.
      if (readOAuthError(capture) !== 'invalid_grant') this.#server.clients.forget(earlier.client);
    }
    this.tokens = await this.#signIn(context, earlier);
    return this.tokens;
  }

  async #signIn(context: RequestContext, earlier: Tokens | undefined): Promise<Tokens> {
    const server = this.#server;
    const stepUp =
      this.#scopesFrom === 'step-up' ? `the server asks for the scopes "${this.wanted.scopes.join(' ')}"` : undefined;
    const client = await server.getClient(context, this.wanted);
    const parameters = await server.prepareGrant(
      context,
      client,
      this.wanted,
      earlier ? 'the token is no longer valid' : stepUp,
    );
    const capture = await server.requestToken(context, client, this.wanted, parameters);
    assertAnswered(capture);
    if (readAccessToken(capture) !== undefined)
      return { ...this.#readTokens(capture), client, record: this.#describe(client, capture) };

    const error = readOAuthError(capture);
    if (error === 'invalid_client' && client.source === 'dynamic' && client.id === earlier?.client.id) {
      server.clients.forget(client);
      return this.#signIn(context, undefined);
    }
    throw new SignInFailure(
      `The authorization server gave no token (${describeOAuthReply(capture)}).${suggestRemedy(error)}`,
    );
  }

  #readTokens(capture: RawCapture): Omit<Tokens, 'client' | 'record'> {
    const { secrets } = this.#server.account.services;
    const reply = readOAuthReply(capture);
    const type = textAt(reply, 'token_type') ?? 'bearer';
    if (BOUND_TOKEN_TYPES.includes(type.toLowerCase()))
      throw new SignInFailure(
        `The authorization server gave a token of the type "${type}", and MCP uses bearer tokens.`,
      );
    const refresh = textAt(reply, 'refresh_token');
    // Some providers give the lifetime as text, and some give 0 for a token that does not expire.
    const seconds = Number.parseFloat(asText(reply.expires_in ?? ''));
    const lifetimeMs = seconds > 0 ? seconds * 1000 : Infinity;
    const expiresAt = performance.now() + lifetimeMs;
    return {
      access: declareOAuthSecret(secrets, readAccessToken(capture) ?? ''),
      refresh: refresh ? declareOAuthSecret(secrets, refresh) : undefined,
      renewAt: expiresAt - Math.min(30_000, Math.max(lifetimeMs / 4, 1000)),
      expiresAt,
    };
  }

  #describe(client: Client, capture: RawCapture): SignInRecord {
    const { account, discovered } = this.#server;
    const { settings, services } = account;
    const { resource, scopes } = this.wanted;
    const stated = textAt(readOAuthReply(capture), 'scope');
    const granted = stated === undefined ? scopes : splitScopes(stated);
    return {
      identity: services.identity,
      grant: settings.grant,
      issuer: discovered.issuer,
      resource: optsOut(settings, 'resource-parameter') ? undefined : resource,
      client: client.source,
      clientId: client.id,
      clientAuthentication: client.authentication,
      scopes,
      scopesFrom: this.#scopesFrom,
      grantedScopes: includesAll(granted, scopes) && includesAll(scopes, granted) ? undefined : granted,
      usesDefaultEndpoints: discovered.usesDefaultEndpoints || undefined,
      optOut: settings.optOut?.length ? settings.optOut : undefined,
      evidence: capture.id,
    };
  }
}
