/** Reads the value that begins at an offset, through the wrappers and quotes of the common languages. */
import { isExpression, isInCode } from '../detect/code.js';
import { findInNamedValue, type Position } from '../detect/named-values.js';
import { readName } from '../detect/names.js';
import { looksGenerated, looksRandom } from '../detect/value-kinds.js';
import { matchFrom } from '../matches.js';
import { type SecretSpan, shiftSpans } from '../secret-span.js';

export interface Value {
  text: string;
  start: number;
  /** Where reading goes on, after any closing quote. */
  end: number;
}

/** What a value counts as if it is quoted, and if it is bare. Without the second, a bare one is not read. */
export interface Positions {
  quoted: Position;
  bare?: Position;
}

/** Calls that take the name of a secret, or a question about one, and not the secret itself. */
const FETCHING_CALL =
  /(?:get|env|read|load|fetch|require|input|prompt|ask|find|lookup|select|param|header|import)\w*[([]/i;
const WRAPPER = new RegExp(
  [
    // The lengths that PHP and Go's dumps print.
    String.raw`string\(\d+\) |s:\d+:|\(string\) (?:\(len=\d+\) )?|!!?(?:str|binary) `,
    // Some(, new String(, []byte(, Buffer.from(, SecretStr(, []string{, Optional[
    String.raw`(?:new )?(?:&|\[\])?[A-Za-z_][\w.:<>]{0,40}!?[([{] ?(?!\))`,
    String.raw`[([{]\s{0,80}|<<|value ?[=:] ?`,
  ].join('|'),
  'y',
);
const MAX_WRAPPERS = 3;

// No value takes in NUL, which separates the unrelated parts of a decoded layer.
const OPENING_QUOTE = /(?:[bBuUrRNEL@$]|u8|br|rb)?("""|'''|["'`“‘])/y;
const CLOSING_QUOTES: Record<string, string> = { '“': '”', '‘': '’' };
/** The quote that seemed to open a value closed the string that the label stands in. */
const BETWEEN_STRINGS = /^\s*[+.,%]\s.*[\s(]$|^\+[\w$.()[\]]+\+$|^[,)]\s|^\)(?:[;,.:{]|$)|^\s*[+,]\s*$/;

/** A separator ends a bare value only where another setting follows, since passwords have such characters too. */
const BARE_VALUE_END = /[\s"'`\\\0]|<(?:\/|br\b)|&#?\w{2,8};|[;&,|](?:[\w.[\]%-]{2,40}[=:]|[\s"'\\\0]|$)|$/g;
const SCHEME = /(?:Bearer|Basic|Token|Negotiate|NTLM|DPoP|Bot|ApiKey|SSWS|Splunk) +(?=\S)/iy;
const CLOSING_PUNCTUATION = /(?<![,.:)}\]])[,.:)}\]]{1,4}$/;
const NEXT_ITEM = /\s{0,80},\s{0,80}/y;
const BRACKETED_VALUE = /(?:[A-Za-z]{4,12})?[([{]((?:Bearer )?[^\s()[\]{}:"',\0]{1,8192})[)\]}](?![\w([.])/y;

function readQuoted(text: string, offset: number): Value | undefined {
  const opening = matchFrom(OPENING_QUOTE, text, offset);
  if (!opening) return undefined;
  const quote = CLOSING_QUOTES[opening[1] ?? ''] ?? opening[1] ?? '';
  const start = offset + opening[0].length;
  for (let index = start; index < text.length; index++) {
    if (text[index] === '\n' || text[index] === '\0') return undefined;
    // A backslash escapes the next character, and SQL and CSV double a quote.
    if (text[index] === '\\' || (index > start && text.startsWith(quote + quote, index))) index++;
    else if (text.startsWith(quote, index)) {
      return { text: text.slice(start, index), start, end: index + quote.length };
    }
  }
  // The text was cut off.
  return quote === '`' ? undefined : { text: text.slice(start), start, end: text.length };
}

function readBare(text: string, start: number): Value {
  const afterScheme = start + (matchFrom(SCHEME, text, start)?.[0].length ?? 0);
  const end = matchFrom(BARE_VALUE_END, text, afterScheme)?.index ?? text.length;
  return { text: text.slice(start, end).replace(CLOSING_PUNCTUATION, ''), start, end };
}

/** The quoted value at `offset`, or within the wrappers there. In brackets it may be the first of several. */
function readWrapped(text: string, offset: number): Value[] {
  let start = offset;
  let first = readQuoted(text, start);
  for (let count = 0; !first && count < MAX_WRAPPERS; count++) {
    const wrapper = matchFrom(WRAPPER, text, start)?.[0];
    if (wrapper === undefined) return [];
    start += wrapper.length;
    first = readQuoted(text, start);
  }
  // In braces, a string that a colon follows is a key.
  if (!first || (start > offset && /^\s*[:=]/.test(text.slice(first.end, first.end + 2)))) return [];
  const values = [first];
  for (let last: Value | undefined = first; last && start > offset; ) {
    const comma: string | undefined = matchFrom(NEXT_ITEM, text, last.end)?.[0];
    last = comma === undefined ? undefined : readQuoted(text, last.end + comma.length);
    if (last) values.push(last);
  }
  return FETCHING_CALL.test(text.slice(offset, start)) ? values.slice(1) : values;
}

export function findInValue(
  name: string,
  { text, start }: Pick<Value, 'text' | 'start'>,
  position: Position,
): SecretSpan[] {
  return shiftSpans(findInNamedValue(name, text, position), start);
}

function findInQuoted(text: string, name: string, value: Value, position: Position): SecretSpan[] {
  const spans = BETWEEN_STRINGS.test(value.text.slice(0, 400)) ? [] : findInValue(name, value, position);
  if (spans.length === 0 || !isInCode(text, value.start)) return spans;
  // A program has many strings under telling names, and quotes that close one string and open the next.
  if (/^[\s+,;:.)}\]]/.test(value.text) && /[^\w+/=.-]/.test(value.text)) return [];
  return readName(name)?.kind === 'password' ? spans : findInValue(name, value, 'prose');
}

function findInBare(text: string, name: string, value: Value, position: Position): SecretSpan[] {
  const spans = findInValue(name, value, position);
  if (spans.length === 0 || isExpression(value.text)) return [];
  // A structure follows, or "==" compares.
  if (/^(?:[{[(=]|[?!]\W)/.test(value.text) && (/^.{0,2}$/.test(value.text) || !looksGenerated(value.text))) return [];
  if (!isInCode(text, value.start)) return spans;
  const isPassword = readName(name)?.kind === 'password';
  // In a program a bare value is an expression, unless the label stands in a string or a comment.
  return spans.filter(({ value: found }) =>
    isPassword && /^[^()[\]{},;|?=.]{8,}$/.test(found)
      ? looksRandom(found)
      : /^[\w+/=.~%-]+$/.test(found) && looksGenerated(found),
  );
}

export interface SearchResult {
  spans: SecretSpan[];
  /** How far the text was read. */
  end: number;
}

/** The secrets in the value that begins at `offset`. */
export function findInValueAt(text: string, offset: number, name: string, { quoted, bare }: Positions): SearchResult {
  const values = readWrapped(text, offset);
  const last = values.at(-1);
  if (last) {
    // Backticks also surround code, and wrappers and lists hold other things than the secret.
    const isPlain = last.start - offset <= 3 && !/[`([{]/.test(text.slice(offset, last.start));
    const position = isPlain || quoted === 'adjacent' ? quoted : 'prose';
    return { spans: values.flatMap((value) => findInQuoted(text, name, value, position)), end: last.end };
  }
  if (!bare) return { spans: [], end: offset };
  const bracketed = matchFrom(BRACKETED_VALUE, text, offset);
  if (bracketed) {
    const [whole, inner = ''] = bracketed;
    const end = offset + whole.length;
    const value = { text: inner, start: end - 1 - inner.length, end };
    // ODBC puts a password in braces.
    const position = whole.startsWith('{') && text[end] === ';' ? bare : 'adjacent';
    return { spans: findInBare(text, name, value, position), end };
  }
  const value = readBare(text, offset);
  return { spans: findInBare(text, name, value, bare), end: value.end };
}
