/** One font: it measures text, and numbers the glyphs that the pages use. */
import type { Glyph } from '@cantoo/fontkit';
import type { PdfFile } from './file.js';
import { DAMAGED, type FontFile, unusableFont } from './font-file.js';
import { type Coded, writeFont } from './font-subset.js';
import { outlineOf } from './outline.js';
import { type Shape, shapeOf } from './shaping.js';
import { decimal } from './syntax.js';

const BLANKS = [0x200b, 0x200c, 0x200d, 0xfeff, 0x20, 0xa0];

export class Face {
  /** Its name among a page's resources. */
  readonly key: string;
  readonly #name: string;
  readonly #open: () => FontFile;
  #opened: FontFile | undefined;
  #blanks: Glyph[] | undefined;
  /** By code point, in ems. */
  readonly #widths: number[] = [];
  readonly #plainCodes: string[] = [];
  readonly #codes = new Map<string, string>();
  readonly #coded: Coded[] = [];
  readonly #shapes = new Map<string, Shape>();

  constructor(key: string, name: string, open: () => FontFile) {
    this.key = key;
    this.#name = name;
    this.#open = open;
  }

  get isUsed(): boolean {
    return this.#coded.length > 0;
  }

  has(text: string): boolean {
    return this.#read((font) => [...text].every((each) => font.hasGlyphForCodePoint(each.codePointAt(0) ?? 0)));
  }

  /** In ems, with one glyph for each character: ligatures would change what evidence says. */
  width(text: string): number {
    let sum = 0;
    for (let index = 0; index < text.length; index++) {
      const point = text.codePointAt(index) ?? 0;
      if (point > 0xffff) index++;
      this.#widths[point] ??= this.#read(
        (font) => (font.glyphForCodePoint(point)?.advanceWidth ?? 0) / font.unitsPerEm,
      );
      sum += this.#widths[point];
    }
    return sum;
  }

  shape(text: string, isRightToLeft: boolean): Shape {
    const key = `${Number(isRightToLeft)}${text}`;
    const shape = this.#shapes.get(key) ?? this.#read((font) => shapeOf(font, text, isRightToLeft));
    this.#shapes.set(key, shape);
    return shape;
  }

  ems(units: number): number {
    return units / this.#read((font) => font.unitsPerEm);
  }

  /** The operator that shows the text. */
  show(text: string): string {
    let hex = '';
    for (let index = 0; index < text.length; index++) {
      const point = text.codePointAt(index) ?? 0;
      if (point > 0xffff) index++;
      this.#plainCodes[point] ??= this.#codeOf(this.#glyphFor(point), String.fromCodePoint(point));
      hex += this.#plainCodes[point];
    }
    return `<${hex}>Tj`;
  }

  showShape({ slots }: Shape): string {
    const back = (units: number): string => (units ? `${decimal(this.ems(units) * 1000)} ` : '');
    const shown = slots.map(({ character, glyph: id, offset = 0, advance }) => {
      const glyph = id === undefined ? this.#blank(advance) : this.#glyph(id);
      return `${back(-offset)}<${this.#codeOf(glyph, character)}>${back(offset + glyph.advanceWidth - advance)}`;
    });
    return `[${shown.join('')}]TJ`;
  }

  outlinesOf(text: string): Shape['outlines'] {
    let end = 0;
    return [...text].map((character) => {
      const { id, advanceWidth } = this.#glyphFor(character.codePointAt(0) ?? 0);
      end += advanceWidth;
      return { glyph: id, x: end - advanceWidth, y: 0 };
    });
  }

  /** Fills the glyphs as drawings, with the origin at the start of the baseline. */
  draw(outlines: Shape['outlines'], size: number): string {
    const scale = this.ems(size);
    return this.#read(() => outlines.map(({ glyph, x, y }) => outlineOf(this.#glyph(glyph), x, y, scale)).join('\n'));
  }

  write(file: PdfFile): number {
    return this.#read((font) => writeFont(file, font, this.#coded));
  }

  /** A glyph has a code for each character that it stands for, so a copy is exact. */
  #codeOf(glyph: Glyph, character: string): string {
    const key = `${glyph.id} ${character}`;
    const code = this.#codes.get(key) ?? this.#coded.push({ glyph, character }).toString(16).padStart(4, '0');
    this.#codes.set(key, code);
    return code;
  }

  /** The empty glyph nearest in width: readers take a jump in the text for a space. */
  #blank(advance: number): Glyph {
    this.#blanks ??= this.#read((font) =>
      BLANKS.filter((point) => font.hasGlyphForCodePoint(point))
        .map((point) => this.#glyphFor(point))
        // Some fonts draw a sign for their zero-width characters.
        .filter(({ path }) => path.commands.length === 0),
    );
    const [nearest] = this.#blanks.toSorted(
      (a, b) => Math.abs(a.advanceWidth - advance) - Math.abs(b.advanceWidth - advance),
    );
    if (!nearest) throw unusableFont(this.#name, 'it has no space character');
    return nearest;
  }

  #glyph(id: number): Glyph {
    return this.#read((font) => font.getGlyph(id));
  }

  #glyphFor(point: number): Glyph {
    return this.#read((font) => font.glyphForCodePoint(point));
  }

  /** fontkit parses a table when it is first needed, so damage can show at any use. */
  #read<Value>(use: (font: FontFile) => Value | null): Value {
    this.#opened ??= this.#open();
    let value: Value | null;
    try {
      value = use(this.#opened);
    } catch {
      value = null;
    }
    if (value === null) throw unusableFont(this.#name, DAMAGED);
    return value;
  }
}
