import type { Table, Text } from '../model.js';
import { partsOf, type Wish, widthsOf } from './columns.js';
import type { LineSetter, Typeface } from './lines.js';
import { across, type Box, backed, band, gap, held, type Strip, together } from './strips.js';
import type { Tag } from './structure.js';
import { type Column, inset, SMALL } from './style.js';

const SIDE_PAD = 5;
const TOP_PAD = 3.2;
const CELL: Typeface = { size: SMALL, leading: 1.42 };
const LABEL: Typeface = { ...CELL, colour: 'muted' };
const HEADER: Typeface = { ...CELL, face: 'bold', colour: 'accent' };
export const ROW_HEADER = '/A<</O/Table/Scope/Row>>';
const COLUMN_HEADER = '/A<</O/Table/Scope/Column>>';

function wishesOf({ widths, header, rows }: Table, setter: LineSetter): Wish[] {
  return widths.map((share, index) => {
    const least = setter.leastWidths(header?.[index] ?? '', HEADER);
    for (const { cells } of rows) {
      const { word, hash } = setter.leastWidths(cells[index] ?? '', CELL);
      least.word = Math.max(least.word, word);
      least.hash = Math.max(least.hash, hash);
    }
    return { share, word: least.word + 2 * SIDE_PAD, hash: least.hash + 2 * SIDE_PAD };
  });
}

/** `columns` maps the place of a cell in its row to where it stands. */
function setPart(table: Table, columns: Map<number, Column>, whole: Column, setter: LineSetter, tag: Tag): Strip[] {
  const { header, rows } = table;
  const rule: Box[] = [{ ...whole, colour: 'rule' }];
  const labels: Box[] = header ? [] : [{ ...(columns.get(0) ?? whole), colour: 'shade' }];
  const insides = [...columns].map(([index, column]) => ({ index, inside: inset(column, SIDE_PAD) }));
  const padded = (cells: Text[], styleOf: (index: number) => [Typeface, Tag | undefined]): Strip[] => {
    const lines = insides.map(({ index, inside }) => {
      const [typeface, cell] = styleOf(index);
      return setter.set(cells[index] ?? '', typeface, inside, cell);
    });
    return [band(TOP_PAD), ...across(lines), band(TOP_PAD)];
  };
  const top = (row?: Tag): Strip[] => {
    if (!header) return [band(0.5, rule)];
    const strips = padded(header, () => [HEADER, row?.add('TH', COLUMN_HEADER)]);
    return held([...backed(strips, [{ ...whole, colour: 'tint' }]), band(0.7, [{ ...whole, colour: 'accent' }])], 40);
  };

  const strips = top(header && tag.add('TR'));
  for (const strip of strips) strip.keepWithNext = rows.length > 0;
  const repeat = top();
  for (const [position, { cells, anchor }] of rows.entries()) {
    const row = tag.add('TR');
    const lines = padded(cells, (index) =>
      header || index ? [CELL, row.add('TD')] : [LABEL, row.add('TH', ROW_HEADER)],
    );
    const ruled = held([...backed(lines, labels), band(0.5, rule)], 16);
    // A lone first or last row on a page reads as a stray.
    const isEdge = rows.length > 1 && (position === 0 || position === rows.length - 2) && ruled.length < 8;
    for (const [index, strip] of ruled.entries()) {
      strip.repeat = repeat;
      strip.keepWithNext ||= isEdge;
      if (index === 0) strip.anchor = anchor;
      strips.push(strip);
    }
  }
  strips.push(gap(10));
  return together(strips, 170);
}

export function setTable(table: Table, whole: Column, setter: LineSetter, parent: Tag): Strip[] {
  if (table.widths.length === 0 || (!table.header && table.rows.length === 0)) return [];
  const wishes = wishesOf(table, setter);
  return partsOf(wishes, whole.width).flatMap((part) => {
    const widths = widthsOf(
      part.flatMap((index) => wishes[index] ?? []),
      whole.width,
    );
    const columns = new Map<number, Column>();
    let { x } = whole;
    for (const [place, index] of part.entries()) {
      const width = widths[place] ?? 0;
      columns.set(index, { x, width });
      x += width;
    }
    return setPart(table, columns, whole, setter, parent.add('Table'));
  });
}
