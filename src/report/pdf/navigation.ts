import { type PDFDocument, PDFHexString, PDFName, type PDFPage, type PDFRef, PDFString } from '@cantoo/pdf-lib';
import type { Run } from './lines.js';
import type { Placed } from './pages.js';
import { PAGE } from './style.js';

interface Target {
  page: number;
  top: number;
}

interface Bookmark extends Target {
  title: string;
  ref: PDFRef;
  children: Bookmark[];
}

/** Links and bookmarks. */
export class Navigation {
  readonly #pdf: PDFDocument;
  readonly #anchors = new Map<string, Target>();
  readonly #bookmarks: Bookmark[] = [];

  constructor(pdf: PDFDocument, pages: Placed[][]) {
    this.#pdf = pdf;
    for (const [page, placed] of pages.entries()) {
      for (const { strip, top } of placed) {
        if (strip.anchor && !this.#anchors.has(strip.anchor)) this.#anchors.set(strip.anchor, { page, top });
        if (!strip.bookmark) continue;
        const siblings = strip.bookmark.level === 1 ? this.#bookmarks : this.#bookmarks.at(-1)?.children;
        siblings?.push({ title: strip.bookmark.title, page, top, ref: pdf.context.nextRef(), children: [] });
      }
    }
  }

  pageNumberOf(anchor: string): number {
    return (this.#anchors.get(anchor)?.page ?? 0) + 1;
  }

  link(page: PDFPage, { to, url, x, width }: Run, { strip, top }: Placed): void {
    const target = to === undefined ? undefined : this.#anchors.get(to);
    if (!target && !url) return;
    // Only ASCII without brackets or backslashes can stand in a literal string as it is.
    const address = url?.replace(/[^!-'*-[\]-~]+/gu, (text) => Buffer.from(text).toString('hex').replace(/../g, '%$&'));
    const annotation = this.#pdf.context.obj({
      Type: 'Annot',
      Subtype: 'Link',
      Rect: [x, PAGE.height - top - strip.height, x + width, PAGE.height - top].map((n) => Math.round(n * 100) / 100),
      Border: [0, 0, 0],
      F: 4,
      ...(target ? { Dest: this.#destination(target) } : { A: { S: 'URI', URI: PDFString.of(address ?? '') } }),
    });
    page.node.addAnnot(this.#pdf.context.register(annotation));
  }

  writeBookmarks(): void {
    const { context, catalog } = this.#pdf;
    const root = context.nextRef();
    const write = (siblings: Bookmark[], Parent: PDFRef): { First?: PDFRef; Last?: PDFRef } => {
      for (const [index, bookmark] of siblings.entries()) {
        const { title, ref, children } = bookmark;
        const neighbours = { Parent, Prev: siblings[index - 1]?.ref, Next: siblings[index + 1]?.ref };
        const closed = children.length ? { ...write(children, ref), Count: -children.length } : {};
        context.assign(
          ref,
          context.obj({
            Title: PDFHexString.fromText(title),
            Dest: this.#destination(bookmark),
            ...neighbours,
            ...closed,
          }),
        );
      }
      return { First: siblings[0]?.ref, Last: siblings.at(-1)?.ref };
    };
    context.assign(
      root,
      context.obj({ Type: 'Outlines', ...write(this.#bookmarks, root), Count: this.#bookmarks.length }),
    );
    catalog.set(PDFName.of('Outlines'), root);
  }

  #destination({ page, top }: Target): (PDFRef | string | number | null)[] {
    return [this.#pdf.getPage(page).ref, 'XYZ', null, Math.round(PAGE.height - top + 12), null];
  }
}
