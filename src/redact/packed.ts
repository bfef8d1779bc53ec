/** Base64 and hex. Every long word might be either, so this is written for speed. */
import { concatenated, lastAtMost, MIN_SECRET_LENGTH } from './finding.js';
import type { Layer } from './layers.js';

const NONE = 255;
const MIN_BASE64 = Math.ceil((MIN_SECRET_LENGTH * 4) / 3);
const MIN_HEX = MIN_SECRET_LENGTH * 2;

function digitTable(...alphabets: string[]): Uint8Array {
  const table = new Uint8Array(256).fill(NONE);
  for (const alphabet of alphabets)
    for (const [value, digit] of [...alphabet].entries()) table[digit.charCodeAt(0)] = value;
  return table;
}

const ALPHANUMERIC = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
const BASE64 = digitTable(`${ALPHANUMERIC}+/`, `${ALPHANUMERIC}-_`);
const HEX = digitTable('0123456789abcdef', '0123456789ABCDEF');

// Recognizes printable UTF-8. The state is the number of continuation bytes that are due.
const [GOES_ON, IS_TEXT] = [4, 8];
const STEPS = Uint8Array.from({ length: 4 * 256 }, (_, index) => {
  const [due, byte] = [index >> 8, index & 255];
  if (due > 0 && byte >> 6 === 2) return (due - 1) | GOES_ON | IS_TEXT;
  const isPrintable = (byte >= 0x20 && byte < 0x7f) || byte === 9 || byte === 10 || byte === 13;
  const next = isPrintable ? 0 : byte < 0xc2 || byte > 0xf4 ? -1 : byte < 0xe0 ? 1 : byte < 0xf0 ? 2 : 3;
  return next < 0 ? 0 : next | (due === 0 ? GOES_ON : 0) | IS_TEXT;
});

/** One byte for each character. Those beyond Latin-1 all become FF. */
export function unitsOf(text: string): Uint8Array {
  return Buffer.from(text.replace(/[\u0100-\uffff]/g, '\xff'), 'latin1');
}

/** Calls back for each run of at least `least` digits. It probes ahead, and so skips most short words. */
function eachRun(
  units: Uint8Array,
  from: number,
  to: number,
  digits: Uint8Array,
  least: number,
  onRun: (start: number, end: number) => void,
): void {
  for (let floor = from, probe = from + least - 1; probe < to; probe = floor + least - 1) {
    let start = probe + 1;
    while (start > floor && digits[units[start - 1] as number] !== NONE) start--;
    if (start > floor) {
      floor = start;
      continue;
    }
    let end = probe + 1;
    while (end < to && digits[units[end] as number] !== NONE) end++;
    onRun(start, end);
    floor = end + 1;
  }
}

interface Stretch {
  text: string;
  /** Where the decoding began, and where its run ends. */
  from: number;
  to: number;
  firstByte: number;
  /** Characters for each byte. */
  width: number;
}

let scratch = new Uint8Array(4096);

/** Four digits at a time for base64, two for hex. Gives the number of bytes. */
function decodeInto(bytes: Uint8Array, units: Uint8Array, from: number, to: number, isHex: boolean): number {
  const digits = isHex ? HEX : BASE64;
  const digitAt = (index: number): number => digits[units[index] as number] as number;
  let length = 0;
  if (isHex) {
    for (let index = from; index + 1 < to; index += 2) bytes[length++] = (digitAt(index) << 4) | digitAt(index + 1);
    return length;
  }
  for (let index = from; index < to; index += 4) {
    const isWhole = index + 3 < to;
    const rest = isWhole
      ? (digitAt(index + 2) << 6) | digitAt(index + 3)
      : index + 2 < to
        ? digitAt(index + 2) << 6
        : 0;
    const group = (digitAt(index) << 18) | ((index + 1 < to ? digitAt(index + 1) : 0) << 12) | rest;
    bytes[length++] = group >> 16;
    bytes[length++] = group >> 8;
    bytes[length++] = group;
  }
  return ((to - from) * 3) >> 2;
}

function addStretches(stretches: Stretch[], units: Uint8Array, from: number, to: number, isHex: boolean): void {
  if (scratch.length < to - from + 4) scratch = new Uint8Array(to - from + 4);
  const bytes = scratch;
  const steps = STEPS;
  const count = decodeInto(bytes, units, from, to, isHex);
  bytes[count] = 0;
  for (let index = 0, step = 0, length = 0; index <= count; index++) {
    step = steps[((step & 3) << 8) | (bytes[index] as number)] as number;
    if (length >= MIN_SECRET_LENGTH && (step & GOES_ON) === 0) {
      const text = Buffer.from(bytes.buffer, index - length, length).toString('latin1');
      stretches.push({ text, from, to, firstByte: index - length, width: isHex ? 2 : 4 / 3 });
    }
    length = (length & -((step >> 2) & 1)) + (step >> 3);
  }
}

/** The readable stretches of every run, at every alignment, a byte to a character and NUL between them. */
export function unpacked(units: Uint8Array, isWanted: (start: number, end: number) => boolean): Layer | undefined {
  const stretches: Stretch[] = [];
  const addHex = (start: number, end: number): void => {
    for (let from = start; from < start + 2; from++) addStretches(stretches, units, from, end, true);
  };
  eachRun(units, 0, units.length, BASE64, MIN_BASE64, (start, end) => {
    if (!isWanted(start, end)) return;
    for (let from = start; from < start + 4 && end - from >= MIN_BASE64; from++)
      addStretches(stretches, units, from, end, false);
    eachRun(units, start, end, HEX, MIN_HEX, addHex);
  });
  if (stretches.length === 0) return undefined;
  const { text: whole, starts } = concatenated(stretches, '\0');
  return {
    text: whole,
    origin: (start, end) => {
      const index = lastAtMost(starts, start);
      const { text, from, to, firstByte, width } = stretches[index] as Stretch;
      const offset = firstByte - (starts[index] ?? 0);
      let last = Math.min(to, from + Math.ceil(Math.min(offset + end, firstByte + text.length) * width));
      // Padding would tell the secret's length.
      while (last >= to && last < to + 2 && width < 2 && units[last] === 0x3d) last++;
      return [from + Math.floor((offset + start) * width), last];
    },
  };
}
