/** The OAuth clients of one identity at one authorization server: chosen, registered, and in the end deleted. */
import type { Oauth, RawCapture, RegisteredClient, SignInRecord } from '../../formats/index.js';
import { at, type JsonObject, listAt, stringifyJson, textAt } from '../../json/exact.js';
import { splitScopes } from '../../protocol/headers.js';
import { describeOAuthReply, isSuccess, mayHaveRegistered, readOAuthReply } from '../../protocol/oauth-replies.js';
import { buildHttpRequest } from '../links/http-request.js';
import { type RequestContext, toShutdownContext } from '../request-context.js';
import type { ClientKey } from './client-key.js';
import { AUTHENTICATION_METHODS, buildClientMetadata, type ClientAuthentication } from './client-metadata.js';
import type { Discovered } from './discovery.js';
import {
  assertAnswered,
  declareOAuthSecret,
  labelSignInRequest,
  readManagementUrl,
  requireEndpoint,
  sendToAuthorizationServer,
} from './exchange.js';
import { type Secret, SignInFailure, type SignInServices } from './method.js';
import { includesAll } from './scope-choice.js';

/** An identity's settings, with the secrets that they point to. */
export interface Account {
  settings: Oauth;
  services: SignInServices;
  clientSecret?: Secret;
  registrationToken?: Secret;
  key?: ClientKey;
}

export interface Client {
  id: string;
  source: SignInRecord['client'];
  authentication: ClientAuthentication;
  secret?: Secret;
  /** Those that it was registered for, if the server limits it to some. */
  scopes?: string[];
}

/** What it takes to delete a client (RFC 7592). */
interface Deletion {
  record: RegisteredClient;
  url: string;
  token: Secret;
  context: RequestContext;
}

const DELETION_TIMEOUT_MS = 5000;
/** Each may have left a client that nobody can name. */
const MAX_UNANSWERED_REGISTRATIONS = 3;

const toBearerHeader = (token: Secret | undefined): Record<string, string> =>
  token === undefined ? {} : { Authorization: `Bearer ${token}` };

export class Clients {
  readonly #account: Account;
  readonly #discovered: Discovered;
  readonly #deletions: Deletion[] = [];
  #usable: Client[] = [];
  #unansweredRegistrations = 0;

  constructor(account: Account, discovered: Discovered) {
    this.#account = account;
    this.#discovered = discovered;
  }

  /** In the specification's order: the client that the scope names, a metadata document, and then registration. */
  async get(context: RequestContext, scopes: string[], redirectUri: string | undefined): Promise<Client> {
    const known =
      this.#findGiven() ??
      this.#findDocument() ??
      this.#usable.find((client) => includesAll(client.scopes ?? scopes, scopes));
    if (known) return known;
    const { capture, client } = await this.register(context, scopes, redirectUri);
    assertAnswered(capture);
    if (!client) {
      throw new SignInFailure(
        `The authorization server registered no client (${describeOAuthReply(capture)}). Ask the customer for one, and name it in oauth.clientId; or for a token to register with, for oauth.registrationToken.`,
      );
    }
    // A server that registers fewer scopes than were asked for would do so again.
    this.#usable.push({ ...client, scopes: client.scopes && [...client.scopes, ...scopes] });
    return client;
  }

  /** The server may no longer know it, so the next sign-in registers another. */
  forget(client: Client): void {
    this.#usable = this.#usable.filter(({ id }) => id !== client.id);
  }

  async register(
    context: RequestContext,
    scopes: string[],
    redirectUri: string | undefined,
  ): Promise<{ capture: RawCapture; client?: Client }> {
    const { services, registrationToken, key } = this.#account;
    const endpoint = this.#requireRegistrationEndpoint();
    if (this.#unansweredRegistrations >= MAX_UNANSWERED_REGISTRATIONS) {
      throw new SignInFailure(
        `${MAX_UNANSWERED_REGISTRATIONS} registrations at ${endpoint.origin} got no usable answer. Each may have left a client there, so no more are sent.`,
      );
    }
    const authentication = this.#chooseAuthenticationToRegister();
    const metadata = buildClientMetadata({
      engagement: services.engagement,
      redirectUri,
      authentication,
      refreshes: this.#offers('grant_types_supported', ['refresh_token']),
      // A server may refuse to register the scopes of a resource, which are not among its own.
      scopes: this.#offers('scopes_supported', scopes) ? scopes : [],
      jwks: key?.jwks,
    });
    const message = {
      body: stringifyJson(metadata),
      label: labelSignInRequest('registration'),
      headers: toBearerHeader(registrationToken),
    };
    const capture = await sendToAuthorizationServer(services, context, 'registration', () =>
      buildHttpRequest('POST', endpoint.href, 'application/json', message),
    );
    const reply = isSuccess(capture) ? readOAuthReply(capture) : {};
    const client = this.#toClient(reply, authentication);
    const mayExist = mayHaveRegistered(capture);
    if (mayExist) this.#noteRegistration(context, capture, reply, endpoint);
    if (mayExist && !client) this.#unansweredRegistrations++;
    return { capture, client };
  }

  /** Like closing a session, this goes on after testing is stopped. */
  async deleteAll(): Promise<void> {
    const { services } = this.#account;
    for (const { record, url, token, context } of this.#deletions.splice(0)) {
      const closing = {
        ...toShutdownContext(context, 'closing'),
        limits: { ...context.limits, timeoutMs: DELETION_TIMEOUT_MS },
        step: undefined,
        scriptStep: undefined,
        captures: [],
      };
      const message = { body: '', label: labelSignInRequest('client-deletion'), headers: toBearerHeader(token) };
      const capture = await sendToAuthorizationServer(services, closing, 'client-deletion', () =>
        buildHttpRequest('DELETE', url, 'application/json', message),
      );
      if (isSuccess(capture)) services.noteClient({ ...record, deleted: true });
    }
  }

  /** Metadata that has no such list rules nothing out. */
  #offers(list: string, values: string[]): boolean {
    const offered = listAt(this.#discovered.metadata, list);
    return offered.length === 0 || values.every((value) => offered.includes(value));
  }

  #findOffered(candidates: [ClientAuthentication, ...ClientAuthentication[]]): ClientAuthentication {
    const isOffered = (each: ClientAuthentication): boolean =>
      this.#offers('token_endpoint_auth_methods_supported', [AUTHENTICATION_METHODS[each]]);
    return this.#account.settings.clientAuthentication ?? candidates.find(isOffered) ?? candidates[0];
  }

  #chooseAuthenticationToRegister(): ClientAuthentication {
    if (this.#account.key) return 'private-key';
    const isPerson = this.#account.settings.grant === 'authorization-code';
    return this.#findOffered(isPerson ? ['none', 'post', 'basic'] : ['basic', 'post']);
  }

  #findGiven(): Client | undefined {
    const { settings, clientSecret: secret, key } = this.#account;
    if (settings.clientId === undefined) return undefined;
    const client = { id: settings.clientId, source: 'given', secret } as const;
    if (key) return { ...client, authentication: 'private-key' };
    return { ...client, authentication: secret === undefined ? 'none' : this.#findOffered(['basic', 'post']) };
  }

  get #takesDocuments(): boolean {
    return at(this.#discovered.metadata, 'client_id_metadata_document_supported') === true;
  }

  #findDocument(): Client | undefined {
    const { settings, key } = this.#account;
    const { clientMetadataUrl: id, registration } = settings;
    if (registration === 'metadata-document' && !this.#takesDocuments)
      throw new SignInFailure('The authorization server does not say that it takes client ID metadata documents.');
    if (id === undefined || !this.#takesDocuments) return undefined;
    return { id, source: 'metadata-document', authentication: key ? 'private-key' : 'none' };
  }

  #requireRegistrationEndpoint(): URL {
    const { metadata } = this.#discovered;
    if (at(metadata, 'registration_endpoint') !== undefined) return requireEndpoint(metadata, 'registration');
    const remedy = this.#takesDocuments
      ? 'It takes a metadata document: say in oauth.clientMetadataUrl where you will host one, and "check" writes it.'
      : 'Ask the customer for a client, and name it in oauth.clientId.';
    throw new SignInFailure(`The authorization server lets no client register itself. ${remedy}`);
  }

  /** The server has the last word on what was registered. */
  #toClient(reply: JsonObject, asked: ClientAuthentication): Client | undefined {
    const id = textAt(reply, 'client_id');
    if (!id) return undefined;
    const text = textAt(reply, 'client_secret');
    const secret = text ? declareOAuthSecret(this.#account.services.secrets, text) : undefined;
    const kinds = Object.keys(AUTHENTICATION_METHODS) as ClientAuthentication[];
    const stated = kinds.find((each) => AUTHENTICATION_METHODS[each] === reply.token_endpoint_auth_method);
    const implied = asked === 'none' && secret !== undefined ? this.#findOffered(['basic', 'post']) : asked;
    const scopes = splitScopes(textAt(reply, 'scope'));
    return {
      id,
      source: 'dynamic',
      authentication: stated ?? implied,
      secret,
      scopes: scopes.length ? scopes : undefined,
    };
  }

  #noteRegistration(context: RequestContext, capture: RawCapture, reply: JsonObject, endpoint: URL): void {
    const { services } = this.#account;
    const record = {
      identity: services.identity,
      issuer: this.#discovered.issuer,
      clientId: textAt(reply, 'client_id'),
      evidence: capture.id,
      deleted: false,
    };
    services.noteClient(record);
    const url = readManagementUrl(reply, endpoint);
    const token = textAt(reply, 'registration_access_token');
    if (url && token)
      this.#deletions.push({ record, url: url.href, token: declareOAuthSecret(services.secrets, token), context });
  }
}
