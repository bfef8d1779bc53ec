/** Breaks text into lines. Nothing is clipped: a word that is too long is broken where it must be. */
import { type Span, spansOf, type Text } from '../model.js';
import { drawable, type Face, type FaceName, type Faces } from './fonts.js';
import type { Colour } from './style.js';

export interface Typeface {
  size: number;
  face?: FaceName;
  colour?: Colour;
}

export interface Run extends Pick<Span, 'to' | 'url'> {
  text: string;
  x: number;
  width: number;
  face: Face;
  size: number;
  colour: Colour;
}

const FACES: Record<NonNullable<Span['style']>, FaceName> = { bold: 'bold', italic: 'italic', code: 'mono' };

export function breakLines(text: Text, typeface: Typeface, width: number, faces: Faces): Run[][] {
  let line: Run[] = [];
  const lines = [line];
  let x = 0;
  const newLine = (): void => {
    line = [];
    lines.push(line);
    x = 0;
  };
  for (const span of spansOf(text)) {
    const size = span.style === 'code' ? typeface.size * 0.9 : typeface.size;
    const wanted = faces[span.style ? FACES[span.style] : (typeface.face ?? 'regular')];
    const colour = span.tone ?? (span.to || span.url ? 'accent' : (typeface.colour ?? 'ink'));
    let last: Run | undefined;
    const put = (piece: string, face: Face, advance: number): void => {
      if (last?.face !== face || line.at(-1) !== last) {
        last = { text: '', x, width: 0, face, size, colour, to: span.to, url: span.url };
        line.push(last);
      }
      last.text += piece;
      last.width += advance;
      x += advance;
    };
    for (const word of span.text.match(/\n| |[^\n ]+/g) ?? []) {
      if (word === '\n') {
        newLine();
        continue;
      }
      const pieces = drawable(word, wanted, faces);
      const wordWidth = pieces.reduce((sum, piece) => sum + piece.face.width(piece.text, size), 0);
      // A space in prose gives way at the end of a line; in code it is content.
      if (word === ' ' && x + wordWidth > width && wanted.name !== 'mono') continue;
      if (x > 0 && x + wordWidth > width && wordWidth <= width) newLine();
      for (const { text: piece, face } of pieces) {
        for (const part of x + wordWidth <= width ? [piece] : piece) {
          const advance = face.width(part, size);
          if (x > 0 && x + advance > width + 0.01) newLine();
          put(part, face, advance);
        }
      }
    }
  }
  return lines;
}
