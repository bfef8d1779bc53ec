/** What runs of base64 and hex decode to. It keeps the stretches that packed.ts would. */
import {
  BASE64,
  COUNTING_STEPS,
  DECODED,
  HEX,
  isBetween,
  OFFSETS,
  ORIGINS,
  PARTS,
  STEPS,
  STRETCHES,
  unitAt,
  unitsAt,
} from './memory';

const MIN_BYTES = 8;
const MIN_BASE64 = 11;
const MIN_HEX = 16;
const GOES_ON = 4;
const LONG_ENOUGH = MIN_BYTES << 10;

export let stretchBytes: i32 = 0;
export let stretchCount: i32 = 0;

function digitAt(index: i32): i32 {
  return load<u8>(unitAt(index), BASE64);
}

function hexDigitAt(index: i32): i32 {
  return load<u8>(unitAt(index), HEX);
}

/** A bit for each of sixteen units that is a digit of base64 or base64url. */
function digitBits(index: i32): u64 {
  const units = unitsAt(index);
  const letters = isBetween(v128.or(units, i8x16.splat(0x20)), 0x61, 0x7a);
  const signs = v128.or(i8x16.eq(v128.or(units, i8x16.splat(2)), i8x16.splat(0x2f)), isBetween(units, 0x2b, 0x2b));
  const others = v128.or(isBetween(units, 0x30, 0x39), isBetween(units, 0x5f, 0x5f));
  return u64(i8x16.bitmask(v128.or(letters, v128.or(signs, others))));
}

function keepStretches(count: i32, run: i32): void {
  store<u8>(count, 0, DECODED);
  for (let index = 0, step = 0, length = 0; index <= count; index++) {
    step = load<u8>(((step & 3) << 8) | load<u8>(index, DECODED), STEPS);
    if (length >= MIN_BYTES && (step & GOES_ON) === 0) {
      store<i32>(8 * stretchCount, stretchBytes, ORIGINS);
      store<i32>(8 * stretchCount++, run, ORIGINS + 4);
      memory.copy(STRETCHES + stretchBytes, DECODED + index - length, length);
      store<u8>(stretchBytes + length, 0, STRETCHES);
      stretchBytes += length + 1;
    }
    length = (length & -((step >> 2) & 1)) + (step >> 3);
  }
}

function decodePart(alignment: i32, run: i32): void {
  const end = load<i32>(8 * alignment, PARTS + 4);
  let count = 0;
  for (let index = load<i32>(8 * alignment, PARTS), shift = 4; index + 1 < end; index++, shift = (shift + 6) & 7) {
    // The last digit of a group begins no byte.
    if (shift < 6) store<u8>(count++, ((digitAt(index) << 6) | digitAt(index + 1)) >> shift, DECODED);
  }
  keepStretches(count, run);
  store<i64>(8 * alignment, 0, PARTS);
}

/** Takes in the group of four digits at `at`, and the three before it, in which its stretch may have begun. */
function addGroup(at: i32, start: i32, end: i32): void {
  const alignment = (at - start) & 3;
  const from = max(start + alignment, at - 12);
  const pendingEnd = load<i32>(8 * alignment, PARTS + 4);
  if (pendingEnd === 0 || from > pendingEnd) {
    decodePart(alignment, start);
    store<i32>(8 * alignment, from, PARTS);
  }
  store<i32>(8 * alignment, min(end, at + 4), PARTS + 4);
}

function stepOf(state: i32, byte: i32): i32 {
  return load<u16>(2 * (state | (byte & 255)), COUNTING_STEPS);
}

function readBase64(start: i32, end: i32): void {
  let group = (digitAt(start) << 12) | (digitAt(start + 1) << 6) | digitAt(start + 2);
  let isReadable = false;
  // Four states take turns, as each digit completes a group of the next alignment. Zeros fill up the last groups.
  for (let at = start, a = 0, b = 0, c = 0, d = 0; at + 1 < end; at++) {
    group = (group << 6) | (at + 3 < end ? digitAt(at + 3) : 0);
    const first = stepOf(a, group >> 16);
    const second = stepOf(first, group >> 8);
    a = b;
    b = c;
    c = d;
    d = stepOf(second, group);
    if ((first | second | d) < LONG_ENOUGH) continue;
    addGroup(at, start, end);
    isReadable = true;
  }
  for (let alignment = 0; isReadable && alignment < 4; alignment++) decodePart(alignment, start);
}

function readHex(start: i32, end: i32, run: i32): void {
  for (let from = start; from < start + 2; from++) {
    let count = 0;
    for (let index = from; index + 1 < end; index += 2)
      store<u8>(count++, (hexDigitAt(index) << 4) | hexDigitAt(index + 1), DECODED);
    keepStretches(count, run);
  }
}

/** Gives whether the run is hex from end to end. It probes ahead, and so skips most of a run that has none. */
function readHexIn(run: i32, runEnd: i32): bool {
  for (let floor = run; floor + MIN_HEX <= runEnd; ) {
    let start = floor + MIN_HEX;
    while (start > floor && hexDigitAt(start - 1) < 16) start--;
    if (start === floor) {
      let end = floor + MIN_HEX;
      while (end < runEnd && hexDigitAt(end) < 16) end++;
      readHex(start, end, run);
      if (end - start === runEnd - run) return true;
      start = end + 1;
    }
    floor = start;
  }
  return false;
}

/**
 * Finds the runs of base64 digits, and keeps what is readable in them as base64 or hex.
 * Gives the number of offsets: for each run its start, its end, and 1 if it is all hex.
 */
export function readRuns(length: i32): i32 {
  let count = 0;
  stretchBytes = stretchCount = 0;
  for (let index = 0; index < length; ) {
    const digits = digitBits(index) | (digitBits(index + 16) << 16);
    const twos = digits & (digits >> 1);
    const fours = twos & (twos >> 2);
    const starts = fours & (fours >> 4) & (fours >> (MIN_BASE64 - 4));
    if (starts === 0) {
      index += 32 - MIN_BASE64 + 1;
      continue;
    }
    const start = index + i32(ctz(starts));
    if (start >= length) break;
    let end = start;
    for (let more = 16; more === 16 && end < length; end += more) more = i32(ctz(~digitBits(end)));
    index = end = min(end, length);
    readBase64(start, end);
    store<i32>(4 * count++, start, OFFSETS);
    store<i32>(4 * count++, end, OFFSETS);
    store<i32>(4 * count++, readHexIn(start, end), OFFSETS);
  }
  return count;
}
