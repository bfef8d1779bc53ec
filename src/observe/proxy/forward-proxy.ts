/**
 * For a client that signs in itself. A token is bound to the server's true address, so the client keeps that address
 * and takes evpack as its HTTP proxy. Only the path's endpoint and the addresses of its sign-in are forwarded.
 */
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import type { CaptureError, RawCapture } from '../../formats/index.js';
import { parseHttpUrl } from '../../protocol/urls.js';
import { describeEndpointToAdd, listPermittedOrigins } from '../../scope/permissions.js';
import { refuse } from '../../wire/guard.js';
import { isFromWebPage, listenOnLoopback, readRequest, serveEndpoint, toHttpEntry } from './http-proxy.js';
import type { Listener, ProxySession } from './proxy-session.js';
import { buildProxyVariables } from './proxy-variables.js';
import { SignInAddresses } from './sign-in-addresses.js';
import { SignInRelay, sendOAuthError } from './sign-in-relay.js';
import { SseRelay } from './sse-relay.js';
import { Tunnels } from './tunnels.js';

class ForwardProxy {
  readonly #proxy: ProxySession;
  readonly #origins: Set<string>;
  readonly #tunnels: Tunnels;
  readonly #endpoint: URL;
  readonly #addresses: SignInAddresses;
  readonly #signIn: SignInRelay;
  readonly #sse: SseRelay;
  /** The origins for which it has shown whether the client accepts the certificate. */
  readonly #tried = new Set<string>();

  constructor(proxy: ProxySession, origins: Set<string>, tunnels: Tunnels) {
    this.#proxy = proxy;
    this.#origins = origins;
    this.#tunnels = tunnels;
    this.#endpoint = new URL(proxy.path.url ?? '');
    this.#addresses = new SignInAddresses(proxy.path);
    this.#signIn = new SignInRelay(proxy, this.#addresses);
    this.#sse = new SseRelay(proxy);
    proxy.onResponseHead = (head) => this.#addresses.learnFromChallenge({ response: { ...head, body: '' } });
  }

  async connect({ url: authority = '' }: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    socket.on('error', () => socket.destroy());
    // Some clients also tunnel plain HTTP.
    const isWellFormed = /^[^/?#@\\]+:\d+$/.test(authority) && !this.#tunnels.findOrigin(socket);
    const origins = ['https', 'http'].flatMap((scheme) => parseHttpUrl(`${scheme}://${authority}`)?.origin ?? []);
    const origin = isWellFormed ? origins.find((each) => this.#origins.has(each)) : undefined;
    if (origin !== undefined) {
      this.#tunnels.open(origin, socket, head, () => this.#proxy.track(this.#noteUnusedTunnel(origin)));
      return;
    }
    const wanted = origins.find((each) => this.#addresses.findAtOrigin(each)) ?? origins[0];
    if (isWellFormed && wanted) await this.#refuseOrigin('CONNECT', wanted);
    else await this.#recordUnsent('CONNECT', '', refuse('the tunnel is not to a host and a port').error);
    socket.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\nContent-Length: 0\r\n\r\n', () => socket.destroy());
  }

  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = '', url: target = '', socket } = request;
    const tunnel = this.#tunnels.findOrigin(socket);
    if (tunnel) this.#tried.add(tunnel);
    const url = parseHttpUrl(tunnel && target.startsWith('/') ? tunnel + target : target);
    // Anyone can ask the port itself for a page. That is no sign of the client, and is not recorded.
    if (!url) return sendOAuthError(response, 403, 'This port is a proxy, and serves nothing of its own.');
    if (!this.#origins.has(url.origin))
      return sendOAuthError(response, 403, await this.#refuseOrigin(method, url.origin));
    // What a request for some other address holds is none of the record's business, and may be a password.
    const turnAway = async (status: number, cause: string): Promise<void> => {
      const { error } = refuse(cause);
      await this.#recordUnsent(method, url.origin + url.pathname, error);
      sendOAuthError(response, status, error.message);
    };
    if (isFromWebPage(request, url.origin)) return turnAway(403, 'the proxy takes no request from a web page');
    const { pathname, search } = url;
    const isEndpoint = pathname === this.#endpoint.pathname || this.#sse.findEndpoint(pathname + search) !== undefined;
    if (url.origin === this.#endpoint.origin && isEndpoint) {
      const route = { target: pathname + search, endpointPath: this.#endpoint.pathname };
      return serveEndpoint(this.#proxy, this.#sse, route, request, response);
    }
    const address = this.#addresses.find(method, url);
    if (!address) return turnAway(404, "it is neither the path's endpoint nor an address that discovery has led to");
    const incoming = await readRequest(this.#proxy, request, response, turnAway);
    if (incoming) await this.#signIn.relay(address, { ...incoming, url: url.href }, response);
  }

  /** Gives the message. Where discovery led there, the refusal is why the client could not sign in. */
  async #refuseOrigin(method: string, origin: string): Promise<string> {
    const purpose = this.#addresses.findAtOrigin(origin)?.purpose;
    const { error } = refuse(`${origin} is not a permitted endpoint`, purpose && describeEndpointToAdd(origin));
    await this.#recordUnsent(method, origin, error, purpose);
    return error.message;
  }

  /** A client that rejects a certificate just hangs up. */
  async #noteUnusedTunnel(origin: string): Promise<void> {
    if (!origin.startsWith('https:') || this.#tried.has(origin) || this.#proxy.signal().aborted) return;
    this.#tried.add(origin);
    const message = `The client closed its connection to ${origin} without a request. It may not trust the proxy's certificate.`;
    await this.#recordUnsent('CONNECT', origin, { code: 'certificate', message });
  }

  async #recordUnsent(
    method: string,
    url: string,
    error: CaptureError,
    purpose?: RawCapture['purpose'],
  ): Promise<void> {
    // Once the proxy is closing, its captures are being judged.
    if (this.#proxy.isClosing) return;
    const context = { ...this.#proxy.openEndedContext(purpose ? 'sign-in' : 'case'), purpose };
    await this.#proxy.recordUnsent(context, `${method} ${url}`.trim(), { method, url, body: '' }, error);
  }
}

/** `trustFile` is written if an origin is HTTPS, and removed when the proxy closes. */
export async function listenAsForwardProxy(proxy: ProxySession, ports: number[], trustFile: string): Promise<Listener> {
  const { path, runContext } = proxy;
  const origins = listPermittedOrigins(runContext.engagement.scope);
  const server: Server = createServer({ noDelay: true });
  const tunnels = await Tunnels.create(server, origins, trustFile);
  const forward = new ForwardProxy(proxy, origins, tunnels);
  server.on('request', (request, response) => proxy.track(forward.serve(request, response)));
  server.on('connect', (request, socket, head) => proxy.track(forward.connect(request, socket, head)));
  const port = await listenOnLoopback(server, ports).catch((error: unknown) => {
    tunnels.close();
    throw error;
  });
  return {
    entry: toHttpEntry(path, path.url ?? ''),
    variables: buildProxyVariables(port, path, tunnels.trustFile),
    close: async () => {
      server.close();
      await proxy.close().finally(() => {
        tunnels.close();
        server.closeAllConnections();
      });
    },
  };
}
