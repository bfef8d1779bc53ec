/** Whether redaction can explain a verdict that does not come out again. A record's own word for it is not enough. */
import type { Attempt, Capture, Case, Comparison } from '../../../formats/index.js';
import { stringifyJson } from '../../../json/exact.js';
import type { Verdict } from '../../../judge/verdict.js';

const MARK = '[REDACTED-';
/** A member's name is gone, so the message may no longer be read as it was. */
const IN_NAME = /\[REDACTED-\d+\][^"\\]{0,200}\\*"\s*:/;
/** These rest on status codes and on what was sent, never on text. */
const NOT_FROM_TEXT = ['not-run', 'redirected', 'session-ended', 'awaiting-review'];

export const hasPlaceholder = (value: unknown): boolean => stringifyJson(value ?? null).includes(MARK);

interface Reach {
  inBodies: boolean;
  inNames: boolean;
  /** In headers that the case can look at. */
  inHeaders: boolean;
  inCase: boolean;
}

function reachIn(definition: Case, captures: Capture[]): Reach {
  const texts = captures.flatMap(({ request, response, stream, stderr }) => [
    request.body,
    response?.body,
    stream,
    stderr,
  ]);
  const marked = texts.flatMap((text) => (text?.includes(MARK) ? text : []));
  const { operation, input, body, expect, steps, control, workflow } = definition;
  const judged = stringifyJson({ operation, input, body, expect, steps, control, workflow });
  const readsHeaders = definition.check !== undefined || judged.includes('"headers"');
  const headers = captures.flatMap(({ response }) => response?.headers ?? []);
  const isRead = ([name = '']: string[]): boolean => readsHeaders || /^(content-type|.*\[REDACTED-.*)$/i.test(name);
  return {
    inBodies: marked.length > 0,
    inNames: marked.some((text) => IN_NAME.test(text)),
    inHeaders: hasPlaceholder(headers.filter(isRead)),
    inCase: judged.includes(MARK),
  };
}

/** An unmet expectation that no placeholder has a part in was unmet before redaction too. */
function isFirm({ subject, expected, observed }: Comparison, reach: Reach, definition: Case): boolean {
  const what = subject.replace(/^Step \d+: /, '');
  if (reach.inNames || (reach.inHeaders && !what.startsWith('$'))) return false;
  // Its words quote the server's message, which has no part in the outcome.
  if (what === 'Outcome') return !reach.inBodies || /^(result|(tool|protocol|http)-error)\b/.test(observed);
  if (`${subject}${expected}${observed}`.includes(MARK)) return false;
  if (!reach.inBodies && !reach.inHeaders) return true;
  // A placeholder can stand for a whole object, or turn a filter's choice.
  const isOneValue = observed !== 'nothing' && !/[?*]|\.\./.test(what);
  return definition.check === undefined && isOneValue && (what.startsWith('$') || what === 'Duration');
}

export function mayRestOnRedaction(
  recorded: Attempt,
  derived: Verdict,
  definition: Case,
  captures: Capture[],
): boolean {
  const reach = reachIn(definition, captures);
  // The scope can be redacted further at delivery without the attempt being marked.
  if (!reach.inCase && (recorded.recomputable || !(reach.inBodies || reach.inHeaders))) return false;
  const isUnanswered = captures.some(({ error }) => error?.code === derived.reasonCode);
  if (recorded.status === 'PASS' && (isUnanswered || NOT_FROM_TEXT.includes(derived.reasonCode))) return false;
  if (derived.reasonCode !== 'expectation-not-met' || recorded.status === 'FAIL') return true;
  // Redaction can make calls that differed look alike, and then another call is judged.
  const isAmbiguous = captures.some(({ origin, request }) => origin && request.body.includes(MARK)) && reach.inCase;
  return isAmbiguous || !derived.comparisons.some((each) => each.met === false && isFirm(each, reach, definition));
}
