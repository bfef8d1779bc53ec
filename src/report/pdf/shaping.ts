/** Joins letters and places marks, so that the text still copies out as the characters that were given. */
import type { Glyph, GlyphPosition } from '@cantoo/fontkit';
import { mirrored } from './direction.js';
import { type FontFile, hasTable } from './font-file.js';

/** In the font's units. */
export interface Shape {
  advance: number;
  /** One for each character, from left to right. One without a glyph is there only to be copied. */
  slots: { character: string; glyph?: number; offset?: number; advance: number }[];
  /** Glyphs that are no character by themselves, or leave the baseline. As text, they would garble a copy. */
  outlines: { glyph: number; x: number; y: number }[];
}

// Dagesh, the dots of shin and sin, and shadda: Unicode orders them after a vowel, but fonts expect them before it.
const INNER_MARKS = '\u05c1\u05c2\u05bc\u0651';

function withMarksSorted(text: string): string {
  const rank = (mark: string): number => (INNER_MARKS + mark).indexOf(mark);
  return text.replace(/\p{M}{2,}/gu, (marks) => [...marks].sort((a, b) => rank(a) - rank(b)).join(''));
}

/** From left to right. */
function placedGlyphs(
  font: FontFile,
  text: string,
  isRightToLeft: boolean,
): { glyph: Glyph; position?: GlyphPosition }[] {
  // Optional ligatures would change what evidence seems to say. Only scripts other than Latin need `calt`.
  const features = { liga: false, clig: false, frac: false, rtlm: false, calt: !/[!-~]/.test(text) };
  try {
    const { glyphs, positions } = font.layout(text, features, null, null, isRightToLeft ? 'rtl' : 'ltr');
    const placed = glyphs.map((glyph, index) => ({ glyph, position: positions?.[index] }));
    // fontkit reverses only what a layout table has been through.
    return isRightToLeft && !hasTable(font, 'GSUB', 'GPOS', 'morx') ? placed.reverse() : placed;
  } catch {
    // fontkit trips over some sequences in sound fonts, and no captured text may stop a report.
    const unshaped = font.glyphsForString(text).map((glyph) => ({ glyph }));
    return isRightToLeft ? unshaped.reverse() : unshaped;
  }
}

export function shapeOf(font: FontFile, text: string, isRightToLeft: boolean): Shape {
  const characters = [...text];
  const shown = characters.map((character) => {
    const mirror = isRightToLeft ? mirrored(character) : undefined;
    return mirror && font.hasGlyphForCodePoint(mirror.charCodeAt(0)) ? mirror : character;
  });
  const placed = placedGlyphs(font, withMarksSorted(shown.join('')), isRightToLeft);
  if (isRightToLeft) characters.reverse();

  const shape: Shape = { advance: 0, slots: [], outlines: [] };
  for (const { glyph, position } of placed) {
    const { xAdvance = glyph.advanceWidth, xOffset = 0, yOffset = 0 } = position ?? {};
    const taken = shape.slots.length;
    const own = characters.slice(taken, taken + Math.max(glyph.codePoints.length, Number(xAdvance > 0)));
    const isText = own.length > 0 && glyph.id > 0 && xAdvance > 0 && yOffset === 0;
    if (!isText) shape.outlines.push({ glyph: glyph.id, x: shape.advance + xOffset, y: yOffset });
    // From the right, marks come before their letter. They move with it, or a copy has a space between them.
    for (let mark = taken - 1; isRightToLeft && isText && mark >= 0; mark--) {
      const slot = shape.slots[mark];
      if (slot?.advance !== 0) break;
      slot.offset = xOffset;
    }
    for (const [index, character] of own.entries()) {
      const advance = index ? 0 : xAdvance;
      const slot = isText && index === 0 ? { glyph: glyph.id, offset: xOffset } : {};
      shape.slots.push({ character, advance, ...slot });
    }
    shape.advance += xAdvance;
  }
  for (const character of characters.slice(shape.slots.length)) shape.slots.push({ character, advance: 0 });
  return shape;
}
