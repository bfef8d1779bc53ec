/** Carries one request of a client's own sign-in. The reply is on record before the client gets it. */
import type { ServerResponse } from 'node:http';
import { sendWithRedirects } from '../../client/links/http-request.js';
import { withRole } from '../../client/request-context.js';
import { createSecretStore } from '../../client/sign-in/access.js';
import { declareSentSecrets, exchangeWithSecrets, labelSignInRequest } from '../../client/sign-in/exchange.js';
import type { RawCapture } from '../../formats/index.js';
import { stringifyJson } from '../../json/exact.js';
import { isCredentialName } from '../../protocol/credential-names.js';
import { isRefresh } from '../../protocol/oauth-requests.js';
import { isRedirect } from '../../protocol/replies.js';
import { type HttpRequest, type Permit, refuse } from '../../wire/guard.js';
import type { Received } from '../../wire/inbox.js';
import { encodeLossless } from '../../wire/lossless-text.js';
import { passHead, sendJson } from './http-relay.js';
import type { ProxySession } from './proxy-session.js';
import type { SignInAddress, SignInAddresses } from './sign-in-addresses.js';
import { findSignInFault } from './sign-in-limits.js';
import { SignInNotes } from './sign-in-notes.js';

type SignInRequest = HttpRequest & { body: string };

/** In the form of an OAuth error, which a client tends to show to its user. */
export function sendOAuthError(response: ServerResponse, status: number, message: string): void {
  sendJson(response, status, stringifyJson({ error: 'access_denied', error_description: `evpack: ${message}` }));
}

function passReply({ error, response: reply, purpose }: RawCapture, response: ServerResponse): void {
  if (error || !reply) {
    const isRefused = error?.code === 'outside-scope' || error?.code === 'stopped';
    sendOAuthError(response, isRefused ? 403 : 502, error?.message ?? '');
  } else if (isRedirect(reply.status) && purpose !== 'authorization') {
    sendOAuthError(response, 502, `The server redirects (HTTP ${reply.status}), and the proxy does not follow.`);
  } else {
    passHead({ head: reply }, response);
    response.end(encodeLossless(reply.body));
  }
}

export class SignInRelay {
  readonly #proxy: ProxySession;
  readonly #addresses: SignInAddresses;
  readonly #notes: SignInNotes;

  constructor(proxy: ProxySession, addresses: SignInAddresses) {
    this.#proxy = proxy;
    this.#addresses = addresses;
    this.#notes = new SignInNotes(proxy.path, proxy.runContext.signIns);
  }

  async relay(address: SignInAddress, request: SignInRequest, response: ServerResponse): Promise<void> {
    const capture = await this.#send(address, request);
    this.#addresses.learnFromReply(address, capture);
    this.#notes.note(address, capture);
    passReply(capture, response);
  }

  async #send(address: SignInAddress, request: SignInRequest): Promise<RawCapture> {
    const proxy = this.#proxy;
    const { engagement, sender, connections } = proxy.runContext;
    const { purpose } = address;
    const secrets = createSecretStore(engagement, []);
    // Even a request that is refused is written down.
    declareSentSecrets(secrets, request);
    const context = { ...withRole(proxy.openEndedContext('sign-in'), 'sign-in'), purpose };
    const label = labelSignInRequest(purpose, isRefresh({ request }));
    const fault = findSignInFault(address, request, proxy.path, engagement.scope);
    if (fault) return proxy.recordUnsent(context, label, request, refuse(fault).error);

    const { method, url, headers, body } = request;
    // Apart from the rest, so that a redirect does not take them to another origin.
    const own = { origin: address.url.origin, headers: headers.filter(([name]) => isCredentialName(name)), query: {} };
    const http = { method, url, headers: headers.filter(([name]) => !isCredentialName(name)) };
    const outgoing = { body, label, http, credentials: [own] };
    const httpClient = connections.httpClient(proxy.path);
    const transmit = (permit: Permit): Promise<Received> =>
      exchangeWithSecrets(secrets, permit, context.waitLimits, httpClient.ca);
    const isDocument = purpose === 'resource-metadata' || purpose === 'server-metadata';
    const captures = await proxy.exchange(context, async () =>
      isDocument
        ? sendWithRedirects(httpClient, context, outgoing, transmit)
        : [await sender.send(context, outgoing, transmit)],
    );
    return captures.at(-1) as RawCapture;
  }
}
