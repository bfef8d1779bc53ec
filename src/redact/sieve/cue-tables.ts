/** The tables by which the kernel tells where a cue might begin. */
import { CUE_STARTS } from './cues.js';

/** Six bits, with the case folded. */
export const folded = (unit: number): number => (unit < 64 ? (unit & 31) | 32 : unit & 31);

const foldedStart = (start: string): number[] => [...start].map((character) => folded(character.charCodeAt(0)));

/** For each of four positions and each folded unit, a bit for each group that has such a cue. */
export function cueGroups(): Uint8Array {
  const groups = CUE_STARTS.map((starts) => starts.map(foldedStart));
  const table = new Uint8Array(4 * 64);
  for (const [bit, group] of groups.entries()) {
    for (const position of [0, 1, 2, 3]) {
      const units = group.map((start) => start[position]);
      for (const unit of units.includes(undefined) ? Array(64).keys() : (units as number[]))
        table[64 * position + unit] = (table[64 * position + unit] as number) | (1 << bit);
    }
  }
  return table;
}

/** For three folded units, a bit for each fourth with which a cue can begin, by that one's low three bits. */
export function fillCueStarts(table: Uint8Array): void {
  for (const units of CUE_STARTS.flat().map(foldedStart)) {
    const known = units.slice(0, 3).reduce((bits, unit) => (bits << 6) | unit);
    const free = 6 * Math.max(0, 3 - units.length);
    if (units[3] === undefined) table.fill(255, known << free, (known + 1) << free);
    else table[known] = (table[known] as number) | (1 << (units[3] & 7));
  }
}
