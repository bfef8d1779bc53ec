/** Embeds the glyphs that were used, with the character that each stands for. */
import { createHash } from 'node:crypto';
import type { Glyph, Subset } from '@cantoo/fontkit';
import type { PdfFile } from './file.js';
import { type FontFile, hasTable } from './font-file.js';
import { decimal, decimals, ref, utf16 } from './syntax.js';

/** Its code is its place in the list, counted from 1: 0 is the missing glyph. */
export interface Coded {
  glyph: Glyph;
  character: string;
}

const MOST_PAIRS = 100;

function toUnicode(coded: Coded[]): string {
  const pairs = coded.map(
    ({ character }, index) => `<${(index + 1).toString(16).padStart(4, '0')}> <${utf16(character)}>`,
  );
  const sections: string[] = [];
  while (pairs.length > 0) {
    const some = pairs.splice(0, MOST_PAIRS);
    sections.push(`${some.length} beginbfchar\n${some.join('\n')}\nendbfchar`);
  }
  return `/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <ffff> endcodespacerange
${sections.join('\n')}
endcmap CMapName currentdict /CMap defineresource pop end end`;
}

/** Six capitals tell this subset from others of the same font. */
function nameOf(font: FontFile, program: Uint8Array): string {
  const letters = createHash('sha256')
    .update(program)
    .digest()
    .subarray(0, 6)
    .map((byte) => 65 + (byte % 26));
  return `/${String.fromCharCode(...letters)}+${font.postscriptName?.replace(/[^\w-]/g, '').slice(0, 63) || 'Font'}`;
}

export function writeFont(file: PdfFile, font: FontFile, coded: Coded[]): number {
  const subset = font.createSubset() as Subset & { glyphs: number[] };
  // Not includeGlyph(), which would give one code to a glyph that stands for two characters.
  for (const { glyph } of coded) subset.glyphs.push(glyph.id);
  const program = subset.encode();
  const name = nameOf(font, program);
  const scaled = (...units: number[]): string => decimals(...units.map((each) => (each * 1000) / font.unitsPerEm));
  const [kind, stream] = hasTable(font, 'CFF ')
    ? ['/CIDFontType0', `/FontFile3 ${ref(file.addDeflated('/Subtype/CIDFontType0C', program))}`]
    : [
        '/CIDFontType2/CIDToGIDMap/Identity',
        `/FontFile2 ${ref(file.addDeflated(`/Length1 ${program.length}`, program))}`,
      ];
  const { minX, minY, maxX, maxY } = font.bbox;
  // Not font.italicAngle, which parses the names of all glyphs.
  const slant = (Math.atan2(-font.hhea.caretSlopeRun, font.hhea.caretSlopeRise) * 180) / Math.PI;
  const descriptor = file.add(
    `<</Type/FontDescriptor/FontName${name}/Flags 4/FontBBox[${scaled(minX, minY, maxX, maxY)}]/StemV 80` +
      `/ItalicAngle ${decimal(slant)}/Ascent ${scaled(font.ascent)}/Descent ${scaled(font.descent)}` +
      `/CapHeight ${scaled(font.capHeight || font.ascent)}${stream}>>`,
  );
  const glyphs = file.add(
    `<</Type/Font/Subtype${kind}/BaseFont${name}/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>` +
      `/FontDescriptor ${ref(descriptor)}/W[1[${coded.map(({ glyph }) => scaled(glyph.advanceWidth)).join(' ')}]]>>`,
  );
  const characters = file.addDeflated('', toUnicode(coded));
  return file.add(
    `<</Type/Font/Subtype/Type0/BaseFont${name}/Encoding/Identity-H/DescendantFonts[${ref(glyphs)}]/ToUnicode ${ref(characters)}>>`,
  );
}
