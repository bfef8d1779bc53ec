/** Undoes one level of encoding, and remembers where each character came from. */
import { decodeHTMLStrict } from 'entities/decode';
import { lastAtMost, MIN_SECRET_LENGTH, matchesOf } from './finding.js';

export interface Layer {
  text: string;
  /** The span of the encoded text that a span of this one came from. */
  origin(start: number, end: number): [number, number];
}

export interface UnescapedLayer extends Layer {
  /** Whether an escape was undone within this span or at its edge. */
  touches(start: number, end: number): boolean;
}

const JSON_ESCAPE = /\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt])/g;
const ANY_ESCAPE = new RegExp(
  [
    JSON_ESCAPE.source,
    String.raw`\\x[0-9a-fA-F]{2}|\\'`,
    '%[0-9a-fA-F]{2}',
    String.raw`&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,15});`,
    // The line breaks in wrapped base64 or hex.
    String.raw`\r?\n(?<=[A-Za-z0-9+/]{60}\r?\n)(?=[A-Za-z0-9+/])`,
  ].join('|'),
  'g',
);
const CONTROLS: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

function decodeEscape(sequence: string): string {
  const fromHex = (digits: string): string => String.fromCharCode(Number.parseInt(digits, 16));
  if (sequence[0] === '%') return fromHex(sequence.slice(1));
  if (sequence[0] === '&') return decodeHTMLStrict(sequence);
  if (sequence[0] !== '\\') return '';
  return sequence.length > 2 ? fromHex(sequence.slice(2)) : (CONTROLS[sequence.charAt(1)] ?? sequence.charAt(1));
}

function replaced(source: string, pattern: RegExp): UnescapedLayer | undefined {
  // For each escape: where it starts and ends in the new text, and in the source.
  const [starts, ends, sourceStarts, sourceEnds]: [number[], number[], number[], number[]] = [[], [], [], []];
  let removed = 0;
  const text = source.replace(pattern, (sequence: string, offset: number) => {
    const decoded = decodeEscape(sequence);
    if (decoded === sequence) return sequence;
    starts.push(offset - removed);
    ends.push(offset - removed + decoded.length);
    sourceStarts.push(offset);
    sourceEnds.push(offset + sequence.length);
    removed += sequence.length - decoded.length;
    return decoded;
  });
  if (starts.length === 0) return undefined;
  const sourceOf = (position: number): [number, number] => {
    const index = lastAtMost(starts, position);
    if (position < (ends[index] ?? 0)) return [sourceStarts[index] ?? 0, sourceEnds[index] ?? 0];
    const plain = position + (sourceEnds[index] ?? 0) - (ends[index] ?? 0);
    return [plain, plain + 1];
  };
  return {
    text,
    origin: (start, end) => [sourceOf(start)[0], sourceOf(end - 1)[1]],
    touches: (start, end) => (ends[lastAtMost(starts, end)] ?? -1) >= start,
  };
}

/** Backslash escapes, percent-encoding and HTML entities, all at once. A percent-encoded byte becomes one character. */
export function unescaped(text: string): UnescapedLayer | undefined {
  return /[\\%&\n]/.test(text) ? replaced(text, ANY_ESCAPE) : undefined;
}

/** The inside of a JSON string, exactly. */
export function jsonUnescaped(text: string): Layer | undefined {
  return replaced(text, JSON_ESCAPE);
}

const BASE64_RUN = /[A-Za-z0-9+/_-]{11,}/g;
const HEX_RUN = /[0-9a-fA-F]{16,}/g;

/** How many bytes at this position make one character of text, or 0. */
function textLength(bytes: Buffer, position: number): number {
  const byte = bytes[position] ?? 0;
  if (byte < 0x7f) return byte >= 0x20 || byte === 9 || byte === 10 || byte === 13 ? 1 : 0;
  const length = byte < 0xc2 || byte > 0xf4 ? 0 : byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4;
  for (let next = 1; next < length; next++) if (((bytes[position + next] ?? 0) & 0xc0) !== 0x80) return 0;
  return length;
}

/** The readable stretches of every base64 and hex run, at every alignment, a byte to a character and NUL between them. */
export function unpacked(source: string, isWanted: (start: number, end: number) => boolean): Layer | undefined {
  const stretches: { text: string; runStart: number; runEnd: number; firstByte: number; width: number }[] = [];
  const starts: number[] = [];
  let length = 0;
  const decode = (run: string, index: number, encoding: 'base64' | 'hex'): void => {
    const [alignments, width] = encoding === 'hex' ? [2, 2] : [4, 4 / 3];
    for (let skipped = 0; skipped < alignments; skipped++) {
      const bytes = Buffer.from(run.slice(skipped), encoding);
      for (let position = 0; position + MIN_SECRET_LENGTH <= bytes.length; position++) {
        const firstByte = position;
        for (let step = textLength(bytes, position); step > 0; step = textLength(bytes, position)) position += step;
        if (position - firstByte < MIN_SECRET_LENGTH) continue;
        const text = bytes.toString('latin1', firstByte, position);
        stretches.push({ text, runStart: index + skipped, runEnd: index + run.length, firstByte, width });
        starts.push(length);
        length += text.length + 1;
      }
    }
  };
  for (const { 0: run, index } of matchesOf(BASE64_RUN, source)) {
    if (!isWanted(index, index + run.length)) continue;
    decode(run, index, 'base64');
    for (const hex of matchesOf(HEX_RUN, run)) decode(hex[0], index + hex.index, 'hex');
  }
  if (stretches.length === 0) return undefined;
  return {
    text: stretches.map(({ text }) => text).join('\0'),
    origin: (start, end) => {
      const index = lastAtMost(starts, start);
      const { text = '', runStart = 0, runEnd = 0, firstByte = 0, width = 1 } = stretches[index] ?? {};
      const offset = starts[index] ?? 0;
      const from = runStart + Math.floor((firstByte + start - offset) * width);
      let to = Math.min(runEnd, runStart + Math.ceil((firstByte + Math.min(end - offset, text.length)) * width));
      // Padding would tell the secret's length.
      if (to === runEnd && width < 2) to += /^={0,2}/.exec(source.slice(to, to + 2))?.[0].length ?? 0;
      return [from, to];
    },
  };
}
