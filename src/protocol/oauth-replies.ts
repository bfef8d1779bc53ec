/** Reads what an authorization server answered. */
import type { RawCapture } from '../formats/index.js';
import { isObject, type JsonObject, textAt, tryParseJson } from '../json/exact.js';
import { getHeader } from './headers.js';
import { isRedirect } from './replies.js';
import { withoutQuery } from './urls.js';

type Answered = Pick<RawCapture, 'response'>;

/** Empty if the body is no JSON object. */
export function readOAuthReply({ response }: Answered): JsonObject {
  const body = tryParseJson(response?.body ?? '');
  return isObject(body) ? body : {};
}

export function isSuccess({ response }: Answered): boolean {
  const status = response?.status ?? 0;
  return status >= 200 && status < 300;
}

/** A registration that got no answer, or the server's own error, may have left a client all the same. */
export function mayHaveRegistered({ sent, response }: Pick<RawCapture, 'sent' | 'response'>): boolean {
  const status = response?.status ?? 0;
  return sent && (status < 300 || status >= 500);
}

/** Some providers report an error with HTTP 200, so the token is what counts. */
export function readAccessToken(capture: Answered): string | undefined {
  return (isSuccess(capture) && textAt(readOAuthReply(capture), 'access_token')) || undefined;
}

export function readOAuthError(capture: Answered): string | undefined {
  return textAt(readOAuthReply(capture), 'error');
}

/** Such as "HTTP 400, invalid_grant: The code has expired". */
export function describeOAuthReply(capture: Answered): string {
  const error = [readOAuthError(capture), textAt(readOAuthReply(capture), 'error_description')].filter(Boolean);
  const detail = readAccessToken(capture) ? 'with a token' : error.join(': ').replace(/\.$/, '');
  const { status = 0, headers } = capture.response ?? {};
  const location = isRedirect(status) && withoutQuery(getHeader(headers, 'location') ?? '');
  return [`HTTP ${status}`, location && `a redirect to ${location} that is not followed`, detail]
    .filter(Boolean)
    .join(', ');
}
