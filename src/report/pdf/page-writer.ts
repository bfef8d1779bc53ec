/** Writes one page: its drawing, the marks that tie it to the structure tree, and its links. */
import { type Area, Canvas } from './canvas.js';
import type { PdfFile } from './file.js';
import type { Margins } from './margins.js';
import type { Navigation } from './navigation.js';
import type { Placed } from './pages.js';
import type { Box, Link, Run } from './strips.js';
import type { Structure, Tag } from './structure.js';
import type { Palette, Paper } from './style.js';
import { label, ref, refs } from './syntax.js';
import { WATERMARK } from './watermark.js';

/** What all pages share. */
export interface Book {
  file: PdfFile;
  paper: Paper;
  palette: Palette;
  structure: Structure;
  navigation: Navigation;
  /** The entries that every page has. */
  entries: string;
  isDraft: boolean;
}

/** Runs that follow each other in one tag, and are one link or none. */
interface Passage {
  link: Link | undefined;
  runs: { run: Run; placed: Placed }[];
}

const ARTIFACT = '/Artifact BMC';
const pagination = (subtype: string): string => `/Artifact<</Type/Pagination/Subtype/${subtype}>>BDC`;

export class PageWriter {
  readonly #book: Book;
  readonly #object: number;
  readonly #canvas: Canvas;
  readonly #marks: Tag[] = [];
  readonly #annotations: number[] = [];

  constructor(book: Book, object: number) {
    this.#book = book;
    this.#object = object;
    this.#canvas = new Canvas(book.paper, book.palette);
  }

  write(placed: Placed[], { header, footer }: Margins): void {
    const { file, structure, entries, isDraft } = this.#book;
    this.#drawMargin('Header', header);
    this.#drawMargin('Footer', footer);
    this.#canvas.marked(ARTIFACT, () => this.#drawBoxes(placed));
    for (const each of placed) this.#drawFigure(each);
    for (const [tag, passages] of this.#passagesOf(placed)) for (const each of passages) this.#drawPassage(tag, each);
    if (isDraft) this.#canvas.marked(pagination('Watermark'), () => this.#canvas.form(WATERMARK));
    const content = file.addDeflated('', this.#canvas.content);
    const links = this.#annotations.length ? `/Annots${refs(this.#annotations)}` : '';
    const key = structure.addPage(this.#marks);
    file.add(`<</Type/Page${entries}/Contents ${ref(content)}/StructParents ${key}/Tabs/S${links}>>`, this.#object);
  }

  #drawMargin(subtype: string, placed: Placed[]): void {
    if (placed.length === 0) return;
    this.#canvas.marked(pagination(subtype), () => {
      this.#drawBoxes(placed);
      for (const { strip, top } of placed) for (const run of strip.runs) this.#canvas.text(run, top + strip.baseline);
    });
  }

  /** A box that runs through several strips is drawn once, or viewers would show seams. */
  #drawBoxes(placed: Placed[]): void {
    const shapes: { box: Box; top: number; bottom: number }[] = [];
    const latest = new Map<Box, (typeof shapes)[number]>();
    for (const { strip, top } of placed) {
      for (const box of strip.boxes) {
        const above = latest.get(box);
        const shape = above?.bottom === top ? above : { box, top, bottom: top };
        shape.bottom += strip.height;
        if (shape !== above) shapes.push(shape);
        latest.set(box, shape);
      }
    }
    for (const { box, top, bottom } of shapes) this.#canvas.box(box, top, bottom - top);
  }

  #drawFigure({ strip: { figure }, top }: Placed): void {
    if (!figure) return;
    const area = { ...figure, top };
    figure.tag.entries += `/A<</O/Layout/Placement/Block/BBox${this.#canvas.rectangleOf(area)}>>`;
    this.#canvas.marked(this.#mark(figure.tag), () => this.#canvas.image(figure.image, area));
    const frame: Box = { x: figure.x, width: figure.width, colour: 'rule', pattern: 'frame' };
    if (figure.isFramed) this.#canvas.marked(ARTIFACT, () => this.#canvas.box(frame, top, figure.height));
  }

  /** Tag by tag, not line by line, so that a table's cell is copied in one piece. */
  #passagesOf(strips: Placed[]): Map<Tag | undefined, Passage[]> {
    const byTag = new Map<Tag | undefined, Passage[]>();
    const pageNumberOf = this.#book.navigation.pageNumberOf.bind(this.#book.navigation);
    for (const placed of strips) {
      const { runs, lateRuns } = placed.strip;
      for (const run of lateRuns ? [...runs, ...lateRuns(pageNumberOf)] : runs) {
        const passages = byTag.get(run.tag) ?? [];
        const last = passages.at(-1);
        if (last && last.link === run.link) last.runs.push({ run, placed });
        else passages.push({ link: run.link, runs: [{ run, placed }] });
        if (!last) byTag.set(run.tag, passages);
      }
    }
    return byTag;
  }

  #drawPassage(parent: Tag | undefined, { link, runs }: Passage): void {
    const action = link && this.#book.navigation.actionOf(link);
    const tag = action ? parent?.add('Link') : parent;
    this.#canvas.marked(tag ? this.#mark(tag) : ARTIFACT, () => {
      for (const { run, placed } of runs) this.#canvas.text(run, placed.top + placed.strip.baseline);
    });
    if (!action || !tag) return;
    const lines = new Map<Placed, Area>();
    for (const { run, placed } of runs) {
      const { x } = lines.get(placed) ?? run;
      lines.set(placed, { x, width: run.x + run.width - x, top: placed.top, height: placed.strip.height });
    }
    const description = label(link.text.trim() || 'Link');
    for (const area of lines.values()) this.#annotate(tag, area, `/Contents${description}${action}`);
  }

  #annotate(tag: Tag, area: Area, entries: string): void {
    const { file, structure } = this.#book;
    const object = file.reserve();
    const key = structure.addAnnotation(tag, this.#object, object);
    const place = `/Rect${this.#canvas.rectangleOf(area)}/Border[0 0 0]/F 4`;
    this.#annotations.push(file.add(`<</Type/Annot/Subtype/Link${place}/StructParent ${key}${entries}>>`, object));
  }

  #mark(tag: Tag): string {
    const mark = this.#marks.push(tag) - 1;
    this.#book.structure.addMark(tag, this.#object, mark);
    return `/${tag.role}<</MCID ${mark}>>BDC`;
  }
}
