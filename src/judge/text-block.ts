/** A match with `in: text`: many tools return their data as JSON inside a text block. */
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import type { Comparison, Match } from '../formats/index.js';
import { type Json, listAt, parseJson, stringifyJson, TooDeepError, textAt } from '../json/exact.js';
import type { Keys } from '../json/place.js';
import { locateSyntaxError } from '../json/syntax-error.js';
import { compareMatch, compareWithoutValue } from './matches.js';

/** Where the blocks of a tool's result, of a resource and of a prompt stand in a reply. */
function listBlocks(reply: Json): Keys[] {
  const listPlaces = (list: string): Keys[] => listAt(reply, 'result', list).map((_, index) => ['result', list, index]);
  const content = [...listPlaces('content'), ...listPlaces('messages').map((place) => [...place, 'content'])];
  return [...content.filter((place) => textAt(reply, ...place, 'type') === 'text'), ...listPlaces('contents')];
}

function findFirstText(reply: Json): { text: string; location: Keys } | undefined {
  for (const block of listBlocks(reply)) {
    const text = textAt(reply, ...block, 'text');
    if (text !== undefined) return { text, location: [...block, 'text'] };
  }
  return undefined;
}

/** Where a value of the inner JSON begins, once the text is written as a JSON string. */
function findQuotedOffset(text: string, inner: Keys = []): number {
  const root = parseTree(text);
  const offset = (root && findNodeAtLocation(root, inner)?.offset) ?? 0;
  return stringifyJson(text.slice(0, offset)).length - 1;
}

export function compareTextMatch(match: Match, reply: Json | undefined): Comparison {
  if (reply === undefined) return compareMatch(match, undefined);
  const withoutValue = (observed: string, met: false | null, location?: Keys): Comparison =>
    compareWithoutValue(match, observed, `there was ${observed}`, met, { found: 0, location });
  const block = findFirstText(reply);
  if (!block) return withoutValue('a reply without a text block', false);

  const { text, location } = block;
  let root: Json;
  try {
    root = parseJson(text);
  } catch (error) {
    // The depth is evpack's own limit, so it is not held against the server.
    if (error instanceof TooDeepError) return withoutValue(`no answer, as ${error.message}`, null, location);
    const observed = `a first text block that is not JSON (${locateSyntaxError(text)}): ${stringifyJson(text)}`;
    return withoutValue(observed, false, location);
  }
  const comparison = compareMatch(match, root);
  if (comparison.met !== false) return comparison;
  // A location leads through the reply, in which the whole text is one value.
  return { ...comparison, location, differsAt: findQuotedOffset(text, comparison.location) };
}
