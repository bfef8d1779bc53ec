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

/** These quotes close a string that was cut off, after a backslash too. */
export const closeCutString = (text: string): string => `${text}""`;

/** The ranges that begin as an object or an array does, each as far as it is JSON. */
export function* findFragments(text: string): Generator<{ start: number; end: number }> {
  const closed = closeCutString(text);
  let match = matchFrom(FRAGMENT_START, text, 0);
  while (match) {
    let finalStringStart: number | undefined;
    const fault = scanJson(closed, match.index, (kind, start) => {
      finalStringStart = kind === 'key' || kind === 'string' ? start : undefined;
    });
    const end = Math.min(fault ?? text.length, text.length);
    // A string right before the fault may have been cut off, as a log does, and have run on to the next quote. So it
    // ends with its line, and the next fragment may begin within it.
    const next = finalStringStart ?? end;
    const lineBreak = text.slice(next, end).search(/[\r\n]/);
    yield { start: match.index, end: lineBreak < 0 ? end : next + lineBreak };
    match = matchFrom(FRAGMENT_START, text, next);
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
