/** Shares a table's width among its columns. */

export interface Wish {
  share: number;
  /** Below these widths a word, or a hash, has to be broken. */
  word: number;
  hash: number;
}

// A longer word is an address or a token, which may be broken.
const LONGEST_WORD = 112;
const NARROWEST = 24;
// A hash is set smaller before it is broken.
const HASH_SCALES = [1, 0.9, 0.82, 0.74];

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const leastOf = ({ word }: Wish): number => Math.min(Math.max(word, NARROWEST), LONGEST_WORD);

/** The columns of each part of a table that is too wide for one. Every part starts with the first column. */
export function partsOf(wishes: Wish[], width: number): number[][] {
  const least = wishes.map(leastOf);
  const [first = 0] = least;
  const fill = (limit: number): number[][] => {
    const parts = [[0]];
    let used = first;
    for (let index = 1; index < least.length; index++) {
      const needed = least[index] ?? 0;
      if (index > 1 && used + needed > limit) {
        parts.push([0]);
        used = first;
      }
      parts.at(-1)?.push(index);
      used += needed;
    }
    return parts;
  };
  // A few columns are easier to read together, even with a broken word.
  if (wishes.length <= 6 && wishes.length * 2 * NARROWEST <= width) return [[...wishes.keys()]];
  const fewest = fill(width);
  const even = fill(Math.min(width, first + (sum(least) - first) / fewest.length + Math.max(...least)));
  return even.length === fewest.length ? even : fewest;
}

/** By their shares, except that a column which would break a word or a hash takes from those with room to spare. */
export function widthsOf(wishes: Wish[], width: number): number[] {
  const shares = sum(wishes.map(({ share }) => share));
  const words = wishes.map(leastOf);
  const withHashes = HASH_SCALES.map((scale) => wishes.map((wish) => Math.max(leastOf(wish), wish.hash * scale)));
  const least = withHashes.find((each) => sum(each) <= width) ?? words;
  if (sum(least) >= width) return least.map((each) => (each * width) / sum(least));
  const spare = wishes.map(({ share }, index) => Math.max(0, (width * share) / shares - (least[index] ?? 0)));
  const kept = (width - sum(least)) / sum(spare);
  return least.map((each, index) => each + (spare[index] ?? 0) * kept);
}
