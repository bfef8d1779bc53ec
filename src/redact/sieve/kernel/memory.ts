/** Where everything lies in the kernel's memory. The tables are filled in by window.ts. */
export const WINDOW_UNITS: i32 = 1 << 17;
/** What follows a window is copied in too, so that a cue or a number at its end can be seen whole. */
export const LOOK_AHEAD: i32 = 64;
export const MAX_DEPTH: i32 = 1024;

export const FOLDED: i32 = 0;
export const BASE64: i32 = FOLDED + 256;
export const HEX: i32 = BASE64 + 256;
export const STEPS: i32 = HEX + 256;
export const COUNTING_STEPS: i32 = STEPS + 1024;
export const CUE_GROUPS: i32 = COUNTING_STEPS + 2 * 9 * 1024;
export const CUE_STARTS: i32 = CUE_GROUPS + 4 * 64;
export const WORD_SLOTS: i32 = CUE_STARTS + (1 << 18);

/** For each alignment of base64, the start and end of the part that is yet to be decoded. */
export const PARTS: i32 = WORD_SLOTS + (1 << 18);
/** For each open container of JSON, twice the number of its first token, and 1 if it is an array. */
export const OPEN: i32 = PARTS + 4 * 8;
export const UNITS: i32 = OPEN + 4 * MAX_DEPTH;
export const DECODED: i32 = UNITS + WINDOW_UNITS + 2 * LOOK_AHEAD;

/** A pass gives its offsets here. */
export const OFFSETS: i32 = DECODED + WINDOW_UNITS;
/** Readable stretches, each ended by NUL. Four alignments of base64 and two of hex give four bytes for a unit. */
export const STRETCHES: i32 = OFFSETS + 8 * (WINDOW_UNITS + 1);
/** For each stretch, where it begins among them, and where its run begins in the window. */
export const ORIGINS: i32 = STRETCHES + 5 * WINDOW_UNITS;
export const MEMORY_BYTES: i32 = ORIGINS + 5 * WINDOW_UNITS;

export function unitAt(index: i32): i32 {
  return load<u8>(index, UNITS);
}

export function unitsAt(index: i32): v128 {
  return v128.load(index, UNITS);
}

export function isBetween(units: v128, first: i8, last: i8): v128 {
  return i8x16.le_u(i8x16.sub(units, i8x16.splat(first)), i8x16.splat(last - first));
}
