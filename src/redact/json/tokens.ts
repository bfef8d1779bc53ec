/**
 * Finds where the tokens of JSON stand. Unlike a parser, it bears with a trailing comma, a raw control character, a
 * stray backslash and the NaN and Infinity that Python writes. It does not recurse, since a reply can nest without limit.
 */
import { matchFrom } from '../matches.js';

export type TokenKind = 'object' | 'array' | 'close' | 'key' | 'string' | 'number' | 'literal';

/** The range includes the quotes of a key or a string. */
export type TokenListener = (kind: TokenKind, start: number, end: number) => void;

const NUMBER_OR_LITERAL = /(-?\d[-+.\deE]*)|true|false|null|NaN|-?Infinity/y;
/** An event may spread its JSON over several lines, which each begin with this. A blank line ends the event. */
const EVENT_DATA_PREFIX = /(?<=[^\r\n](?:\r\n?|\n))data:/y;

/** The offset after the quote that closes the string at `start`, or undefined if none does. */
function findStringEnd(text: string, start: number): number | undefined {
  for (let quote = text.indexOf('"', start + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return undefined;
}

/**
 * Reads the object or array that begins at `from`. Gives the offset of the first fault, or undefined if the rest of the
 * text is that one value.
 */
export function scanJson(text: string, from: number, onToken?: TokenListener): number | undefined {
  const closers: string[] = [];
  let expected: 'key' | 'colon' | 'value' | 'comma' = 'value';
  let index = from;
  while (index < text.length) {
    const character = text.charAt(index);
    if (character <= ' ') {
      index++;
      continue;
    }
    const closer = closers.at(-1);
    const memberStart = closer === ']' ? 'value' : 'key';
    let end = index + 1;
    if ((character === '{' || character === '[') && expected === 'value') {
      const isArray: boolean = character === '[';
      closers.push(isArray ? ']' : '}');
      onToken?.(isArray ? 'array' : 'object', index, end);
      expected = isArray ? 'value' : 'key';
    } else if (closer === undefined) {
      return index;
    } else if (character === '"' && (expected === 'key' || expected === 'value')) {
      const stringEnd = findStringEnd(text, index);
      if (stringEnd === undefined) return text.length;
      end = stringEnd;
      onToken?.(expected === 'key' ? 'key' : 'string', index, end);
      expected = expected === 'key' ? 'colon' : 'comma';
    } else if (character === ':' && expected === 'colon') {
      expected = 'value';
    } else if (character === ',' && expected === 'comma') {
      expected = memberStart;
    } else if (character === closer && (expected === 'comma' || expected === memberStart)) {
      closers.pop();
      onToken?.('close', index, end);
      expected = 'comma';
    } else if (character === 'd' && matchFrom(EVENT_DATA_PREFIX, text, index)) {
      end = EVENT_DATA_PREFIX.lastIndex;
    } else {
      const bare = matchFrom(NUMBER_OR_LITERAL, text, index);
      if (!bare || expected !== 'value') return index;
      end = index + bare[0].length;
      onToken?.(bare[1] ? 'number' : 'literal', index, end);
      expected = 'comma';
    }
    index = end;
  }
  return closers.length === 0 && expected === 'comma' ? undefined : index;
}

/** Whether the text begins and ends as an object or an array does. */
export function isBracketed(text: string): boolean {
  return /^\s*[{[]/.test(text) && /[}\]]/.test(text.trimEnd().slice(-1));
}

export function isJsonDocument(text: string): boolean {
  return isBracketed(text) && scanJson(text, 0) === undefined;
}
