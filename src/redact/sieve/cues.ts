/** What has to stand in a text for the search to find anything there by position or in an escape. */
import { NAME_SUFFIX } from '../../protocol/credential-names.js';

// Every name that marks a credential has one of these near its end.
const WORDS =
  'pass pwd secret token key credential jwt bearer basic auth cookie sess verifier assertion otp signature kty ya29'.split(
    ' ',
  );
const SHORT_WORDS = 'pat code sig sid state pw'.split(' ');
// No name is that long, and an image spells these words by chance.
const NOT_IN_A_RUN = '(?![a-z0-9+/]{101})';

/** Of a credential's position. */
export const POSITION = new RegExp(
  [
    `(?:${WORDS.join('|')})${NOT_IN_A_RUN}`,
    `(?:${SHORT_WORDS.join('|')})${NOT_IN_A_RUN}(?:s?(?![a-z0-9])|${NAME_SUFFIX})`,
    String.raw`@(?:tcp|unix)\(|@(?<=:\/\/\S{0,800}@)|-u[ =]|--user`,
  ].join('|'),
  'iy',
);

/** Of text that has to be read again: escapes, but for those of JSON within JSON, and a further line of JSON. */
export const DISGUISE = new RegExp(
  [
    String.raw`\\[ux/'bf]|%[0-9a-f]{2}|&(?:#\w|\w\w)\w{0,15};`,
    // Terminal colours.
    String.raw`\x1b\[`,
    String.raw`(?:\\[nr]|[\n\r])[{[]`,
  ].join('|'),
  'iy',
);

/** What makes a value a base64 body, which is decoded whole, control characters and all. */
export const BODY = /(?:blob|base64)\\*"/y;

export const DATA_LINE = 'data:';
/** One that may come after a line of JSON: a closing bracket stands between it and the start of its string, or might. */
export const LATER_DATA_LINE = /(?<=\\[nr]|[\n\r])(?<![^\\]"[^}\]]{0,256})data:/y;

/** After a long run of base64, it may go on in the next line. */
export const LINE_BREAK = /\\*[\r\n]|\\+[rn]/y;

const followed = (starts: string[], characters: string): string[] =>
  starts.flatMap((start) => [...characters].map((character) => start + character));

const NAMES = [...WORDS, ...SHORT_WORDS, DATA_LINE, 'blob', 'base64'].sort();
const lengthOf = (length: number): string[] => NAMES.filter((name) => Math.min(name.length, 4) === length);

/**
 * How all of these but LINE_BREAK begin, in either letter case. The kernel first tries each of these
 * eight groups as a whole, letter by letter, so the more alike a group's members are, the sooner it is done.
 */
export const CUE_STARTS: string[][] = [
  lengthOf(4).slice(0, 6),
  lengthOf(4).slice(6, 11),
  lengthOf(4).slice(11),
  lengthOf(3),
  [...lengthOf(2), '-u', '--u'],
  [...followed(['\\'], "ux/'bf"), ...followed(['\\n', '\\r', '\n', '\r'], '[{'), '\x1b['],
  ['@'],
  [...followed(['%'], '0123456789abcdef'), ...followed(['&'], '#_0123456789abcdefghijklmnopqrstuvwxyz')],
];
