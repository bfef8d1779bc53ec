export function pluralize(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** "a, b and c" */
export function joinList(items: readonly (string | number)[], conjunction: 'and' | 'or' = 'and'): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}`;
}

/** A list of at most `max` parts, the last of which counts the rest: "a, b and 7 more". */
export function joinAtMost(items: readonly string[], max: number): string {
  return joinList(items.length > max ? [...items.slice(0, max - 1), `${items.length - max + 1} more`] : items);
}

/** A longer run of letters is a token, which is cut where the room ends. */
const PART_OF_WORD = /[\p{L}\p{M}\p{N}_'’-]{1,32}$/u;
const WORD_START = /^[\p{L}\p{M}\p{N}_'’-]/u;

/** At most `length` characters from the start, which end with a whole word. */
function keepWholeWords(text: string, length: number): string {
  const start = text.slice(0, length).replace(/[\ud800-\udbff]$/, '');
  const words = WORD_START.test(text.slice(start.length, start.length + 2)) ? start.replace(PART_OF_WORD, '') : start;
  return words === '' || PART_OF_WORD.test(words) ? start : words.trimEnd();
}

/** For a text that is given whole elsewhere. */
export function cutAtWord(text: string, length: number): string {
  return text.length <= length ? text : `${keepWholeWords(text, length).replace(/[,;:]$/, '')} …`;
}

/** Cut only what has been redacted: half a secret can no longer be found. */
export function truncate(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = keepWholeWords(text, length);
  return `${start}… (${pluralize(text.length - start.length, 'more character')})`;
}

/** The part of a long text around `column`. As with `truncate`, it has to be redacted already. */
export function cutAround(text: string, column: number, length: number): string {
  const start = Math.max(0, Math.min(column - Math.floor(length / 2), text.length - length));
  const piece = text.slice(start, start + length).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
  return text.length <= length ? text : `${start ? '…' : ''}${piece}${start + length < text.length ? '…' : ''}`;
}

/** Two texts, each cut down to the part around where they first differ. */
export function cutAroundDifference(a: string, b: string, length: number): [string, string] {
  let column = 0;
  while (column < a.length && a[column] === b[column]) column++;
  return [cutAround(a, column, length), cutAround(b, column, length)];
}

/** Ends a text at the last semicolon before the first place at which `truncate` or `cutAround` may have cut it. */
export function dropCutClauses(text: string): string {
  const cut = text.indexOf('…');
  if (cut < 0) return text;
  const end = text.lastIndexOf('; ', cut);
  return end < 0 ? '' : `${text.slice(0, end)}; …`;
}

export function escapeCodePoint(character: string): string {
  return `\\u{${(character.codePointAt(0) ?? 0).toString(16).toUpperCase()}}`;
}

/** Control, direction and zero-width characters, and bytes that were not UTF-8. */
export const INVISIBLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

/** Makes text safe for a terminal or a one-line field, with nothing hidden. */
export function escapeInvisible(text: string): string {
  return text.replace(INVISIBLE, escapeCodePoint);
}

/** For a document, which can show line breaks and tabs as they are. */
export function escapeInvisibleExceptLayout(text: string): string {
  return text.replace(INVISIBLE, (character) => ('\n\t'.includes(character) ? character : escapeCodePoint(character)));
}

/** For prose that was written over several lines. */
export function toOneLine(text: string): string {
  return escapeInvisible(text.trim().replace(/\s+/g, ' '));
}

/** Runs, deliveries and halts are numbered 001, 002 and so on. */
export function formatSerial(number: number): string {
  return String(number).padStart(3, '0');
}

/** Text that `init` or a stub left for a person to replace, or that is only white space. */
export function isTodo(text: string): boolean {
  return /^(\s*TODO\b|\s+$)/.test(text);
}

/** IDs such as C-01, which sort as text up to 99. */
export function formatNumberedId(prefix: string, number: number): string {
  return `${prefix}-${String(number).padStart(2, '0')}`;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Orders names that differ only in a zero-padded number, also once it outgrows its padding. */
export function compareIds(a: string, b: string): number {
  return a.length - b.length || (a < b ? -1 : 1);
}
