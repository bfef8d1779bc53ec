/** One pass over a text: through its JSON structure where it has one, and down through its encodings. */
import { isUtf8 } from 'node:buffer';
import { JSONPathEnvironment } from 'json-p3';
import { addAll, type Detector, type Finding, lastAtMost, matchesOf, merged, PLACEHOLDER, shifted } from './finding.js';
import { findByPlace, isBase64Body, isOpaqueHandle } from './json-members.js';
import { type Container, isJsonDocument, keysTo, type Scalar, type Token, walkJson } from './json-walk.js';
import type { KnownValues } from './known-values.js';
import { jsonUnescaped, type Layer, type UnescapedLayer, unescaped, unpacked } from './layers.js';
import { findPositions } from './positions.js';
import { findShapes } from './shapes.js';

const MAX_LAYERS = 20;
const jsonPaths = new JSONPathEnvironment({ maxRecursionDepth: 1000 });

export interface SearchRules {
  known: KnownValues;
  patterns: Detector[];
  paths: { path: string; rule: string }[];
  allowed: Set<string>;
  /** Which of the built-in ways to find undeclared secrets are used. */
  shapes: boolean;
  positions: boolean;
}

/** A string that may be one piece of a longer text that is streamed. */
interface Piece {
  text: string;
  toSource(findings: Finding[]): Finding[];
}

function through(layer: Layer | undefined, findings: Finding[]): Finding[] {
  if (!layer) return findings;
  return findings.map((finding) => {
    const [start, end] = layer.origin(finding.start, finding.end);
    return { ...finding, start, end };
  });
}

/** Looks at the text and at everything that it decodes to. */
export function inLayers(text: string, detect: Detector, depth = 0, parent?: UnescapedLayer): Finding[] {
  const findings = detect(text);
  if (depth >= MAX_LAYERS || text.length < 8) return findings;
  const plain = unescaped(text);
  if (plain) addAll(findings, through(plain, inLayers(plain.text, detect, depth + 1, plain)));
  const packed = unpacked(text, parent?.touches ?? (() => true));
  if (packed) addAll(findings, through(packed, inLayers(packed.text, detect, depth + 1)));
  return findings;
}

/** From offsets in a token's decoded text to offsets in its document. */
function outOfToken(source: string, token: Token, findings: Finding[]): Finding[] {
  const [first] = findings;
  if (!first) return findings;
  if (token.isNumber) return [{ ...first, start: token.start, end: token.end, quote: '"' }];
  const raw = source.slice(token.start, token.end);
  const requoted = findings.map((f) => (f.quote ? { ...f, quote: JSON.stringify(f.quote).slice(1, -1) } : f));
  return shifted(through(raw.length === token.text.length ? undefined : jsonUnescaped(raw), requoted), token.start);
}

function placeOf(keys: (string | number)[]): string {
  const steps = keys.map((key) => (/^[A-Za-z_]\w*$/.test(String(key)) ? `.${key}` : `[${JSON.stringify(key)}]`));
  return `$${steps.join('')}`;
}

export class Search {
  readonly #rules: SearchRules;
  // Header names and the like come by the thousand.
  readonly #seen = new Map<string, Finding[]>();

  constructor(rules: SearchRules) {
    this.#rules = rules;
  }

  /** `isCut` says that a secret may have lost its start or end. */
  find(text: string, isCut = false): Finding[] {
    const cut = isCut ? inLayers(text, (layer) => this.#rules.known.findCut(layer)) : [];
    return merged(this.#inText(text, 0).concat(cut));
  }

  readonly #detectDeclared: Detector = (text) => {
    const findings = this.#rules.known.find(text);
    for (const detect of this.#rules.patterns) addAll(findings, this.#unlessAllowed(detect(text)));
    return findings;
  };

  readonly #detect: Detector = (text) => {
    const findings = this.#detectDeclared(text);
    if (this.#rules.shapes) addAll(findings, this.#unlessAllowed(findShapes(text)));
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

  #unlessAllowed(findings: Finding[]): Finding[] {
    return findings.length ? findings.filter(({ value }) => !this.#rules.allowed.has(value)) : findings;
  }

  #inText(text: string, depth: number): Finding[] {
    const isShort = text.length <= 256;
    const seen = isShort ? this.#seen.get(text) : undefined;
    if (seen) return seen;
    let findings: Finding[];
    if (depth >= MAX_LAYERS) findings = inLayers(text, this.#detect);
    else if (isJsonDocument(text)) findings = this.#inJson(text, depth);
    else findings = text.includes('\n') ? this.#inLines(text, depth) : inLayers(text, this.#detect);
    if (isShort && this.#seen.size < 200_000) this.#seen.set(text, findings);
    return findings;
  }

  /** Standard output and event streams: lines of JSON, and other text between them. */
  #inLines(text: string, depth: number): Finding[] {
    const findings: Finding[] = [];
    const streams = new Map<string | number, Piece[]>();
    const addPiece = (key: string | number, piece: Piece): void =>
      void (streams.get(key)?.push(piece) ?? streams.set(key, [piece]));
    let plainFrom = 0;
    const flushPlain = (to: number): void =>
      addAll(findings, shifted(inLayers(text.slice(plainFrom, to), this.#detect), plainFrom));
    for (const { 0: line, 1: field = '', index } of matchesOf(/(?<![^\r\n])(?:(data: ?)|(?=[{[]))[^\r\n]+/g, text)) {
      const [start, content] = [index + field.length, line.slice(field.length)];
      if (!isJsonDocument(content)) {
        if (field) addPiece('', { text: content, toSource: (found) => shifted(found, start) });
        continue;
      }
      flushPlain(start);
      plainFrom = start + content.length;
      const onString = (scalar: Scalar): void =>
        addPiece(scalar.key, {
          text: scalar.text,
          toSource: (found) => shifted(outOfToken(content, scalar, found), start),
        });
      addAll(findings, shifted(this.#inJson(content, depth, onString), start));
    }
    flushPlain(text.length);
    for (const pieces of streams.values()) addAll(findings, this.#acrossPieces(pieces));
    return findings;
  }

  /** Known values that are cut across events: the strings under one key, or the data lines, are read as one. */
  #acrossPieces(pieces: Piece[]): Finding[] {
    if (pieces.length < 2) return [];
    const starts: number[] = [];
    pieces.reduce((offset, { text }) => starts.push(offset) && offset + text.length, 0);
    const whole = pieces.map(({ text }) => text).join('');
    return merged(inLayers(whole, (layer) => this.#rules.known.find(layer))).flatMap((finding) => {
      const [first, last] = [lastAtMost(starts, finding.start), lastAtMost(starts, finding.end - 1)];
      if (first === last) return [];
      return pieces.slice(first, last + 1).flatMap(({ text, toSource }, index) => {
        const offset = starts[first + index] ?? 0;
        const part = {
          ...finding,
          start: Math.max(0, finding.start - offset),
          end: Math.min(text.length, finding.end - offset),
        };
        return text ? toSource([part]) : [];
      });
    });
  }

  #selectedByPaths(text: string): Map<string, string> {
    const selected = new Map<string, string>();
    for (const { path, rule } of this.#rules.paths) {
      try {
        for (const keys of jsonPaths.query(path, JSON.parse(text)).locations()) selected.set(placeOf(keys), rule);
      } catch {
        // Nested too deep to tell what the rule covers, so it covers everything.
        selected.set('$', rule);
      }
    }
    return selected;
  }

  #inJson(text: string, depth: number, onString?: (scalar: Scalar) => void): Finding[] {
    const findings: Finding[] = [];
    const selected = this.#selectedByPaths(text);
    walkJson(text, {
      onKey: (token) => addAll(findings, outOfToken(text, token, this.#inText(token.text, MAX_LAYERS))),
      onContainer: (container) => {
        for (const scalar of container.scalars) {
          if (!scalar.isNumber) onString?.(scalar);
          const keys = (): (string | number)[] => [...keysTo(container), scalar.key].slice(0, 200);
          const rule = selected.size
            ? (keys()
                .map((_, n, all) => selected.get(placeOf(all.slice(0, n + 1))))
                .find(Boolean) ?? selected.get('$'))
            : undefined;
          const found = rule ? this.#wholly(scalar, rule) : this.#inScalar(scalar, container, depth);
          if (found.length === 0) continue;
          const place = placeOf(keys());
          addAll(
            findings,
            outOfToken(text, scalar, found).map((finding) => ({ ...finding, place })),
          );
        }
      },
    });
    return findings;
  }

  #wholly({ text: value }: Scalar, rule: string): Finding[] {
    if (value.replace(PLACEHOLDER, '') === '') return [];
    return this.#unlessAllowed([{ start: 0, end: value.length, value, rule, basis: 'rule' }]);
  }

  #inScalar(scalar: Scalar, container: Container, depth: number): Finding[] {
    const { text } = scalar;
    const byPlace = this.#rules.positions ? this.#unlessAllowed(findByPlace(scalar, container)) : [];
    if (scalar.isNumber || isOpaqueHandle(scalar)) return inLayers(text, this.#detectDeclared).concat(byPlace);
    const bytes = isBase64Body(scalar, container) ? Buffer.from(text, 'base64') : undefined;
    if (!bytes || !isUtf8(bytes) || bytes.toString('base64') !== text)
      return byPlace.concat(this.#inText(text, depth + 1));
    const inner = { text: bytes.toString(), findings: merged(this.#inText(bytes.toString(), depth + 1)) };
    const [first] = inner.findings;
    // A declared secret may itself be base64.
    const outer = this.#rules.known.find(text);
    return outer.length || !first ? outer : [{ ...first, start: 0, end: text.length, quote: undefined, inner }];
  }
}
