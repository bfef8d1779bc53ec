/** Strips are slices of the page, most of them one line high, between which a page may end. */
import type { Block } from '../model.js';
import type { Face } from './face.js';
import type { Image } from './images.js';
import type { Shape } from './shaping.js';
import type { Tag } from './structure.js';
import type { Colour, Column } from './style.js';

export type Heading = Extract<Block, { kind: 'heading' }>;
/** A name from the document, or a heading itself: two may have the same words. */
export type Anchor = string | Heading;

export interface Link {
  text: string;
  to?: Anchor;
  url?: string;
}

export interface Run extends Column {
  text: string;
  shape: Shape | undefined;
  face: Face;
  size: number;
  colour: Colour;
  tag: Tag | undefined;
  link: Link | undefined;
}

/** It fills the height of its strip. Strips that follow each other and share a box get one shape. */
export interface Box extends Column {
  colour: Colour;
  /** Solid if none is given. `dots` is a leader on the baseline. */
  pattern?: 'hatched' | 'frame' | 'dots';
}

export interface Figure extends Column {
  height: number;
  image: Image;
  tag: Tag;
  isFramed?: boolean;
}

export interface Strip {
  height: number;
  runs: Run[];
  /** From the top of the strip. */
  baseline: number;
  boxes: Box[];
  keepWithNext: boolean;
  figure?: Figure;
  /** Dropped at the top of a page. */
  isGap?: boolean;
  newPage?: boolean;
  /** With less than this left, it opens a new page. */
  leastRoom?: number;
  anchor?: string;
  heading?: Heading;
  /** Runs that can be set only when the pages are known. */
  lateRuns?: (pageNumberOf: (anchor: Anchor) => number) => Run[];
  /** Drawn first if this strip opens a page. */
  repeat?: Strip[];
}

export function band(height: number, boxes: Box[] = []): Strip {
  return { height, runs: [], baseline: 0, boxes, keepWithNext: true };
}

export function gap(height: number, keepWithNext = false): Strip {
  return { height, runs: [], baseline: 0, boxes: [], keepWithNext, isGap: true };
}

export const heightOf = (strips: Strip[]): number => strips.reduce((sum, { height }) => sum + height, 0);

/** Short blocks stay whole; long ones leave at least two lines on each side of a break. */
export function held(strips: Strip[], whole: number): Strip[] {
  const { length } = strips;
  for (const [index, strip] of strips.entries()) {
    const isEdge = index < 2 || index >= length - 3;
    strip.keepWithNext = index < length - 1 && (strip.keepWithNext || length <= whole || isEdge);
  }
  return strips;
}

/** Keeps the strips on one page, unless they are taller than `most`. The last is a gap. */
export function together(strips: Strip[], most: number): Strip[] {
  if (heightOf(strips) > most) return strips;
  for (const strip of strips.slice(0, -2)) strip.keepWithNext = true;
  return strips;
}

/** Puts boxes behind the strips, whose gaps then count as part of the block. */
export function backed(strips: Strip[], boxes: Box[]): Strip[] {
  for (const strip of strips) {
    strip.isGap = false;
    strip.boxes = strip.boxes.length ? [...boxes, ...strip.boxes] : boxes;
  }
  return strips;
}

/** Side by side, line by line. */
export function across(cells: Strip[][]): Strip[] {
  const tallest = cells.reduce((most, cell) => (cell.length > most.length ? cell : most), []);
  for (const [index, line] of tallest.entries()) line.runs = cells.flatMap((cell) => cell[index]?.runs ?? []);
  return tallest;
}

/** Without the gap that follows a block. */
export function trimmed(strips: Strip[]): Strip[] {
  return strips.slice(0, strips.findLastIndex(({ isGap }) => !isGap) + 1);
}
