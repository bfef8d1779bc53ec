/** Where a cue or a known value might stand. */
import { CUE_GROUPS, CUE_STARTS, FOLDED, OFFSETS, UNITS, unitAt, unitsAt, WORD_SLOTS } from './memory';

function foldedAt(index: i32): i32 {
  return load<u8>(unitAt(index), FOLDED);
}

function lookUp(folded: v128, position: i32, quarter: i32): v128 {
  return i8x16.swizzle(
    v128.load(64 * position + 16 * quarter, CUE_GROUPS),
    v128.xor(folded, i8x16.splat(i8(16 * quarter))),
  );
}

/** For each of sixteen offsets, a bit for each group of cues that can have the unit at this position from there. */
function groupsAt(index: i32, position: i32): v128 {
  const units = unitsAt(index + position);
  const isLow = i8x16.le_u(units, i8x16.splat(63));
  const folded = v128.or(v128.and(units, i8x16.splat(31)), v128.and(isLow, i8x16.splat(32)));
  const letters = v128.or(lookUp(folded, position, 0), lookUp(folded, position, 1));
  return v128.or(letters, v128.or(lookUp(folded, position, 2), lookUp(folded, position, 3)));
}

function beginsCue(index: i32): bool {
  const three = (foldedAt(index) << 12) | (foldedAt(index + 1) << 6) | foldedAt(index + 2);
  return ((load<u8>(three, CUE_STARTS) >> (foldedAt(index + 3) & 7)) & 1) !== 0;
}

/** Gives the number of offsets at which a cue might begin. Sixteen are ruled out at a time. */
export function findCueStarts(length: i32): i32 {
  let count = 0;
  for (let block = 0; block < length; block += 16) {
    const groups = v128.and(
      v128.and(groupsAt(block, 0), groupsAt(block, 1)),
      v128.and(groupsAt(block, 2), groupsAt(block, 3)),
    );
    for (let hits = i8x16.bitmask(i8x16.ne(groups, i8x16.splat(0))); hits !== 0; hits &= hits - 1) {
      const index = block + ctz(hits);
      if (beginsCue(index) && index < length) store<i32>(4 * count++, index, OFFSETS);
    }
  }
  return count;
}

/** Gives the number of offsets, all multiples of four, at which a word of a known value might stand. */
export function findWords(length: i32, multiplier: i32): i32 {
  let count = 0;
  for (let index = 0; index < length; index += 4) {
    if (load<u8>((load<i32>(index, UNITS) * multiplier) >>> 14, WORD_SLOTS) !== 0)
      store<i32>(4 * count++, index, OFFSETS);
  }
  return count;
}
