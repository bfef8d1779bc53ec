/** Draws a document. The same document gives the same bytes. */
import { PDFDocument, PDFName } from '@cantoo/pdf-lib';
import { TOOL } from '../../assets.js';
import { visible } from '../../words.js';
import type { Document, Text } from '../model.js';
import { embedFaces, type Faces } from './fonts.js';
import type { Run } from './lines.js';
import { Navigation } from './navigation.js';
import { type Placed, paginate } from './pages.js';
import { band, gap, type Strip, Typesetter } from './strips.js';
import { COLOURS, PAGE, TEXT_WIDTH } from './style.js';

const COLUMN = { x: PAGE.side, width: TEXT_WIDTH };

const number = (value: number): string => String(Math.round(value * 100) / 100);

function operatorsOf({ strip, top }: Placed): string[] {
  // Boxes overlap a little, or viewers show hairlines between them.
  const height = strip.height + (strip.height > 1 ? 0.4 : 0);
  const boxes = strip.boxes.map(
    ({ x, width, colour }) =>
      `${COLOURS[colour]} rg ${[x, PAGE.height - top - height, width, height].map(number).join(' ')} re f`,
  );
  const baseline = number(PAGE.height - top - strip.baseline);
  const runs = strip.runs.map(
    ({ face, size, colour, x, text }) =>
      `BT /${face.name} ${number(size)} Tf ${COLOURS[colour]} rg ${number(x)} ${baseline} Td <${face.encode(text)}> Tj ET`,
  );
  return [...boxes, ...runs];
}

function flushRight(strip: Strip): Run[] {
  const last = strip.runs.at(-1);
  return strip.runs.map((run) => ({ ...run, x: run.x + PAGE.width - PAGE.side - (last ? last.x + last.width : 0) }));
}

function coverOf({ title, subtitle, stamp, cover }: Document, typesetter: Typesetter): Strip[] {
  return [
    band(96),
    ...typesetter.lines(
      ['MCP SERVER TEST REPORT', stamp && `  ·  ${stamp}`],
      { size: 9.5, face: 'bold', colour: 'accent' },
      COLUMN,
    ),
    gap(14),
    ...typesetter.lines(title, { size: 27, face: 'bold' }, COLUMN, 1.22),
    gap(10),
    ...typesetter.lines(subtitle, { size: 13, colour: 'muted' }, COLUMN),
    gap(22),
    band(3, [{ x: COLUMN.x, width: 54, colour: 'accent' }]),
    gap(64),
    ...typesetter.blocks(cover, COLUMN),
  ];
}

function marginsOf(document: Document, typesetter: Typesetter, page: number, pages: number): Placed[] {
  const line = (text: Text, width: number): Strip => {
    const [first = band(0), more] = typesetter.lines(text, { size: 7.5, colour: 'muted' }, { ...COLUMN, width });
    const last = first.runs.at(-1);
    if (more && last) last.text = `${last.text.trimEnd()}…`;
    return first;
  };
  const pair = (left: Text, right: Text, top: number): Placed => {
    const strip = line(left, TEXT_WIDTH - 130);
    return { strip: { ...strip, runs: [...strip.runs, ...flushRight(line(right, 120))] }, top };
  };
  return [
    pair(document.title, { text: document.stamp, style: 'bold' }, 36),
    { strip: band(0.5, [{ ...COLUMN, colour: 'rule' }]), top: 51 },
    pair(document.reference, `Page ${page} of ${pages}`, PAGE.height - 46),
  ];
}

function watermark({ bold }: Faces): string {
  return `BT /bold 130 Tf 0.92 g 0.766 0.643 -0.643 0.766 165 250 Tm <${bold.encode('DRAFT')}> Tj ET`;
}

export async function renderPdf(document: Document): Promise<Uint8Array> {
  const pdf = await PDFDocument.create({ updateMetadata: false });
  const faces = await embedFaces(pdf);
  const typesetter = new Typesetter(faces, document.body);
  const pages = [...paginate(coverOf(document, typesetter)), ...paginate(typesetter.blocks(document.body, COLUMN))];
  const sheets = pages.map((placed) => ({ placed, page: pdf.addPage([PAGE.width, PAGE.height]) }));
  const navigation = new Navigation(pdf, pages);
  const fonts = pdf.context.register(
    pdf.context.obj(Object.fromEntries(Object.values(faces).map(({ name, font }) => [name, font.ref]))),
  );
  // A font's subset must not be empty.
  for (const face of Object.values(faces)) face.encode(' ');

  for (const [index, { placed, page }] of sheets.entries()) {
    for (const each of placed) {
      for (const run of each.strip.runs) navigation.link(page, run, each);
      const { pageOf, runs } = each.strip;
      const pageNumber =
        pageOf === undefined ? [] : typesetter.lines(String(navigation.pageNumberOf(pageOf)), { size: 9.6 }, COLUMN);
      runs.push(...pageNumber.flatMap(flushRight));
    }
    const margins = index ? marginsOf(document, typesetter, index + 1, pages.length) : [];
    const operators = [
      ...(document.isDraft ? [watermark(faces)] : []),
      ...[...margins, ...placed].flatMap(operatorsOf),
    ];
    page.node.set(PDFName.of('Resources'), pdf.context.obj({ Font: fonts }));
    page.node.set(PDFName.of('Contents'), pdf.context.register(pdf.context.flateStream(operators.join('\n'))));
  }
  navigation.writeBookmarks();
  pdf.setTitle(visible(document.title), { showInWindowTitleBar: true });
  pdf.setAuthor(visible(document.author));
  pdf.setProducer(TOOL);
  pdf.setLanguage('en');
  pdf.setCreationDate(new Date(document.date));
  pdf.setModificationDate(new Date(document.date));
  return pdf.save({ objectsPerTick: Infinity });
}
