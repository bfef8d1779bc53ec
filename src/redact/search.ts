/** One pass over a text: through its JSON structure where it has one, and down through its encodings. */
import { isUtf8 } from 'node:buffer';
import { JSONPathEnvironment } from 'json-p3';
import {
  addAll,
  type Detector,
  type Finding,
  lastAtMost,
  matchesOf,
  merged,
  moved,
  PLACEHOLDER,
  shifted,
} from './finding.js';
import { findByPlace, isBase64Body, isOpaqueHandle } from './json-members.js';
import { type JsonTokens, jsonTokensOf } from './json-tokens.js';
import { type Container, type Scalar, walkJson } from './json-walk.js';
import type { KnownValues } from './known-values.js';
import { MAX_LAYERS } from './layers.js';
import { inLayers, outOfToken } from './nesting.js';
import { findPositions } from './positions.js';
import { findShapes } from './shapes.js';
import { type Marks, Sieve } from './sieve.js';
import { acrossPieces, type Piece } from './streams.js';

// Below this, setting up a sieve costs more than it saves.
const SIEVED_FROM = 4096;
const EVERYWHERE: Marks = () => true;
const jsonPaths = new JSONPathEnvironment({ maxRecursionDepth: 200 });

export interface SearchRules {
  known: KnownValues;
  patterns: Detector[];
  paths: { path: string; rule: string }[];
  allowed: Set<string>;
  /** Whether a value counts as a secret for the name that it stands under. */
  positions: boolean;
}

/** What does not depend on the known values, and so serves for a second pass too. */
interface Prepared {
  tokens: JsonTokens;
  sieve?: Sieve;
}

function stepTo(key: string | number): string {
  if (typeof key === 'number') return `[${key}]`;
  return /^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}

function placeOf(keys: (string | number)[]): string {
  return keys.reduce<string>((place, key) => place + stepTo(key), '$');
}

function ruleCovering(keys: Container['keys'], selected: Map<string, string>): string | undefined {
  const ways = keys.map((_, index) => keys.slice(0, index + 1));
  return [[], ...ways].map((way) => selected.get(placeOf(way))).find(Boolean);
}

export class Search {
  readonly #rules: SearchRules;
  // Header names and the like come by the thousand. The answers hold until another value is known.
  readonly #seen = new Map<string, Finding[]>();
  #seenWith = 0;
  readonly #longTexts = new Map<string, Prepared>();

  constructor(rules: SearchRules) {
    this.#rules = rules;
  }

  /** `isCut` says that a secret may have lost its start or end. */
  find(text: string, isCut = false): Finding[] {
    if (this.#seenWith !== this.#rules.known.size) this.#seen.clear();
    this.#seenWith = this.#rules.known.size;
    const cut = isCut ? inLayers(text, (layer) => this.#rules.known.findCut(layer)) : [];
    return merged(this.#inText(text, 0).concat(cut));
  }

  readonly #detectDeclared: Detector = (text) => {
    const findings = this.#known(text);
    for (const detect of this.#rules.patterns) addAll(findings, this.#unlessAllowed(detect(text)));
    return findings;
  };

  readonly #detect: Detector = (text) => {
    const findings = this.#detectDeclared(text);
    addAll(findings, this.#unlessAllowed(findShapes(text)));
    if (this.#rules.positions) addAll(findings, this.#unlessAllowed(findPositions(text)));
    if (findings.length === 0 || !text.includes('[REDACTED-')) return findings;
    // What is already a placeholder stays one.
    const placeholders = matchesOf(PLACEHOLDER, text);
    const starts = placeholders.map(({ index }) => index);
    return findings.filter(({ start, end }) => {
      const before = placeholders[lastAtMost(starts, start)];
      return !before || end > before.index + before[0].length;
    });
  };

  #known(text: string): Finding[] {
    const { known, allowed } = this.#rules;
    return known.find(text).filter(({ basis, value }) => basis === 'known' || !allowed.has(value));
  }

  #unlessAllowed(findings: Finding[]): Finding[] {
    return findings.length ? findings.filter(({ value }) => !this.#rules.allowed.has(value)) : findings;
  }

  #inText(text: string, depth: number): Finding[] {
    const isShort = text.length <= 256;
    const seen = isShort ? this.#seen.get(text) : undefined;
    if (seen) return seen;
    const findings =
      depth >= MAX_LAYERS
        ? inLayers(text, this.#detect)
        : (this.#inJson(text, depth) ??
          (/[\r\n]/.test(text) ? this.#inLines(text, depth) : inLayers(text, this.#detect)));
    if (isShort && this.#seen.size < 200_000) this.#seen.set(text, findings);
    return findings;
  }

  /** Standard output and event streams: lines of JSON, and other text between them. */
  #inLines(text: string, depth: number): Finding[] {
    const findings: Finding[] = [];
    const pieces: Piece[] = [];
    let plainFrom = 0;
    const flushPlain = (to: number): void =>
      addAll(findings, shifted(inLayers(text.slice(plainFrom, to), this.#detect), plainFrom));
    const lines = matchesOf(/(?<![^\r\n])(?:(data: ?)|(?=[{[]))[^\r\n]+/g, text);
    for (const { 0: line, 1: field = '', index } of lines) {
      const [start, content] = [index + field.length, line.slice(field.length)];
      const onString = (scalar: Scalar): void =>
        void pieces.push({
          key: scalar.key,
          text: scalar.text,
          toSource: (found) => shifted(outOfToken(content, scalar, found), start),
        });
      const found = this.#inJson(content, depth, lines.length > 1 ? onString : undefined);
      if (found) {
        flushPlain(start);
        plainFrom = start + content.length;
        addAll(findings, shifted(found, start));
      } else if (field) pieces.push({ key: '', text: content, toSource: (each) => shifted(each, start) });
    }
    flushPlain(text.length);
    return findings.concat(acrossPieces(pieces, this.#rules.known));
  }

  #prepared(text: string): Prepared {
    if (text.length < SIEVED_FROM) return { tokens: jsonTokensOf(text) };
    const prepared = this.#longTexts.get(text) ?? { tokens: jsonTokensOf(text) };
    // V8 hashes a long string by its length alone, so only a few can be kept.
    if (this.#longTexts.size < 16) this.#longTexts.set(text, prepared);
    return prepared;
  }

  #marksIn(text: string, prepared: Prepared): Marks {
    const { known, patterns, paths } = this.#rules;
    // The consultant's rules could match anything.
    if (text.length < SIEVED_FROM || patterns.length > 0 || paths.length > 0 || !known.hasPlainAnchors)
      return EVERYWHERE;
    prepared.sieve ??= new Sieve(text);
    return prepared.sieve.marks(known);
  }

  #selectedByPaths(text: string): Map<string, string> {
    const selected = new Map<string, string>();
    for (const { path, rule } of this.#rules.paths) {
      try {
        for (const keys of jsonPaths.query(path, JSON.parse(text)).locations()) selected.set(placeOf(keys), rule);
      } catch (error) {
        // If it is nested too deep to tell what the rule covers, the rule covers everything.
        if (!(error instanceof SyntaxError)) selected.set('$', rule);
      }
    }
    return selected;
  }

  /** Undefined if the text is not JSON. */
  #inJson(text: string, depth: number, onString?: (scalar: Scalar) => void): Finding[] | undefined {
    if (!/^\s*[{[]/.test(text) || !/[}\]]/.test(text.trimEnd().slice(-1))) return undefined;
    const prepared = this.#prepared(text);
    const isJson = prepared.tokens.fault < 0;
    // The strings before a fault may still be pieces of a stream.
    if (!isJson && !onString) return undefined;
    const findings: Finding[] = [];
    const selected = this.#selectedByPaths(text);
    const isMarked = onString ? EVERYWHERE : this.#marksIn(text, prepared);
    walkJson(text, prepared.tokens, isMarked, (container) => {
      for (const name of container.names) {
        if (isMarked(name.start, name.end))
          addAll(findings, outOfToken(text, name, this.#inText(name.text, MAX_LAYERS)));
      }
      for (const scalar of container.scalars) {
        if (!scalar.isNumber) onString?.(scalar);
        const rule = selected.size ? ruleCovering([...container.keys, scalar.key], selected) : undefined;
        const found = rule
          ? this.#wholly(scalar, rule)
          : this.#inScalar(scalar, container, depth, isMarked(scalar.start, scalar.end));
        if (found.length === 0) continue;
        const place = placeOf(container.keys) + stepTo(scalar.key);
        for (const each of outOfToken(text, scalar, found)) findings.push(moved(each, each.start, each.end, place));
      }
    });
    return isJson ? findings : undefined;
  }

  #wholly({ text: value }: Scalar, rule: string): Finding[] {
    if (value.replace(PLACEHOLDER, '') === '') return [];
    return this.#unlessAllowed([{ start: 0, end: value.length, value, rule, basis: 'rule' }]);
  }

  #inScalar(scalar: Scalar, container: Container, depth: number, isMarked: boolean): Finding[] {
    const { text } = scalar;
    const byPlace = this.#rules.positions ? this.#unlessAllowed(findByPlace(scalar, container)) : [];
    if (!isMarked) return byPlace;
    if (scalar.isNumber || isOpaqueHandle(scalar)) return inLayers(text, this.#detectDeclared).concat(byPlace);
    const bytes = isBase64Body(scalar, container) ? Buffer.from(text, 'base64') : undefined;
    if (!bytes || !isUtf8(bytes) || bytes.toString('base64') !== text)
      return byPlace.concat(this.#inText(text, depth + 1));
    const inner = { text: bytes.toString(), findings: merged(this.#inText(bytes.toString(), depth + 1)) };
    const [first] = inner.findings;
    // A declared secret may itself be base64.
    const outer = this.#known(text);
    return outer.length || !first ? outer : [{ ...first, start: 0, end: text.length, quote: undefined, inner }];
  }
}
