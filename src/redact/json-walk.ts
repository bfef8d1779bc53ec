/** Visits the strings and numbers of valid JSON by their offsets, so that nothing else has to be rewritten. */

export interface Token {
  /** Inside the quotes, for a string. */
  start: number;
  end: number;
  /** Decoded. */
  text: string;
  isNumber: boolean;
}

export interface Scalar extends Token {
  key: string | number;
}

export interface Container {
  parent?: Container;
  /** Its key or index in the parent. */
  key: string | number;
  isArray: boolean;
  scalars: Scalar[];
}

export interface JsonVisitor {
  onKey(token: Token): void;
  /** Called when it closes, since a value's meaning may hang on a later sibling. */
  onContainer(container: Container): void;
}

const NUMBER = /[-+.\deE]+/y;

export function isJsonDocument(text: string): boolean {
  if (!/^\s*[{[]/.test(text) || !/[}\]]/.test(text.trimEnd().slice(-1))) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

export function keysTo(container: Container): (string | number)[] {
  const keys: (string | number)[] = [];
  for (let current = container; current.parent; current = current.parent) keys.push(current.key);
  return keys.reverse();
}

function closingQuote(text: string, from: number): number {
  for (let quote = text.indexOf('"', from); ; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return quote;
  }
}

/** A loop, not recursion: a hostile reply can nest without limit. */
export function walkJson(text: string, visitor: JsonVisitor): void {
  let container: Container | undefined;
  let key: string | number = 0;
  let expectsKey = false;
  for (let index = 0; index < text.length; index++) {
    const character = text.charAt(index);
    if (character <= ' ') continue;
    if (character === '"') {
      const start = index + 1;
      index = closingQuote(text, start);
      const raw = text.slice(start, index);
      const decoded: string = raw.includes('\\') ? JSON.parse(text.slice(start - 1, index + 1)) : raw;
      const token = { start, end: index, text: decoded, isNumber: false, key };
      if (expectsKey) {
        visitor.onKey(token);
        key = decoded;
      } else container?.scalars.push(token);
      expectsKey = false;
    } else if (character === '{' || character === '[') {
      container = { parent: container, key, isArray: character === '[', scalars: [] };
      key = 0;
      expectsKey = !container.isArray;
    } else if ((character === '}' || character === ']') && container) {
      visitor.onContainer(container);
      key = container.key;
      container = container.parent;
      expectsKey = false;
    } else if (character === ',') {
      if (container?.isArray) key = Number(key) + 1;
      else expectsKey = true;
    } else if (character === '-' || (character >= '0' && character <= '9')) {
      NUMBER.lastIndex = index;
      const digits = NUMBER.exec(text)?.[0] ?? character;
      container?.scalars.push({ start: index, end: index + digits.length, text: digits, isNumber: true, key });
      index += digits.length - 1;
    }
  }
}
