/**
 * Marks the places in a long JSON text where the search could find something, at any depth of nesting, so that it can
 * pass over the other strings. It may mark too much, and must never mark too little: a new way of finding secrets
 * needs its cue here.
 */
import { addAll, lastAtMost } from './finding.js';
import type { KnownValues } from './known-values.js';
import { type Layer, MAX_LAYERS } from './layers.js';
import { unitsOf, unpacked } from './packed.js';
import { couldBeToken } from './shapes.js';

// Every name that marks a credential has one of these near its end.
const WORDS =
  'pass pwd secret token key credential jwt bearer basic auth cookie session verifier assertion otp signature kty ya29'.split(
    ' ',
  );
const SHORT_WORDS = 'pat code sig sid state'.split(' ');
const CUE = new RegExp(
  [
    `(?:${WORDS.join('|')})[a-z0-9]{0,18}(?![+/]?[a-z0-9])`,
    `(?:${SHORT_WORDS.join('|')}|pw)(?:s|value|string|base64|b64|hex|pem)?\\d{0,4}(?![a-z0-9+/])`,
    // Escapes other than those of JSON within JSON, which change no word.
    String.raw`\\[ux/'bf]|%[0-9a-f]{2}|&#?\w{2,16};`,
    String.raw`@(?:tcp|unix)\(|@(?<=:\/\/\S{0,800}@)|-u[ =]|--user`,
    // A further line of JSON, or of wrapped base64.
    String.raw`(?:\\[nr]|[\n\r])[{[]`,
  ].join('|'),
  'iy',
);
const LINE_BREAK = /\\*[\r\n]|\\+[rn]/y;

/** For three characters, by their low six bits with the case folded, whether a cue can begin with them. */
const BEGINS_CUE = new Uint8Array(1 << 18);
const FOLDED = Uint8Array.from({ length: 256 }, (_, unit) => (unit < 64 ? (unit & 31) | 32 : unit & 31));

for (const start of [
  ...WORDS,
  ...SHORT_WORDS,
  'data',
  'pw',
  '-u',
  '--u',
  '%',
  '&',
  '@',
  ...[..."ux/'bf"].map((letter) => `\\${letter}`),
  ...['\n', '\r', '\\n', '\\r'].map((end) => `${end}[`),
]) {
  const known = [...start.slice(0, 3)].reduce(
    (bits, character) => (bits << 6) | (FOLDED[character.charCodeAt(0)] ?? 0),
    0,
  );
  const free = 6 * (3 - Math.min(start.length, 3));
  BEGINS_CUE.fill(1, known << free, (known + 1) << free);
}

/** Two characters, folded at once. */
const FOLDED_PAIRS = new Uint16Array(1 << 16);
for (let pair = 0; pair < FOLDED_PAIRS.length; pair++)
  FOLDED_PAIRS[pair] = ((FOLDED[pair >> 8] as number) << 6) | (FOLDED[pair & 255] as number);

/** Calls back where a cue might begin. Four characters are read at a time, as most of a text has none. */
function eachCandidate(units: Uint8Array, onCandidate: (index: number) => void): void {
  const view = new DataView(units.buffer, units.byteOffset, units.length);
  const [begins, pairs] = [BEGINS_CUE, FOLDED_PAIRS];
  let index = 0;
  for (let before = 0; index + 4 <= units.length; index += 4) {
    const word = view.getInt32(index);
    const four = ((pairs[word >>> 16] as number) << 12) | (pairs[word & 0xffff] as number);
    if (begins[((before << 6) | (four >> 18)) & 0x3ffff] === 1 && index > 0) onCandidate(index - 2);
    if (begins[((before << 12) | (four >> 12)) & 0x3ffff] === 1 && index > 0) onCandidate(index - 1);
    if (begins[four >> 6] === 1) onCandidate(index);
    if (begins[four & 0x3ffff] === 1) onCandidate(index + 1);
    before = four;
  }
  // Fewer than four are left.
  for (index = Math.max(0, index - 2); index + 3 <= units.length; index++) onCandidate(index);
}

function matchesAt(pattern: RegExp, text: string, index: number): boolean {
  pattern.lastIndex = index;
  return pattern.test(text);
}

export type Marks = (start: number, end: number) => boolean;

export class Sieve {
  readonly #units: Uint8Array;
  readonly #cues: number[] = [];
  /** Where `data:` stands. Two in one string make a stream, across whose events a secret may be cut. */
  readonly #dataLines: number[] = [];
  readonly #packed?: { layer: Layer; sieve: Sieve };

  constructor(text: string, depth = 0) {
    this.#units = unitsOf(text);
    this.#findCues(text);
    const layer = unpacked(this.#units, (start, end) => {
      if (couldBeToken(text, start, end) || (end - start >= 60 && matchesAt(LINE_BREAK, text, end)))
        this.#cues.push(start);
      return depth < MAX_LAYERS;
    });
    this.#packed = layer && { layer, sieve: new Sieve(layer.text, depth + 1) };
  }

  /** The marks under what is known now. Everything else is worked out once. */
  marks(known: KnownValues): Marks {
    const offsets = this.#offsets(known).sort((a, b) => a - b);
    const lines = this.#dataLines;
    // Most questions fall into the same gap between marks as the one before.
    let [gapStart, gapEnd] = [0, 0];
    return (start, end) => {
      if (start < gapStart || end > gapEnd) {
        const before = lastAtMost(offsets, start - 1);
        gapStart = (offsets[before] ?? -1) + 1;
        gapEnd = offsets[before + 1] ?? Infinity;
      }
      return end > gapEnd || (end - start > 20 && (lines[lastAtMost(lines, end) - 1] ?? -1) >= start);
    };
  }

  #offsets(known: KnownValues): number[] {
    const offsets = known.anchorsIn(this.#units).concat(this.#cues);
    if (!this.#packed) return offsets;
    const { layer, sieve } = this.#packed;
    const inner = sieve.#offsets(known).concat(sieve.#dataLines);
    addAll(
      offsets,
      inner.map((offset) => layer.origin(offset, offset + 1)[0]),
    );
    return offsets;
  }

  #findCues(text: string): void {
    eachCandidate(this.#units, (index) => {
      if (text.startsWith('data:', index)) this.#dataLines.push(index);
      else if (matchesAt(CUE, text, index)) this.#cues.push(index);
    });
  }
}
