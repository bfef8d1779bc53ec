import { readFileSync } from 'node:fs';
import * as fontkit from '@cantoo/fontkit';
import type { PDFDocument, PDFFont } from '@cantoo/pdf-lib';
import { assetPath } from '../../assets.js';
import { escapeOf, INVISIBLE } from '../../words.js';

export type FaceName = 'regular' | 'bold' | 'italic' | 'mono';

const SUBSET_NAMES: Record<FaceName, string> = {
  regular: 'EVPAAA+Inter-Regular',
  bold: 'EVPAAB+Inter-SemiBold',
  italic: 'EVPAAC+Inter-Italic',
  mono: 'EVPAAD+NotoSansMono-Regular',
};

/** One glyph for each character, with no ligatures: they would change what evidence says. */
export class Face {
  readonly name: FaceName;
  readonly font: PDFFont;
  readonly #characters: Set<number>;
  readonly #widths = new Map<string, number>();
  readonly #codes = new Map<string, string>();

  constructor(name: FaceName, font: PDFFont) {
    this.name = name;
    this.font = font;
    this.#characters = new Set(font.getCharacterSet());
  }

  has(character: string): boolean {
    return this.#characters.has(character.codePointAt(0) ?? 0);
  }

  width(text: string, size: number): number {
    let sum = 0;
    for (const character of text) {
      const width = this.#widths.get(character) ?? this.font.widthOfTextAtSize(character, 1);
      this.#widths.set(character, width);
      sum += width;
    }
    return sum * size;
  }

  /** The text as the hex digits of a PDF string. */
  encode(text: string): string {
    let hex = '';
    for (const character of text) {
      const digits = this.#codes.get(character) ?? this.font.encodeText(character).asString();
      this.#codes.set(character, digits);
      hex += digits;
    }
    return hex;
  }
}

export type Faces = Record<FaceName, Face>;

export async function embedFaces(pdf: PDFDocument): Promise<Faces> {
  pdf.registerFontkit(fontkit as unknown as Parameters<PDFDocument['registerFontkit']>[0]);
  const faces: [FaceName, Face][] = [];
  for (const [name, customName] of Object.entries(SUBSET_NAMES) as [FaceName, string][]) {
    const options = { subset: true, customName, features: { calt: false, liga: false, ccmp: false } };
    faces.push([name, new Face(name, await pdf.embedFont(readFileSync(assetPath(`dist/fonts/${name}.ttf`)), options))]);
  }
  return Object.fromEntries(faces) as Faces;
}

/** Splits text by the face that can draw it. What none can, or what would not be seen, becomes an escape. */
export function drawable(text: string, wanted: Face, { regular, mono }: Faces): { text: string; face: Face }[] {
  if (/^[ -~]*$/.test(text)) return [{ text, face: wanted }];
  const runs: { text: string; face: Face }[] = [];
  for (const character of text.replace(INVISIBLE, escapeOf)) {
    const face = [wanted, regular, mono].find((each) => each.has(character) && !/\p{Co}|\p{DI}/u.test(character));
    const run = face ? { text: character, face } : { text: escapeOf(character), face: wanted };
    const last = runs.at(-1);
    if (last?.face === run.face) last.text += run.text;
    else runs.push(run);
  }
  return runs;
}
