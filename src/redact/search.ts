/** Searches a text once: along its JSON structure where it has one, and down through its encodings. */
import { decodeEscapes } from './decode/escapes.js';
import { MAX_LAYERS, toSourceSpans } from './decode/layer.js';
import { searchAllEncodings } from './decode/nesting.js';
import { detectAll, type SearchRules } from './detect/detectors.js';
import { findMessageLines } from './json/lines.js';
import { searchFragmentsByPath, searchJson } from './json/search.js';
import { isJsonDocument } from './json/tokens.js';
import { SplitValueSearch } from './known/split-values.js';
import { type Detector, mergeSpans, type SecretSpan, shiftSpans } from './secret-span.js';

export interface TextTraits {
  /** It is traffic or a file. A sentence is not: it may quote JSON that is cut off, and then go on. */
  isVerbatim?: boolean;
  /** It is traffic in which a secret may have lost its start or end. */
  isCut?: boolean;
}

function searchPlain(text: string, rules: SearchRules): SecretSpan[] {
  return searchAllEncodings(text, (layer) => detectAll(layer, rules));
}

/** The path rules also apply with the escapes undone, since a logger may quote its JSON or colour it. */
function searchVerbatim(text: string, rules: SearchRules, depth: number): SecretSpan[] {
  const spans = searchPlain(text, rules);
  const unescaped = rules.paths.length > 0 ? decodeEscapes(text) : undefined;
  if (!unescaped) return spans;
  return spans.concat(toSourceSpans(unescaped, searchFragmentsByPath(unescaped.text, rules, depth + 1)));
}

function searchDocument(document: string, rules: SearchRules, depth: number): SecretSpan[] {
  return searchJson(document, rules, (content) => searchText(content, rules, depth + 1, true), depth === 0);
}

/** Searches each line of JSON as a document, and what stands between those lines with `searchOther`. */
function searchLines(text: string, rules: SearchRules, depth: number, searchOther: Detector): SecretSpan[] {
  const spans: SecretSpan[] = [];
  const add = (found: SecretSpan[], offset: number): void => {
    for (const span of shiftSpans(found, offset)) spans.push(span);
  };
  const split = new SplitValueSearch(text, rules.known);
  let plainStart = 0;
  for (const line of findMessageLines(text)) {
    split.addLine(line);
    if (!isJsonDocument(line.text)) continue;
    add(searchOther(text.slice(plainStart, line.start)), plainStart);
    add(searchDocument(line.text, rules, depth), line.start);
    plainStart = line.start + line.text.length;
  }
  add(searchOther(text.slice(plainStart)), plainStart);
  return spans.concat(split.findOverCuts(), split.findOverLines());
}

/** `depth` counts the JSON strings that the text stands in. */
function searchText(text: string, rules: SearchRules, depth: number, isVerbatim: boolean): SecretSpan[] {
  if (depth >= MAX_LAYERS) return searchPlain(text, rules);
  if (isJsonDocument(text)) return searchDocument(text, rules, depth);
  const searchOther: Detector = (part) => (isVerbatim ? searchVerbatim(part, rules, depth) : searchPlain(part, rules));
  const spans = /[\r\n]/.test(text) ? searchLines(text, rules, depth, searchOther) : searchOther(text);
  // A fragment may span lines that were searched apart.
  return isVerbatim ? spans.concat(searchFragmentsByPath(text, rules, depth)) : spans;
}

/** The spans are sorted, and none overlap. */
export function findSecrets(
  text: string,
  rules: SearchRules,
  { isCut = false, isVerbatim = isCut }: TextTraits,
): SecretSpan[] {
  const spans = searchText(text, rules, 0, isVerbatim);
  const remnants = isCut ? searchAllEncodings(text, (layer) => rules.known.findCut(layer)) : [];
  return mergeSpans(spans.concat(remnants));
}
