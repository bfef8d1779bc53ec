/** Where discovery can lead a client, going by what the servers have answered so far in this observation. */
import {
  buildDefaultEndpoints,
  listResourceMetadataUrls,
  listServerMetadataUrls,
  trimSlash,
} from '../../client/sign-in/discovery.js';
import { readManagementUrl } from '../../client/sign-in/exchange.js';
import type { Path, RawCapture } from '../../formats/index.js';
import { type JsonObject, listAt, textAt } from '../../json/exact.js';
import { readChallengeParameter } from '../../protocol/headers.js';
import { isSuccess, readOAuthReply } from '../../protocol/oauth-replies.js';
import { isSafeForSecrets, parseHttpUrl } from '../../protocol/urls.js';

const METHODS = {
  'resource-metadata': 'GET',
  'server-metadata': 'GET',
  authorization: 'GET',
  registration: 'POST',
  token: 'POST',
  'client-deletion': 'DELETE',
} as const;

export interface SignInAddress {
  purpose: keyof typeof METHODS;
  url: URL;
  /** The authorization server that it belongs to. Empty for resource metadata. */
  issuer: string;
  /** The server has no metadata, and this is where revision 2025-03-26 puts the endpoint. */
  isDefault?: true;
}

/** A query can choose another tenant or another action, so only an authorization request may add to it. */
function isAddressedTo({ purpose, url }: SignInAddress, asked: URL): boolean {
  if (url.origin !== asked.origin || url.pathname !== asked.pathname) return false;
  if (purpose !== 'authorization') return String(url.searchParams) === String(asked.searchParams);
  return [...url.searchParams].every(([name, value]) => asked.searchParams.has(name, value));
}

export class SignInAddresses {
  #known: SignInAddress[] = [];

  constructor({ url = '', protocol }: Path) {
    const target = new URL(url);
    // Some clients keep the endpoint's query, and some put the well-known part last.
    const usual = listResourceMetadataUrls(target);
    const appended = `${target.origin}${trimSlash(target.pathname)}/.well-known/oauth-protected-resource`;
    for (const each of [...usual, ...usual.map((address) => address + target.search), appended])
      this.#add('resource-metadata', each, '');
    // A client that finds no resource metadata takes the target for its own authorization server.
    this.#addIssuer(target);
    if (protocol < '2025-06-18') this.#addEndpoints(buildDefaultEndpoints(new URL(target.origin)), target.origin, true);
  }

  /** The latest answer counts. */
  find(method: string, url: URL): SignInAddress | undefined {
    return this.#known.findLast((each) => METHODS[each.purpose] === method && isAddressedTo(each, url));
  }

  /** For a tunnel that is refused, of which only the origin is known. */
  findAtOrigin(origin: string): SignInAddress | undefined {
    return this.#known.find(({ url }) => url.origin === origin);
  }

  /** For every response of the MCP endpoint. */
  learnFromChallenge(answered: Pick<RawCapture, 'response'>): void {
    this.#add('resource-metadata', readChallengeParameter(answered, 'resource_metadata'), '');
  }

  learnFromReply({ purpose, url, issuer }: SignInAddress, capture: RawCapture): void {
    const reply = isSuccess(capture) ? readOAuthReply(capture) : {};
    if (purpose === 'resource-metadata') {
      for (const named of listAt(reply, 'authorization_servers')) this.#addIssuer(parseHttpUrl(textAt(named)));
    } else if (purpose === 'server-metadata' && textAt(reply, 'token_endpoint') !== undefined) {
      this.#known = this.#known.filter(({ isDefault }) => !isDefault);
      this.#addEndpoints(reply, trimSlash(textAt(reply, 'issuer') ?? issuer));
    } else if (purpose === 'registration') {
      this.#add('client-deletion', readManagementUrl(reply, url)?.href, issuer);
    }
  }

  #addIssuer(issuer: URL | undefined): void {
    if (!issuer) return;
    // Clients fall back on the root of an issuer that has a path.
    for (const each of [new URL(issuer.origin), issuer]) {
      for (const url of listServerMetadataUrls(each)) this.#add('server-metadata', url, trimSlash(each.href));
    }
  }

  #addEndpoints(metadata: JsonObject, issuer: string, isDefault?: true): void {
    for (const purpose of ['authorization', 'registration', 'token'] as const) {
      const url = parseHttpUrl(textAt(metadata, `${purpose}_endpoint`));
      if (isSafeForSecrets(url)) this.#known.push({ purpose, url, issuer, isDefault });
    }
  }

  #add(purpose: SignInAddress['purpose'], address: string | undefined, issuer: string): void {
    const url = parseHttpUrl(address);
    if (url && this.find(METHODS[purpose], url)?.purpose !== purpose) this.#known.push({ purpose, url, issuer });
  }
}
