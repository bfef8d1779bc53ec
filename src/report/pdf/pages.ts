import type { Strip } from './strips.js';
import { MOST_KEPT, PAGE } from './style.js';

export interface Placed {
  strip: Strip;
  /** From the top of the page. */
  top: number;
}

// Room for the headings that lead into a block that is kept whole.
const HEADINGS_ABOVE = 130;
const BOTTOM = PAGE.height - PAGE.bottom;

/** For each strip, the height from its top to the next place where a page may end. */
function keptHeights(strips: Strip[]): number[] {
  const heights = strips.map(({ height }) => height);
  for (let index = strips.length - 2; index >= 0; index--) {
    if (strips[index]?.keepWithNext) heights[index] = (heights[index] ?? 0) + (heights[index + 1] ?? 0);
  }
  return heights;
}

export function paginate(strips: Strip[]): Placed[][] {
  const kept = keptHeights(strips);
  let page: Placed[] = [];
  const pages = [page];
  let top = PAGE.top;
  const place = (strip: Strip): void => {
    page.push({ strip, top });
    top += strip.height;
  };
  for (const [index, strip] of strips.entries()) {
    const needed = strips[index - 1]?.keepWithNext
      ? strip.height
      : Math.min(kept[index] ?? 0, MOST_KEPT + HEADINGS_ABOVE);
    if (page.length > 0 && (strip.newPage || top + needed > BOTTOM)) {
      page = [];
      pages.push(page);
      top = PAGE.top;
      for (const repeated of strip.repeat ?? []) place(repeated);
    }
    if (!strip.isGap) place(strip);
    // Gaps that meet overlap, as margins do.
    else if (page.length > 0)
      top += Math.max(0, strip.height - (strips[index - 1]?.isGap ? (strips[index - 1]?.height ?? 0) : 0));
  }
  return pages.filter(({ length }) => length > 0);
}
