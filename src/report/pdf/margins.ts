/** The running header and footer. */
import type { Document } from '../model.js';
import type { LineSetter, Typeface } from './lines.js';
import type { Placed } from './pages.js';
import { band, type Strip } from './strips.js';
import { type Column, inset, type Paper } from './style.js';

export interface Margins {
  header: Placed[];
  footer: Placed[];
}

const TYPEFACE: Typeface = { size: 7.5, colour: 'muted' };
const ELLIPSIS = 9;
const RIGHT_WIDTH = 150;

/** What does not fit is cut: it stands in full on the cover. */
function oneLine(text: string, typeface: Typeface, column: Column, setter: LineSetter): Strip {
  const [whole = band(0), more] = setter.set(text, typeface, column);
  if (!more) return whole;
  const [first = whole] = setter.set(text, typeface, inset(column, 0, ELLIPSIS));
  const end = first.runs.reduce((most, { x, width }) => Math.max(most, x + width), column.x);
  const x = Math.min(end, column.x + column.width - ELLIPSIS);
  const dots = setter.set('…', TYPEFACE, { x, width: ELLIPSIS }).flatMap(({ runs }) => runs);
  return { ...first, runs: [...first.runs, ...dots] };
}

/** By page number. The cover has none. */
export function marginsOf(
  document: Document,
  pages: number,
  paper: Paper,
  setter: LineSetter,
): (page: number) => Margins {
  const { column } = paper;
  const [left, right] = [inset(column, 0, RIGHT_WIDTH + 10), inset(column, column.width - RIGHT_WIDTH, 0)];
  const flushRight = (text: string, face?: 'bold'): Strip =>
    oneLine(text, { ...TYPEFACE, face, align: 'right' }, right, setter);
  const [title, reference] = [
    oneLine(document.title, TYPEFACE, left, setter),
    oneLine(document.reference, TYPEFACE, left, setter),
  ];
  const rule = band(0.5, [{ ...column, colour: 'rule' }]);
  const stamp = flushRight(document.stamp, 'bold');
  const foot = paper.height - 46;
  return (page) => {
    if (page === 1) return { header: [], footer: [] };
    return {
      header: [
        { strip: title, top: 36 },
        { strip: stamp, top: 36 },
        { strip: rule, top: 51 },
      ],
      footer: [
        { strip: reference, top: foot },
        { strip: flushRight(`Page ${page} of ${pages}`), top: foot },
      ],
    };
  };
}
