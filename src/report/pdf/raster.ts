/** What the readers of image files have in common. */

/** An image with nothing left of its file but what is drawn. */
export interface Raster {
  width: number;
  height: number;
  channels: 1 | 3;
  encoding: 'jpeg' | 'rows';
  /** A JPEG file, or rows of 8-bit samples with PNG's filter bytes. */
  bytes: Uint8Array;
  /** As in EXIF, from 1 to 8. */
  orientation: number;
}

/** Its message finishes the sentence "… because". */
export class Undrawable extends Error {}

const MOST_PIXELS = 36_000_000;
const LONGEST_SIDE = 30_000;

export function requireSound(isSound: unknown): asserts isSound {
  if (!isSound) throw new Undrawable('the file is damaged');
}

export function requireSaneSize(width: number, height: number): void {
  requireSound(width > 0 && height > 0);
  if (width * height <= MOST_PIXELS && Math.max(width, height) <= LONGEST_SIDE) return;
  throw new Undrawable(`it is too large (${width} by ${height} pixels)`);
}
