/** Links and bookmarks. */
import type { PdfFile } from './file.js';
import type { Placed } from './pages.js';
import type { Anchor, Link } from './strips.js';
import type { Paper } from './style.js';
import { label, ref, textString } from './syntax.js';

interface Target {
  pageNumber: number;
  destination: string;
}

interface Bookmark {
  title: string;
  target: Target;
  object: number;
  children: Bookmark[];
}

// PDF/A allows no longer string.
const LONGEST_ADDRESS = 32767;

export class Navigation {
  readonly #file: PdfFile;
  readonly #targets = new Map<Anchor, Target>();
  readonly #bookmarks: Bookmark[] = [];

  constructor(file: PdfFile, paper: Paper, pages: { object: number; placed: Placed[] }[]) {
    this.#file = file;
    let section: Bookmark | undefined;
    for (const [index, { object, placed }] of pages.entries()) {
      for (const { strip, top } of placed) {
        const { anchor, heading } = strip;
        if (!anchor && !heading) continue;
        const destination = `/Dest[${ref(object)}/XYZ null ${Math.round(paper.height - top + 12)} null]`;
        const target = { pageNumber: index + 1, destination };
        for (const each of [anchor, heading]) if (each && !this.#targets.has(each)) this.#targets.set(each, target);
        if (!heading || heading.level === 3) continue;
        const bookmark = { title: heading.text, target, object: file.reserve(), children: [] };
        (heading.level === 2 && section ? section.children : this.#bookmarks).push(bookmark);
        if (heading.level === 1) section = bookmark;
      }
    }
  }

  pageNumberOf(anchor: Anchor): number {
    return this.#targets.get(anchor)?.pageNumber ?? 1;
  }

  /** The entry of an annotation that says where it leads; none if it leads nowhere. */
  actionOf({ to, url }: Link): string | undefined {
    const target = to === undefined ? undefined : this.#targets.get(to);
    if (target) return target.destination;
    // An address is ASCII, and some readers stop at a bracket.
    const address = url?.replace(/[^!-'*-[\]-~]+/gu, (text) => Buffer.from(text).toString('hex').replace(/../g, '%$&'));
    return address && address.length < LONGEST_ADDRESS ? `/A<</S/URI/URI${textString(address)}>>` : undefined;
  }

  /** Returns its entries for the catalog. */
  writeBookmarks(): string {
    if (this.#bookmarks.length === 0) return '';
    const root = this.#file.reserve();
    this.#file.add(`<</Type/Outlines${this.#write(this.#bookmarks, root)}/Count ${this.#bookmarks.length}>>`, root);
    return `/Outlines ${ref(root)}/PageMode/UseOutlines`;
  }

  #write(siblings: Bookmark[], parent: number): string {
    const pointer = (key: string, bookmark?: Bookmark): string => (bookmark ? `/${key} ${ref(bookmark.object)}` : '');
    for (const [index, { title, target, object, children }] of siblings.entries()) {
      const neighbours = `/Parent ${ref(parent)}${pointer('Prev', siblings[index - 1])}${pointer('Next', siblings[index + 1])}`;
      const closed = children.length ? `${this.#write(children, object)}/Count ${-children.length}` : '';
      this.#file.add(`<</Title${label(title)}${target.destination}${neighbours}${closed}>>`, object);
    }
    return pointer('First', siblings[0]) + pointer('Last', siblings.at(-1));
  }
}
