/** Pairs, lists and keys in JSON that is broken, cut off or set in other text. */

import { matchFrom } from '../matches.js';
import type { SecretSpan } from '../secret-span.js';
import { noteColumns } from './columns.js';
import { findByPlace } from './members.js';
import { scanJson } from './tokens.js';
import { type Container, type Scalar, toDocumentSpans, walkJson } from './walk.js';

// A plain `"name": "value"` needs no structure, and is found as a labelled value.
const NEEDS_STRUCTURE = /"(?:[vV]alue|kty)"|\[\s*"|"\s?:\s?\{/;
const FRAGMENT_START = /[{[](?=\s*(?:data:\s*)?["[{])/g;

/** The ranges that begin as an object or an array does, each as far as it is JSON. */
export function* findFragments(text: string): Generator<{ start: number; end: number }> {
  let match = matchFrom(FRAGMENT_START, text, 0);
  while (match) {
    let finalQuoteStart: number | undefined;
    const fault = scanJson(text, match.index, (kind, start) => {
      finalQuoteStart = kind === 'key' || kind === 'string' ? start : undefined;
    });
    const end = fault ?? text.length;
    yield { start: match.index, end };
    // A string that was cut off, as in a log, runs on into the next fragment and ends at its first quote.
    match = matchFrom(FRAGMENT_START, text, finalQuoteStart ?? end);
  }
}

export function findInJsonFragments(text: string): SecretSpan[] {
  if (!NEEDS_STRUCTURE.test(text)) return [];
  const spans: SecretSpan[] = [];
  const onScalar = (scalar: Scalar, container: Container): void => {
    if (scalar.isNumber) return;
    for (const span of toDocumentSpans(text, scalar, findByPlace(scalar, container))) spans.push(span);
  };
  for (const { start } of findFragments(text)) walkJson(text, start, { onScalar, onClose: noteColumns });
  return spans;
}
