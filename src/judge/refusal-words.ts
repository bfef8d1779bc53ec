/** The protocol gives some disturbances no code, so the server's own words are all that there is to go by. */
import type { RawCapture } from '../formats/index.js';
import { at, isObject, type Json, stringifyJson, textAt, walkStrings } from '../json/exact.js';
import { findLastReply, httpStatus, listContentTexts, parseRequest, readMessages } from '../protocol/replies.js';
import { expectedOutcomes } from './expected.js';
import type { ScriptStep } from './script.js';

interface Wording {
  /** How servers put it. */
  said: RegExp;
  /** How a case that tests just this would look for it. */
  sought: RegExp;
}

/** A bare `rateLimit` or `rate_limit` is more likely an argument's name, or a variable in a stack trace. */
export const RATE_LIMIT: Wording = {
  said: /\brate[ -]limit(?!er)|^rate_?limit\b|rate_?limit(ed|_?(exceeded|reached|error))|too many requests|\bthrottled/i,
  sought: /rate.{0,3}limit|too many|throttl|retry.after|\b429\b/i,
};

export const LOST_SESSION: Wording = {
  said: /\bsession\b.{0,60}(not found|expired|unknown|invalid|terminated)|(invalid|unknown|no valid|expired) session\b/i,
  sought: /session/i,
};

export const MISSING_CAPABILITY: Wording = {
  said: /client does not support (?:\w+ )?(?:elicitation|sampling|roots|listing roots)/i,
  sought: /capabilit|support|elicit|sampling|roots/i,
};

export const SUBSCRIPTION_LIMIT = /subscriptions? limit|(too many|max(imum)?( number of)?) (\w+ )?subscriptions/i;

export function readError(capture: RawCapture): Json | undefined {
  if (httpStatus(capture) < 300) return findLastReply([capture])?.error;
  return readMessages(capture).find((message) => isObject(message.error))?.error;
}

/** The message of a JSON-RPC error, the body of an HTTP error, or the text of a tool's error. */
export function readRefusalText(capture: RawCapture): string {
  const message = textAt(readError(capture), 'message');
  if (message !== undefined || httpStatus(capture) >= 300) return message ?? capture.response?.body ?? '';
  const result = at(findLastReply([capture]), 'result');
  return at(result, 'isError') === true ? listContentTexts(result).join('\n') : '';
}

/** False if the step is after these very words, or if the server only quotes them from the request. */
export function saysUnasked(capture: RawCapture, { expect }: ScriptStep, { said, sought }: Wording): boolean {
  let text = readRefusalText(capture);
  if (!said.test(text)) return false;
  const expectsRefusal = !expectedOutcomes(expect).includes('result');
  if (expectsRefusal && sought.test(stringifyJson([expect?.match ?? [], expect?.headers ?? {}]))) return false;
  for (const [sent] of walkStrings(at(parseRequest(capture.request.body), 'params')))
    if (said.test(sent)) text = text.replaceAll(sent, '');
  return said.test(text);
}
