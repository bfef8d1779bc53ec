/** Pairs, lists and keys in JSON that is broken, cut off or set in other text. */

import { matchFrom } from '../matches.js';
import type { SecretSpan } from '../secret-span.js';
import { noteColumns } from './columns.js';
import { findByPlace } from './members.js';
import { type Container, type Scalar, toDocumentSpans, walkJson } from './walk.js';

// A plain `"name": "value"` needs no structure, and is found as a labelled value.
const NEEDS_STRUCTURE = /"(?:[vV]alue|kty)"|\[\s*"|"\s?:\s?\{/;
export const FRAGMENT_START = /[{[](?=\s*["[{])/g;

export function findInJsonFragments(text: string): SecretSpan[] {
  if (!NEEDS_STRUCTURE.test(text)) return [];
  const spans: SecretSpan[] = [];
  const onScalar = (scalar: Scalar, container: Container): void => {
    if (scalar.isNumber) return;
    for (const span of toDocumentSpans(text, scalar, findByPlace(scalar, container))) spans.push(span);
  };
  let start = matchFrom(FRAGMENT_START, text, 0);
  while (start) {
    const fault = walkJson(text, start.index, { onScalar, onClose: noteColumns });
    start = matchFrom(FRAGMENT_START, text, fault ?? text.length);
  }
  return spans;
}
