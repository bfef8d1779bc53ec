import type { Headers, RawCapture } from '../formats/index.js';
import { at, isNumber, isObject, type Json, textAt } from '../json/exact.js';
import { readOperation } from './operations.js';

/** A repeated header's values are joined, as HTTP defines. */
export function getHeader(headers: Headers | undefined, name: string): string | undefined {
  const values = (headers ?? []).filter(([key]) => key.toLowerCase() === name.toLowerCase()).map(([, value]) => value);
  return values.length ? values.join(', ') : undefined;
}

export function getMediaType(headers: Headers | undefined): string | undefined {
  return getHeader(headers, 'content-type')?.split(';')[0]?.trim().toLowerCase();
}

/** The session that an exchange is in, or that it opens. */
export function readSessionId({ request, response }: Pick<RawCapture, 'request' | 'response'>): string | undefined {
  return getHeader(request.headers, 'mcp-session-id') ?? getHeader(response?.headers, 'mcp-session-id');
}

/** Sets each header, or drops it where the value is null. */
export function withHeaders(headers: Headers, changes: Record<string, string | null> = {}): Headers {
  const changed = new Set(Object.keys(changes).map((name) => name.toLowerCase()));
  const added = Object.entries(changes).flatMap(([name, value]): Headers => (value === null ? [] : [[name, value]]));
  return [...headers.filter(([name]) => !changed.has(name.toLowerCase())), ...added];
}

/** Those that an HTTP client works out for itself, HTTP/2's own, and the offer of a compressed reply. */
const CONNECTION_HEADER =
  /^(:.*|host|content-length|(proxy-)?connection|proxy-authorization|keep-alive|transfer-encoding|te|accept-encoding)$/i;

/** The headers of a recorded request that are needed to send it again. */
export function listReplayedHeaders(headers: Headers = []): Headers {
  return headers.filter(([name]) => !CONNECTION_HEADER.test(name));
}

export function isHeaderValue(value: string): boolean {
  return /^[\t\x20-\x7e]*$/.test(value);
}

const BASE64_WRAPPER = /^=\?base64\?(.*)\?=$/s;

export function wrapHeaderValue(value: string): string {
  const bytes = Array.from(new TextEncoder().encode(value), (byte) => String.fromCharCode(byte));
  return `=?base64?${btoa(bytes.join(''))}?=`;
}

function encodeHeaderValue(value: string): string {
  const isPlain = /^[\x20-\x7e]*$/.test(value) && value.trim() === value && !BASE64_WRAPPER.test(value);
  return isPlain ? value : wrapHeaderValue(value);
}

/** Undefined if it is not base64. */
export function decodeBase64Text(encoded: string): string | undefined {
  try {
    return new TextDecoder().decode(Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0)));
  } catch {
    return undefined;
  }
}

/** Reads an `Mcp-Name` or `Mcp-Param-*` value. */
export function decodeHeaderValue(value: string): string {
  const encoded = BASE64_WRAPPER.exec(value)?.[1];
  if (encoded === undefined) return value;
  return decodeBase64Text(encoded) ?? value;
}

interface MirroredArgument {
  header: Json;
  keys: string[];
  type: Json | undefined;
}

/** The `x-mcp-header` annotations that can be reached through `properties` alone. */
export function listMirroredArguments(schema: Json | undefined, keys: string[] = []): MirroredArgument[] {
  const properties = at(schema, 'properties');
  return Object.entries(isObject(properties) ? properties : {}).flatMap(([key, property]) => {
    const header = at(property, 'x-mcp-header');
    const own = header === undefined ? [] : [{ header, keys: [...keys, key], type: at(property, 'type') }];
    return [...own, ...listMirroredArguments(property, [...keys, key])];
  });
}

export function isToken(value: Json): value is string {
  return typeof value === 'string' && /^[!#$%&'*+.^_`|~0-9A-Za-z-]+$/.test(value);
}

/** The headers in which 2026-07-28 repeats parts of the body. */
export function buildMirroredHeaders(message: Json | undefined, tool: Json | undefined): Record<string, string> {
  const operation = readOperation(message);
  if (!operation) return {};
  const headers: Record<string, string> = { 'Mcp-Method': encodeHeaderValue(operation.method) };
  const name = operation.method.startsWith('tasks/') ? textAt(message, 'params', 'taskId') : operation.subject;
  if (name !== undefined) headers['Mcp-Name'] = encodeHeaderValue(name);
  for (const { header, keys } of listMirroredArguments(at(tool, 'inputSchema'))) {
    const value = at(message, 'params', 'arguments', ...keys);
    const isPrimitive = typeof value === 'string' || typeof value === 'boolean' || isNumber(value);
    if (isPrimitive && isToken(header)) headers[`Mcp-Param-${header}`] = encodeHeaderValue(String(value));
  }
  return headers;
}

/** A quoted value is taken whole, so that a description cannot pass for a parameter. */
const CHALLENGE_PARAMETER = /(?<![\w-])([\w-]+) *= *(?:"((?:[^"\\]|\\.)*)"|([^\s,"]+))/g;

/** One parameter of the `WWW-Authenticate` header (RFC 6750). `name` is in lower case. */
export function readChallengeParameter(
  capture: Pick<RawCapture, 'response'> | undefined,
  name: string,
): string | undefined {
  const header = getHeader(capture?.response?.headers, 'www-authenticate') ?? '';
  const [, , quoted, bare] =
    [...header.matchAll(CHALLENGE_PARAMETER)].find(([, key]) => key?.toLowerCase() === name) ?? [];
  return quoted?.replace(/\\(.)/g, '$1') ?? bare;
}

export function splitScopes(text: string | undefined): string[] {
  return [...new Set(text?.split(/\s+/).filter(Boolean))];
}
