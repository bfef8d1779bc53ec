/** What is drawn on every page: the running header and footer, and the watermark of a draft. */
import type { Document } from '../model.js';
import type { Face } from './face.js';
import type { PdfFile } from './file.js';
import type { LineSetter, TextStyle } from './lines.js';
import type { Placed } from './pages.js';
import { type Strip, spacer } from './strips.js';
import { type Column, inset, type Paper } from './style.js';
import { decimals, ref } from './syntax.js';

export interface Margins {
  header: Placed[];
  footer: Placed[];
}

const LEFT: TextStyle = { size: 7.5, colour: 'muted' };
const RIGHT: TextStyle = { ...LEFT, align: 'right' };
const ELLIPSIS_WIDTH = 9;
const RIGHT_WIDTH = 130;
const MARKING_WIDTH = 260;
const NUMBER_WIDTH = 80;
const SPACE = 12;

/** What does not fit is cut: it appears in full on the cover or in a heading. */
function setOneLine(text: string, textStyle: TextStyle, column: Column, setter: LineSetter): Strip {
  const [whole = spacer(0), more] = setter.set(text, textStyle, column);
  if (!more) return whole;
  const [first = whole] = setter.set(text, textStyle, inset(column, 0, ELLIPSIS_WIDTH));
  const end = first.runs.reduce((most, { x, width }) => Math.max(most, x + width), column.x);
  const x = Math.min(end, column.x + column.width - ELLIPSIS_WIDTH);
  const dots = setter.set('…', LEFT, { x, width: ELLIPSIS_WIDTH }).flatMap(({ runs }) => runs);
  return { ...first, runs: [...first.runs, ...dots] };
}

/** For each page, the section that it opens with, or the finding that it continues. */
function findPageSections(pages: Placed[][]): string[] {
  let section = '';
  let finding: string | undefined;
  return pages.map((placed) => {
    const opening = placed.find(({ strip }) => strip.runs.length > 0 || strip.figure)?.strip.heading;
    const continued = finding === undefined || opening?.findingId ? section : `${finding}, continued`;
    for (const { strip } of placed) {
      const { level, text = '', findingId } = strip.heading ?? {};
      if (level === 1) section = text;
      if (level === 1 || level === 2) finding = findingId;
    }
    return opening?.level === 1 ? opening.text : continued;
  });
}

/** Returns a function that sets the margins of a page, counted from 0. The cover has only the confidentiality mark. */
export function prepareMargins(
  document: Document,
  pages: Placed[][],
  paper: Paper,
  setter: LineSetter,
): (index: number) => Margins {
  const { column } = paper;
  const rightPart = (whole: Column): Column => inset(whole, whole.width - RIGHT_WIDTH, 0);
  const leftPart = (whole: Column): Column => inset(whole, 0, RIGHT_WIDTH + SPACE);
  const stamp = setOneLine(document.stamp, { ...RIGHT, face: 'bold', colour: 'accent' }, rightPart(column), setter);
  const [stamped] = stamp.runs;
  const beforeStamp = stamped ? { x: column.x, width: stamped.x - SPACE - column.x } : column;
  const title = setOneLine(document.title, LEFT, leftPart(beforeStamp), setter);
  const markingColumn = { x: column.x, width: MARKING_WIDTH };
  const marking = setOneLine(document.marking ?? '', { ...LEFT, face: 'bold', colour: 'ink' }, markingColumn, setter);
  const markingWidth = marking.runs.reduce((most, { x, width }) => Math.max(most, x + width + SPACE - column.x), 0);
  const reference = setOneLine(document.reference, LEFT, inset(column, markingWidth, NUMBER_WIDTH), setter);
  const toFooter = (strips: Strip[]): Placed[] => strips.map((strip) => ({ strip, top: paper.height - 46 }));
  const rule = spacer(0.5, [{ ...column, colour: 'rule' }]);
  const sections = findPageSections(pages);
  return (index) => {
    if (index === 0) return { header: [], footer: toFooter([marking]) };
    const section = setOneLine(sections[index] ?? '', RIGHT, rightPart(beforeStamp), setter);
    const number = setOneLine(`Page ${index + 1} of ${pages.length}`, RIGHT, rightPart(column), setter);
    return {
      header: [...[title, section, stamp].map((strip) => ({ strip, top: 36 })), { strip: rule, top: 51 }],
      footer: toFooter([marking, reference, number]),
    };
  };
}

/** Its name among a page's resources. */
export const WATERMARK = 'watermark';

const WORD = 'DRAFT';
const SIZE = 130;
const ROTATION = '.766 .643 -.643 .766';

/** Returns its entry for the resources. The word is drawn, not written, so that it never gets into copied text. */
export function writeWatermark(file: PdfFile, { width, height }: Paper, face: Face): string {
  const start = decimals((-face.measure(WORD) * SIZE) / 2, -SIZE * 0.36);
  const letters = face.drawOutlines(face.placeOutlines(WORD), SIZE);
  const form = file.addDeflated(
    `/Type/XObject/Subtype/Form/BBox[0 0 ${decimals(width, height)}]/Resources<</ExtGState<</faint<</ca 0.06>>>>>>`,
    `/faint gs 0 0 0 rg ${ROTATION} ${decimals(width / 2, height / 2)} cm 1 0 0 1 ${start} cm ${letters}`,
  );
  return `/${WATERMARK} ${ref(form)}`;
}
