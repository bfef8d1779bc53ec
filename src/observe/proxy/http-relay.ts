/** Carries one HTTP request of a client to the target, and streams the response back. */

import type { ServerResponse } from 'node:http';
import { sendWithRedirects } from '../../client/links/http-request.js';
import type { RequestContext } from '../../client/request-context.js';
import type { Headers, Path, RawCapture, Transport } from '../../formats/index.js';
import { stringifyJson } from '../../json/exact.js';
import { isCredentialName, isCredentialParameter } from '../../protocol/credential-names.js';
import {
  carriesMessage,
  expectsReply,
  isRedirect,
  parseRequest,
  parseRequests,
  toFrame,
} from '../../protocol/replies.js';
import { LISTEN } from '../../protocol/subscriptions.js';
import type { Credentials, HttpRequest, Permit } from '../../wire/guard.js';
import { findStreamError, type HttpStream, openHttp } from '../../wire/http.js';
import { createEventReader, type LineReader, type Received } from '../../wire/inbox.js';
import { decodeLossless } from '../../wire/lossless-text.js';
import { buildErrorReply, type ProxySession } from './proxy-session.js';

/** They describe one connection, not the message. */
export const HOP_HEADER =
  /^(host|connection|keep-alive|te|trailer|upgrade|expect|proxy-.*|content-length|transfer-encoding)$/i;

/** A client's request, already addressed to the target, and the response that the client waits on. */
export interface IncomingRequest extends HttpRequest {
  body: string;
  response: ServerResponse;
}

/** Takes over once the target's headers are there. */
export type Responder = (stream: HttpStream, context: RequestContext, permit: Permit) => Promise<Received>;

export function sendJson(response: ServerResponse, status: number, body: string): void {
  response.writeHead(status, { 'Content-Type': 'application/json' }).end(body);
}

const isChallengeWithAddress = ([name, value = '']: Headers[number]): boolean =>
  /^www-authenticate$/i.test(name) && /https?:\/\//i.test(value);

export function passHead({ head }: Pick<HttpStream, 'head'>, response: ServerResponse, hidesChallenge = false): void {
  const headers = (head.headers ?? []).filter((header) => !(hidesChallenge && isChallengeWithAddress(header)));
  const isKept = ([name]: Headers[number]): boolean =>
    !HOP_HEADER.test(name) && !(head.decodedFrom && /^content-encoding$/i.test(name));
  response.writeHead(head.status ?? 502, headers.filter(isKept).flat()).flushHeaders();
}

/** A server need not end its stream after the last reply. */
function createReplyReader(body: string, onData: (data: string) => void): LineReader {
  const open = new Set(parseRequests(body).map(({ id }) => stringifyJson(id)));
  return createEventReader((event) => {
    onData(event.data);
    for (const { id, method } of carriesMessage(event) ? toFrame(event.data).messages : [])
      if (method === undefined && open.delete(stringifyJson(id ?? null)) && open.size === 0) return true;
    return false;
  });
}

export function createPassThrough(
  { runContext, hidesChallenges }: ProxySession,
  { method, body, response }: IncomingRequest,
): Responder {
  return async (stream, context) => {
    const { head, inbox } = stream;
    // The record holds all that the client got, which may be more than the reply.
    const passed: Buffer[] = [];
    let bytesLeft = context.waitLimits.maxBytes;
    passHead(stream, response, hidesChallenges);
    inbox.tap((chunk) => {
      const part = chunk.subarray(0, bytesLeft);
      if (part.length === 0) return;
      bytesLeft -= part.length;
      passed.push(part);
      response.write(part);
    });
    const screen = (data: string): void => {
      runContext.sender.screenPart(context, { request: { body }, response: { ...head, body: data } });
    };
    const error = findStreamError(
      await inbox.collect(context.waitLimits, stream.isEventStream ? createReplyReader(body, screen) : undefined),
    );
    bytesLeft = 0;
    stream.close();
    if (error) response.destroy();
    else response.end();
    // A stream that was meant to stay open has not failed when the observation ends.
    const isExpectedEnd =
      (method === 'GET' || parseRequest(body)?.method === LISTEN) &&
      stream.isEventStream &&
      error?.code === 'interrupted';
    return {
      sent: true,
      response: { ...head, body: decodeLossless(Buffer.concat(passed)) },
      error: isExpectedEnd ? undefined : error,
    };
  };
}

function chooseFailureStatus(body: string, { error }: RawCapture, transport: Transport): number {
  if (error?.code === 'timeout') return 504;
  if (error?.code !== 'outside-scope' && error?.code !== 'stopped') return 502;
  // On HTTP 403 a client would begin to sign in, so a request gets an ordinary error where it can.
  return transport === 'http' && expectsReply(body) && parseRequest(body) ? 200 : 403;
}

function sendFailure({ body, response }: IncomingRequest, capture: RawCapture, transport: Transport): void {
  const message =
    capture.error?.message ?? `The server redirects (HTTP ${capture.response?.status}), and the proxy does not follow.`;
  sendJson(response, chooseFailureStatus(body, capture, transport), buildErrorReply(body, message));
}

/** Takes the client's credentials out of its request, so that the guard attaches them for the target's origin alone. */
function separateCredentials(
  { method, url, headers }: HttpRequest,
  path: Path,
): { http: HttpRequest; signIn: Credentials; session: Credentials } {
  const { origin } = new URL(path.url ?? '');
  const secretHeaders = headers.filter(([name]) => isCredentialName(name));
  const isSessionHeader = ([name]: Headers[number]): boolean => /^(mcp-|cookie$)/i.test(name);
  const address = new URL(url);
  // The query of an SSE endpoint is the server's own, and stays as it is.
  const parameters = path.transport === 'sse' && method === 'POST' ? [] : [...address.searchParams];
  const query = Object.fromEntries(parameters.filter(([name]) => isCredentialParameter(name)));
  for (const name of Object.keys(query)) address.searchParams.delete(name);
  return {
    http: { method, url: address.href, headers: headers.filter(([name]) => !isCredentialName(name)) },
    signIn: { origin, headers: secretHeaders.filter((header) => !isSessionHeader(header)), query },
    session: { origin, headers: secretHeaders.filter(isSessionHeader), query: {} },
  };
}

async function forward(
  permit: Permit,
  context: RequestContext,
  ca: string | undefined,
  respond: Responder,
): Promise<Received> {
  const stream = await openHttp(permit, context.waitLimits, ca);
  if (!('inbox' in stream)) return stream;
  if (!isRedirect(stream.head.status)) return respond(stream, context, permit);
  // A client that was handed the redirect would go round the guard.
  const { text } = await stream.inbox.collect(context.waitLimits);
  stream.close();
  return { sent: true, response: { ...stream.head, body: text } };
}

export async function relayHttp(
  proxy: ProxySession,
  incoming: IncomingRequest,
  respond: Responder,
  beforeSending?: (context: RequestContext) => void,
): Promise<void> {
  const { method, body, response } = incoming;
  const { path, runContext } = proxy;
  const clientLeft = new AbortController();
  // A notification needs no answer, so its sender may leave at once.
  if (method === 'GET' || expectsReply(body)) {
    response.on('close', () => {
      if (!response.writableEnded) clientLeft.abort();
    });
  }
  const { http, signIn, session } = separateCredentials(incoming, path);
  const { context, outgoing } = await proxy.prepare({ ...incoming, signIn }, clientLeft.signal);
  const httpClient = runContext.connections.httpClient(path);
  const transmit = async (permit: Permit): Promise<Received> => {
    beforeSending?.(context);
    const received = await forward(permit, context, httpClient.ca, (stream) => {
      proxy.onResponseHead(stream.head);
      return respond(stream, context, permit);
    });
    if (received.error?.code === 'interrupted' && clientLeft.signal.aborted && !proxy.signal().aborted) {
      return { ...received, error: { code: 'dropped', message: 'The client left before the reply came.' } };
    }
    return received;
  };
  const request = { ...outgoing, http, credentials: [session, ...outgoing.credentials] };
  const captures = await proxy.exchange(context, () => sendWithRedirects(httpClient, context, request, transmit));
  const last = captures.at(-1);
  if (last && !response.headersSent) sendFailure(incoming, last, path.transport);
}
