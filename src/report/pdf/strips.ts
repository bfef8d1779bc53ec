/** Lays blocks out as strips: slices of the page, one line high at most, between which a page may end. */
import { STATUSES } from '../../judge/verdict.js';
import type { Block, Table, Text } from '../model.js';
import type { Faces } from './fonts.js';
import { breakLines, type Run, type Typeface } from './lines.js';
import { type Colour, MOST_KEPT } from './style.js';

export interface Box {
  x: number;
  width: number;
  colour: Colour;
}

export interface Strip {
  height: number;
  runs: Run[];
  /** From the top of the strip. */
  baseline: number;
  /** They fill the strip's height. */
  boxes: Box[];
  keepWithNext?: boolean;
  /** Dropped at the top of a page. */
  isGap?: boolean;
  newPage?: boolean;
  anchor?: string;
  bookmark?: { level: number; title: string };
  /** The page of this anchor is written at the right margin. */
  pageOf?: string;
  /** Drawn first if this strip opens a page. */
  repeat?: Strip[];
}

export interface Column {
  x: number;
  width: number;
}

const BODY = 9.6;
const SMALL = 8.3;
const CELL_PAD = 5;
const HEADINGS = {
  1: { size: 17, before: 34, after: 9 },
  2: { size: 11.8, before: 20, after: 5 },
  3: { size: BODY, before: 12, after: 2 },
};

export const band = (height: number, boxes: Box[] = []): Strip => ({
  height,
  runs: [],
  baseline: 0,
  boxes,
  keepWithNext: true,
});
export const gap = (height: number, keepWithNext = false): Strip => ({ ...band(height), isGap: true, keepWithNext });

/** Short blocks stay whole; long ones leave at least two lines on each side of a break. */
function held(strips: Strip[], whole: number): Strip[] {
  const { length } = strips;
  return strips.map((strip, index) => ({
    ...strip,
    keepWithNext: index < length - 1 && (length <= whole || index < 2 || index >= length - 3),
  }));
}

/** Keeps the strips on one page, unless they are taller than `most`. */
function together(strips: Strip[], most: number): Strip[] {
  if (strips.reduce((sum, { height }) => sum + height, 0) > most) return strips;
  return strips.map((strip, index) => ({ ...strip, keepWithNext: index < strips.length - 2 }));
}

export class Typesetter {
  readonly #faces: Faces;
  readonly #headings: Block[];

  constructor(faces: Faces, body: Block[]) {
    this.#faces = faces;
    this.#headings = body.filter((block) => block.kind === 'heading' && block.level === 1);
  }

  lines(text: Text, typeface: Typeface, { x, width }: Column, leading = 1.45): Strip[] {
    const height = typeface.size * leading;
    return breakLines(text, typeface, width, this.#faces).map((runs) => ({
      height,
      baseline: height / 2 + typeface.size * 0.36,
      runs: runs.map((run) => ({ ...run, x: run.x + x })),
      boxes: [],
    }));
  }

  blocks(blocks: Block[], column: Column): Strip[] {
    return blocks.flatMap((block) => this.#block(block, column));
  }

  #block(block: Block, column: Column): Strip[] {
    switch (block.kind) {
      case 'heading':
        return this.#heading(block, column);
      case 'paragraph': {
        const typeface: Typeface = block.small ? { size: SMALL, colour: 'muted' } : { size: BODY };
        return [...held(this.lines(block.text, typeface, column), 3), gap(6)];
      }
      case 'list':
        return [
          ...block.items.flatMap((item, index) =>
            this.#item(item, block.start === undefined ? '•' : `${block.start + index}.`, column),
          ),
          gap(3),
        ];
      case 'code': {
        const inner = { x: column.x + 7, width: column.width - 14 };
        return this.#boxed(this.lines(block.text, { size: 7.5, face: 'mono' }, inner), [
          { ...column, colour: 'shade' },
        ]);
      }
      case 'callout': {
        const inner = this.blocks(block.blocks, { x: column.x + 13, width: column.width - 23 }).slice(0, -1);
        return this.#boxed(
          [band(3), ...inner, band(3)],
          [
            { ...column, colour: 'tint' },
            { x: column.x, width: 2.5, colour: 'accent' },
          ],
        );
      }
      case 'group':
        return together(this.blocks(block.blocks, column), MOST_KEPT);
      case 'image':
        return this.#block({ kind: 'paragraph', text: block.caption, small: true }, column);
      case 'counts':
        return this.#counts(block, column);
      case 'contents':
        return this.#contents(column);
      case 'table':
        return together(this.#table(block, column), 170);
    }
  }

  #heading({ level, text, anchor, newPage }: Extract<Block, { kind: 'heading' }>, column: Column): Strip[] {
    const { size, before, after } = HEADINGS[level];
    const lines = this.lines(text, { size, face: 'bold', colour: level === 1 ? 'accent' : 'ink' }, column, 1.35);
    const marks = {
      anchor: anchor ?? (level === 1 ? text : undefined),
      bookmark: level < 3 ? { level, title: text } : undefined,
    };
    const strips = lines.map((line, index) => ({ ...line, keepWithNext: true, ...(index ? {} : marks) }));
    return [{ ...gap(before, true), newPage }, ...strips, gap(after, true)];
  }

  #item(blocks: Block[], marker: string, { x, width }: Column): Strip[] {
    const indent = Math.min(marker.length > 2 ? 22 : 14, width / 4);
    const strips = this.blocks(blocks, { x: x + indent, width: width - indent }).slice(0, -1);
    const [mark] = this.lines(marker, { size: BODY, colour: 'muted' }, { x, width });
    const first = strips.find(({ runs }) => runs.length > 0);
    first?.runs.unshift(...(mark?.runs ?? []));
    return [...strips, gap(3)];
  }

  #boxed(strips: Strip[], boxes: Box[]): Strip[] {
    const framed = [band(5), ...strips, band(5)].map((strip) => ({
      ...strip,
      isGap: false,
      boxes: [...boxes, ...strip.boxes],
    }));
    return [...held(framed, 12), gap(8)];
  }

  /** Side by side, line by line. */
  #across(cells: Strip[][]): Strip[] {
    const tallest = cells.reduce((most, cell) => (cell.length > most.length ? cell : most), []);
    return tallest.map((line, index) => ({ ...line, runs: cells.flatMap((cell) => cell[index]?.runs ?? []) }));
  }

  #table({ widths, header, rows }: Table, column: Column): Strip[] {
    const total = widths.reduce((sum, share) => sum + share, 0);
    const columns = widths.map((share, index) => {
      const before = widths.slice(0, index).reduce((sum, each) => sum + each, 0);
      const pad = index < widths.length - 1 ? Math.min(8, column.width / widths.length / 4) : 0;
      return { x: column.x + (column.width * before) / total, width: (column.width * share) / total - pad };
    });
    const row = (cells: Text[], typefaceOf: (index: number) => Typeface, rule: Strip): Strip[] => {
      const lines = this.#across(
        columns.map((cell, index) => this.lines(cells[index] ?? '', typefaceOf(index), cell, 1.42)),
      );
      return held([band(CELL_PAD - 1.5), ...lines, band(CELL_PAD - 1.5), rule], 16);
    };
    const rule = band(0.5, [{ ...column, colour: 'rule' }]);
    const top = header
      ? row(header, () => ({ size: SMALL, face: 'bold', colour: 'muted' }), band(0.8, [{ ...column, colour: 'muted' }]))
      : [rule];
    const body = rows.flatMap(({ cells, anchor }, position) => {
      const strips = row(cells, (index) => ({ size: SMALL, colour: !header && index === 0 ? 'muted' : 'ink' }), rule);
      // A lone first or last row on a page reads as a stray.
      const isEdge = rows.length > 1 && (position === 0 || position === rows.length - 2) && strips.length < 8;
      return strips.map((strip, index) => ({
        ...strip,
        repeat: top,
        anchor: index ? undefined : anchor,
        keepWithNext: strip.keepWithNext || isEdge,
      }));
    });
    return [...top.map((strip) => ({ ...strip, keepWithNext: true })), ...body, gap(10)];
  }

  #counts({ counts }: Extract<Block, { kind: 'counts' }>, { x, width }: Column): Strip[] {
    const most = Math.max(1, ...Object.values(counts));
    const bars = STATUSES.flatMap((status) => {
      const label = this.lines(status, { size: SMALL, face: 'bold', colour: status }, { x, width: 100 }, 1.1);
      const length = ((width - 160) * counts[status]) / most;
      const count = this.lines(
        String(counts[status]),
        { size: SMALL },
        { x: x + 108 + length + (length ? 6 : 0), width: 40 },
        1.1,
      );
      const boxes = [{ x: x + 108, width: length, colour: status }];
      return [...this.#across([label, count]).map((strip) => ({ ...strip, boxes })), band(5)];
    });
    return [...held([band(3), ...bars], 20), gap(4)];
  }

  #contents(column: Column): Strip[] {
    const entries = this.#headings.flatMap((block) => {
      const title = 'text' in block ? String(block.text) : '';
      return this.lines({ text: title, to: title, tone: 'accent' }, { size: BODY }, column, 1.6).map((line) => ({
        ...line,
        pageOf: title,
      }));
    });
    return [...held(entries, 20), gap(6)];
  }
}
