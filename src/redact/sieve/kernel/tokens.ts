/** The tokens of ordinary JSON, as json-tokens.ts gives them. At anything else it gives up, and leaves the text to that. */
import { isBetween, LOOK_AHEAD, MAX_DEPTH, OFFSETS, OPEN, unitAt, unitsAt } from './memory';

const KEY = 0;
const COLON = 1;
const VALUE = 2;
const COMMA = 3;
const GAVE_UP = -1;

let due = VALUE;
let depth = 0;
/** How many numbers earlier windows gave. */
let given = 0;
/** Where in the text to go on, and where the string began that is still open, or -1. */
let resume = 0;
let openString = -1;

export function beginJson(): void {
  due = VALUE;
  depth = given = resume = 0;
  openString = -1;
}

export function isJsonWhole(): bool {
  return depth === 0 && due === COMMA && openString < 0;
}

/** At `length` or beyond if there is none in the window. */
function closingQuote(from: i32, length: i32): i32 {
  let index = from;
  while (index < length) {
    const units = unitsAt(index);
    const stops = i8x16.bitmask(v128.or(isBetween(units, 0x22, 0x22), isBetween(units, 0x5c, 0x5c)));
    if (stops === 0) index += 16;
    else {
      index += ctz(stops);
      if (index >= length || unitAt(index) === 0x22) break;
      index += 2;
    }
  }
  return index;
}

function isInNumber(unit: i32): bool {
  return u32(unit - 0x30) < 10 || unit === 0x2b || unit === 0x2d || unit === 0x2e || (unit | 0x20) === 0x65;
}

/** Of a number, true, false or null. */
function endOfBare(start: i32): i32 {
  const four = unitAt(start) | (unitAt(start + 1) << 8) | (unitAt(start + 2) << 16) | (unitAt(start + 3) << 24);
  if (four === 0x65757274 || four === 0x6c6c756e) return start + 4;
  if (four === 0x736c6166 && unitAt(start + 4) === 0x65) return start + 5;
  let end = unitAt(start) === 0x2d ? start + 1 : start;
  if (u32(unitAt(end) - 0x30) >= 10) return GAVE_UP;
  for (; isInNumber(unitAt(end)); end++) if (end - start === LOOK_AHEAD - 1) return GAVE_UP;
  return end;
}

function add(count: i32, start: i32, end: i32): i32 {
  store<i32>(4 * count, start, OFFSETS);
  store<i32>(4 * count, end, OFFSETS + 4);
  return count + 2;
}

/** Gives the number of offsets, or -1. They count from the start of the text; the window begins at `base`. */
export function readTokens(base: i32, length: i32): i32 {
  let count = 0;
  let index = resume - base;
  while (index < length) {
    if (openString >= 0) {
      index = closingQuote(index, length);
      if (index >= length) break;
      count = add(count, openString, base + ++index);
      openString = -1;
      continue;
    }
    const unit = unitAt(index);
    const isArray = depth > 0 && (load<i32>(4 * (depth - 1), OPEN) & 1) === 1;
    if (unit <= 0x20) index += ctz(~i8x16.bitmask(isBetween(unitsAt(index), 0, 0x20)));
    else if ((unit | 0x20) === 0x7b && due === VALUE && depth < MAX_DEPTH) {
      store<i32>(4 * depth++, (given + count) | i32(unit === 0x5b), OPEN);
      due = unit === 0x5b ? VALUE : KEY;
      count = add(count, base + index++, 0);
    } else if (depth === 0) return GAVE_UP;
    else if (unit === 0x22 && (due === KEY || due === VALUE)) {
      openString = base + index++;
      due = due === KEY ? COLON : COMMA;
    } else if ((unit === 0x3a && due === COLON) || (unit === 0x2c && due === COMMA)) {
      due = unit === 0x3a || isArray ? VALUE : KEY;
      index++;
    } else if (unit === (isArray ? 0x5d : 0x7d) && (due === COMMA || due === (isArray ? VALUE : KEY))) {
      const opening = (load<i32>(4 * --depth, OPEN) & ~1) - given;
      // One that opened in an earlier window keeps its 0.
      if (opening >= 0) store<i32>(4 * opening, given + count, OFFSETS + 4);
      count = add(count, base + index, base + index + 1);
      index++;
      due = COMMA;
    } else {
      const end = due === VALUE ? endOfBare(index) : GAVE_UP;
      if (end === GAVE_UP) return GAVE_UP;
      count = add(count, base + index, base + end);
      index = end;
      due = COMMA;
    }
  }
  resume = base + index;
  given += count;
  return count;
}
