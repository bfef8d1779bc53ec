/** Joins letters and places marks, so that the text still copies out as the characters that were given. */
import { mirrored } from './direction.js';
import { type FontFile, hasTable } from './font-file.js';

/** In the font's units. */
export interface Shape {
  advance: number;
  /** One for each character, from left to right. One without a glyph is there only to be copied. */
  slots: { character: string; glyph?: number; advance: number }[];
  /** Glyphs that are no character by themselves, or leave the baseline. As text, they would garble a copy. */
  outlines: { glyph: number; x: number; y: number }[];
}

export function shapeOf(font: FontFile, text: string, isRightToLeft: boolean): Shape {
  const characters = [...text];
  const shown = characters.map((character) => {
    const mirror = isRightToLeft ? mirrored(character) : undefined;
    return mirror && font.hasGlyphForCodePoint(mirror.charCodeAt(0)) ? mirror : character;
  });
  // Optional ligatures would change what evidence seems to say. Only scripts other than Latin need `calt`.
  const features = { liga: false, clig: false, frac: false, rtlm: false, calt: !/[!-~]/.test(text) };
  const run = font.layout(shown.join(''), features, null, null, isRightToLeft ? 'rtl' : 'ltr');
  const placed = run.glyphs.map((glyph, index) => ({ glyph, position: run.positions?.[index] }));
  if (isRightToLeft) characters.reverse();
  // fontkit reverses only what a layout table has been through.
  if (isRightToLeft && !hasTable(font, 'GSUB', 'GPOS', 'morx')) placed.reverse();

  const shape: Shape = { advance: 0, slots: [], outlines: [] };
  for (const { glyph, position } of placed) {
    const { xAdvance = 0, xOffset = 0, yOffset = 0 } = position ?? {};
    const taken = shape.slots.length;
    const own = characters.slice(taken, taken + Math.max(glyph.codePoints.length, Number(xAdvance > 0)));
    const isText = own.length > 0 && glyph.id > 0 && xAdvance > 0 && xOffset === 0 && yOffset === 0;
    if (!isText) shape.outlines.push({ glyph: glyph.id, x: shape.advance + xOffset, y: yOffset });
    for (const [index, character] of own.entries()) {
      shape.slots.push({
        character,
        glyph: isText && index === 0 ? glyph.id : undefined,
        advance: index ? 0 : xAdvance,
      });
    }
    shape.advance += xAdvance;
  }
  for (const character of characters.slice(shape.slots.length)) shape.slots.push({ character, advance: 0 });
  return shape;
}
