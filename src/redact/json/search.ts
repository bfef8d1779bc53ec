/** Searches a JSON document: each key and value on its own, and each value for the place where it stands. */

import { PLACEHOLDER } from '../../formats/placeholders.js';
import { jsonPathStep } from '../../json/place.js';
import { MAX_LAYERS } from '../decode/layer.js';
import { searchAllEncodings } from '../decode/nesting.js';
import { detectAll, detectDeclared, detectKnown, dropAllowed, type SearchRules } from '../detect/detectors.js';
import { SplitValueSearch } from '../known/split-values.js';
import { type Detector, mergeSpans, type SecretSpan, shiftSpans } from '../secret-span.js';
import { noteColumns } from './columns.js';
import { closeCutString, findFragments } from './fragments.js';
import { decodeBase64Body, findByPlace, isOpaqueHandle } from './members.js';
import { PathSelection } from './path-rules.js';
import { isJsonDocument } from './tokens.js';
import { type Container, type Scalar, toDocumentSpans, walkJson } from './walk.js';

function spanWholeValue(value: string, rule: string, rules: SearchRules): SecretSpan[] {
  if (value.replace(PLACEHOLDER, '') === '') return [];
  return dropAllowed([{ start: 0, end: value.length, value, rule, basis: 'rule' }], rules);
}

function searchBase64Body(encoded: string, text: string, rules: SearchRules, searchString: Detector): SecretSpan[] {
  // A declared secret may itself be base64. The body cannot be encoded again then, so it is searched as any string is.
  if (detectKnown(encoded, rules).length > 0) return searchString(encoded);
  const spans = mergeSpans(searchString(text));
  const [first] = spans;
  return first ? [{ ...first, start: 0, end: encoded.length, quote: undefined, body: { text, spans } }] : [];
}

function searchScalar(scalar: Scalar, container: Container, rules: SearchRules, searchString: Detector): SecretSpan[] {
  const body = decodeBase64Body(scalar, container);
  if (body !== undefined) return searchBase64Body(scalar.text, body, rules, searchString);
  const byPlace = rules.positions ? dropAllowed(findByPlace(scalar, container), rules) : [];
  if (scalar.isNumber || isOpaqueHandle(scalar)) {
    return searchAllEncodings(scalar.text, (layer) => detectDeclared(layer, rules)).concat(byPlace);
  }
  return byPlace.concat(searchString(scalar.text));
}

/** `searchString` searches what a string holds, which may be JSON again. Places are those of the outermost document. */
export function searchJson(
  document: string,
  rules: SearchRules,
  searchString: Detector,
  isOutermost: boolean,
): SecretSpan[] {
  const spans: SecretSpan[] = [];
  const selection = new PathSelection(document, rules.paths);
  const lines = new SplitValueSearch(document, rules.known);
  walkJson(document, 0, {
    onKey(key) {
      const found = searchAllEncodings(key.text, (layer) => detectAll(layer, rules));
      for (const span of toDocumentSpans(document, key, found)) spans.push(span);
    },
    onOpen: (container) => selection.enter(container),
    onClose: noteColumns,
    onScalar(scalar, container) {
      lines.add(scalar);
      const rule = selection.findRule(scalar, container);
      const found = rule
        ? spanWholeValue(scalar.text, rule, rules)
        : searchScalar(scalar, container, rules, searchString);
      if (found.length === 0) return;
      const place = isOutermost ? container.path + jsonPathStep(scalar.key) : undefined;
      for (const span of toDocumentSpans(document, scalar, found, place)) spans.push(span);
    },
  });
  return spans.concat(lines.findOverLines());
}

/** Applies the path rules to JSON that is cut off, broken or set in other text. Each piece counts as a document. */
export function searchFragmentsByPath(text: string, rules: SearchRules, depth: number): SecretSpan[] {
  if (rules.paths.length === 0 || depth >= MAX_LAYERS) return [];
  // Only what a rule finds is kept, so guessing by position would be wasted.
  const withoutPositions = { ...rules, positions: false };
  const searchString: Detector = (content) => searchFragmentsByPath(content, rules, depth + 1);
  const spans: SecretSpan[] = [];
  for (const { start, end } of findFragments(text)) {
    const fragment = text.slice(start, end);
    const document = isJsonDocument(fragment) ? fragment : closeCutString(fragment);
    const found = searchJson(document, withoutPositions, searchString, depth === 0);
    for (const span of shiftSpans(found, start)) {
      if (span.basis !== 'rule' || span.start >= end) continue;
      // A base64 body goes whole. Only path rules have searched it here, so encoding it again would keep other secrets.
      spans.push({ ...span, end: Math.min(span.end, end), body: undefined });
    }
  }
  return spans;
}
