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

const LEFT: Typeface = { size: 7.5, colour: 'muted' };
const RIGHT: Typeface = { ...LEFT, align: 'right' };
const ELLIPSIS = 9;
const RIGHT_WIDTH = 130;
const SPACE = 12;

/** What does not fit is cut: it stands in full on the cover or in a heading. */
function oneLine(text: string, typeface: Typeface, column: Column, setter: LineSetter): Strip {
  const [whole = band(0), more] = setter.set(text, typeface, column);
  if (!more) return whole;
  const [first = whole] = setter.set(text, typeface, inset(column, 0, ELLIPSIS));
  const end = first.runs.reduce((most, { x, width }) => Math.max(most, x + width), column.x);
  const x = Math.min(end, column.x + column.width - ELLIPSIS);
  const dots = setter.set('…', LEFT, { x, width: ELLIPSIS }).flatMap(({ runs }) => runs);
  return { ...first, runs: [...first.runs, ...dots] };
}

/** For each page, the section that it opens with. */
function sectionsOf(pages: Placed[][]): string[] {
  let current = '';
  return pages.map((placed) => {
    const opening = placed[0]?.strip.heading;
    const section = opening?.level === 1 ? opening.text : current;
    for (const { strip } of placed) if (strip.heading?.level === 1) current = strip.heading.text;
    return section;
  });
}

/** By page, from 0. The cover has none. */
export function marginsOf(
  document: Document,
  pages: Placed[][],
  paper: Paper,
  setter: LineSetter,
): (index: number) => Margins {
  const { column } = paper;
  const rightOf = (whole: Column): Column => inset(whole, whole.width - RIGHT_WIDTH, 0);
  const leftOf = (whole: Column): Column => inset(whole, 0, RIGHT_WIDTH + SPACE);
  const stamp = oneLine(document.stamp, { ...RIGHT, face: 'bold', colour: 'accent' }, rightOf(column), setter);
  const [stamped] = stamp.runs;
  const beforeStamp = stamped ? { x: column.x, width: stamped.x - SPACE - column.x } : column;
  const title = oneLine(document.title, LEFT, leftOf(beforeStamp), setter);
  const reference = oneLine(document.reference, LEFT, leftOf(column), setter);
  const rule = band(0.5, [{ ...column, colour: 'rule' }]);
  const sections = sectionsOf(pages);
  return (index) => {
    if (index === 0) return { header: [], footer: [] };
    const section = oneLine(sections[index] ?? '', RIGHT, rightOf(beforeStamp), setter);
    const number = oneLine(`Page ${index + 1} of ${pages.length}`, RIGHT, rightOf(column), setter);
    return {
      header: [...[title, section, stamp].map((strip) => ({ strip, top: 36 })), { strip: rule, top: 51 }],
      footer: [reference, number].map((strip) => ({ strip, top: paper.height - 46 })),
    };
  };
}
