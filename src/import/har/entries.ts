/** One entry of a HAR file, with the differences between exporters smoothed out. */
import type { CaptureError, Headers } from '../../formats/index.js';
import { asText, at, type Json, listAt, textAt } from '../../json/exact.js';
import { getHeader } from '../../protocol/headers.js';
import { parseHttpUrl } from '../../protocol/urls.js';
import { parseTimestamp } from '../imported-traffic.js';
import { refuse } from '../refusals.js';
import { type Body, type HarFile, numberAt, readRequestBody, readResponseBody } from './bodies.js';

/** Read only far enough to tell whether it is wanted, so that the bodies of other origins are never decoded. */
export interface RawEntry {
  /** From 1, in the order of the file. */
  number: number;
  method: string;
  /** Undefined for data:, ws: and the like. */
  url?: URL;
  source: Json;
}

export interface Entry {
  method: string;
  url: URL;
  startedAt: string;
  durationMs: number;
  request: { headers: Headers; body: Body };
  response?: { status: number; headers: Headers; body: Body };
  /** Why there is no response. */
  error?: CaptureError;
}

/** A longer duration is a fault of the exporter, and could make the end no valid date. */
const MAX_DURATION_MS = 365 * 86_400_000;

export function listEntries(file: string, har: Json): RawEntry[] {
  return listAt(har, 'log', 'entries').map((source, index) => {
    const method = textAt(source, 'request', 'method');
    const address = textAt(source, 'request', 'url');
    if (method === undefined || address === undefined)
      refuse(`Entry ${index + 1} of ${file} has no request with a method and a URL. Export the file again.`);
    const url = parseHttpUrl(address);
    if (url) url.hash = '';
    return { number: index + 1, method: method.toUpperCase(), url, source };
  });
}

function readPairs(message: Json | undefined, key: string): [string, string][] {
  return listAt(message, key).map((pair) => [textAt(pair, 'name') ?? '', asText(at(pair, 'value') ?? '')]);
}

export function readHeaders(source: Json, side: 'request' | 'response'): Headers {
  const message = at(source, side);
  // HTTP/2's pseudo-headers repeat the method, URL and status. Browsers join a repeated header with line breaks.
  const headers: Headers = readPairs(message, 'headers')
    .filter(([name]) => name !== '' && !name.startsWith(':'))
    .flatMap(([name, value]) => value.split(/\r?\n/).map((line): [string, string] => [name, line]));
  // Cookies that are listed only here were sent all the same, and as a header they are known to be secret.
  const cookies = readPairs(message, 'cookies').map(([name, value]) => `${name}=${value}`);
  const name = side === 'request' ? 'Cookie' : 'Set-Cookie';
  if (cookies.length && getHeader(headers, name) === undefined)
    for (const value of side === 'request' ? [cookies.join('; ')] : cookies) headers.push([name, value]);
  const type = textAt(message, side === 'request' ? 'postData' : 'content', 'mimeType') ?? '';
  if (/json|event-stream/.test(type) && getHeader(headers, 'content-type') === undefined)
    headers.push(['Content-Type', type]);
  return headers;
}

function findFailure(source: Json): string | undefined {
  const keys = ['_error', '_failureText', '_errorMessage'];
  return [at(source, 'response'), source].flatMap((part) => keys.map((key) => textAt(part, key))).find(Boolean);
}

function toCaptureError(failure: string | undefined): CaptureError {
  const message = `The HAR file has no response to this request${failure ? ` (${failure})` : ''}.`;
  if (/CERT|SSL_|SEC_ERROR/i.test(failure ?? '')) return { code: 'certificate', message };
  if (/CONNECTION.REFUSED|NAME_NOT_RESOLVED|UNKNOWN_HOST|UNREACHABLE|BLOCKED_BY_CLIENT/i.test(failure ?? ''))
    return { code: 'no-connection', message };
  return { code: /TIME(D.)?OUT/i.test(failure ?? '') ? 'timeout' : 'dropped', message };
}

export function readEntry(har: HarFile, { number, method, source }: RawEntry, url: URL): Entry {
  const startedAt =
    parseTimestamp(textAt(source, 'startedDateTime')) ??
    refuse(`Entry ${number} of ${har.file} has no startedDateTime in ISO 8601. Export the file again.`);
  const time = numberAt(source, 'time') ?? 0;
  const requestHeaders = readHeaders(source, 'request');
  const responseHeaders = readHeaders(source, 'response');
  const body = method === 'POST' ? readRequestBody(at(source, 'request'), requestHeaders, har) : { text: '' };
  const durationMs = time < MAX_DURATION_MS ? Math.round(time * 10) / 10 : 0;
  const entry = { method, url, startedAt, durationMs, request: { headers: requestHeaders, body } };
  const status = Math.trunc(numberAt(source, 'response', 'status') ?? 0);
  const failure = findFailure(source);
  if (status < 100) return { ...entry, error: toCaptureError(failure) };
  const content = readResponseBody(source, responseHeaders, har, failure !== undefined);
  return { ...entry, response: { status, headers: responseHeaders, body: content } };
}
