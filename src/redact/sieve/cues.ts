/** What has to stand in a text for the search to find anything there by position or in an escape. */

// Every name that marks a credential has one of these near its end.
const WORDS =
  'pass pwd secret token key credential jwt bearer basic auth cookie session verifier assertion otp signature kty ya29'.split(
    ' ',
  );
const SHORT_WORDS = 'pat code sig sid state pw'.split(' ');

/** Of a credential's position. */
export const POSITION = new RegExp(
  [
    // No name is that long, and an image spells these words by chance.
    `(?:${WORDS.join('|')})(?![a-z0-9+/]{101})[a-z0-9]{0,18}(?![+/]?[a-z0-9])`,
    `(?:${SHORT_WORDS.join('|')})(?:s|value|string|base64|b64|hex|pem)?\\d{0,4}(?![a-z0-9+/])`,
    String.raw`@(?:tcp|unix)\(|@(?<=:\/\/\S{0,800}@)|-u[ =]|--user`,
  ].join('|'),
  'iy',
);

/** Of text that has to be read again: escapes, but for those of JSON within JSON, and a further line of JSON. */
export const DISGUISE = /\\[ux/'bf]|%[0-9a-f]{2}|&#?\w{2,16};|(?:\\[nr]|[\n\r])[{[]/iy;

export const DATA_LINE = 'data:';

/** After a long run of base64, it may go on in the next line. */
export const LINE_BREAK = /\\*[\r\n]|\\+[rn]/y;

const followed = (starts: string[], characters: string): string[] =>
  starts.flatMap((start) => [...characters].map((character) => start + character));

const NAMES = [...WORDS, ...SHORT_WORDS, DATA_LINE].sort();
const lengthOf = (length: number): string[] => NAMES.filter((name) => Math.min(name.length, 4) === length);

/**
 * How those of POSITION, DISGUISE and DATA_LINE begin, in either letter case. The kernel first tries each of these
 * eight groups as a whole, letter by letter, so the more alike a group's members are, the sooner it is done.
 */
export const CUE_STARTS: string[][] = [
  lengthOf(4).slice(0, 6),
  lengthOf(4).slice(6, 11),
  lengthOf(4).slice(11),
  lengthOf(3),
  [...lengthOf(2), '-u', '--u'],
  [...followed(['\\'], "ux/'bf"), ...followed(['\\n', '\\r', '\n', '\r'], '[{')],
  ['@'],
  [...followed(['%'], '0123456789abcdef'), ...followed(['&'], '#_0123456789abcdefghijklmnopqrstuvwxyz')],
];
