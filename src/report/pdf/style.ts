import type { Tone } from '../model.js';

/** A4, in points. */
export const PAGE = { width: 595.28, height: 841.89, side: 58, top: 74, bottom: 66 };
export const TEXT_WIDTH = PAGE.width - 2 * PAGE.side;
/** Keeping more than this together would leave too much of a page empty. */
export const MOST_KEPT = 330;

/** Red, green and blue, as PDF writes them. */
export const COLOURS: Record<Tone | 'ink' | 'rule' | 'shade' | 'tint', string> = {
  ink: '0.10 0.12 0.15',
  muted: '0.37 0.41 0.46',
  accent: '0.09 0.27 0.47',
  rule: '0.82 0.84 0.87',
  shade: '0.955 0.962 0.97',
  tint: '0.93 0.95 0.98',
  PASS: '0.09 0.44 0.26',
  FAIL: '0.70 0.12 0.12',
  BLOCKED: '0.58 0.36 0.02',
  UNKNOWN: '0.38 0.25 0.60',
  NOT_APPLICABLE: '0.37 0.41 0.46',
};

export type Colour = keyof typeof COLOURS;
