/** Spans as Word's runs and links, and the bookmarks that links lead to. */
import {
  BookmarkEnd,
  BookmarkStart,
  ExternalHyperlink,
  InternalHyperlink,
  type ParagraphChild,
  Tab,
  TextRun,
} from 'docx';
import { escapeCodePoint, escapeInvisibleExceptLayout } from '../../common/text.js';
import { type Span, type Text, type Theme, toSpans } from '../model.js';
import { BADGE_COLOURS } from '../priorities.js';
import { fillWith, getToneColour, toHex } from './styles.js';

/** As in the other formats, nothing in a text is hidden. That also covers every character that XML forbids. */
export function toVisibleText(text: string): string {
  return escapeInvisibleExceptLayout(text).replace(/[\ufffe\uffff]/g, escapeCodePoint);
}

const toBookmarkName = (number: number): string => `_Ref${number}`;

export class TextWriter {
  readonly #theme: Theme;
  /** Word takes only short names of letters and digits, so each anchor gets a number. */
  readonly #numbers: Map<string, number>;
  readonly #placed = new Set<number>();

  constructor(theme: Theme, anchors: string[]) {
    this.#theme = theme;
    this.#numbers = new Map([...new Set(anchors)].map((anchor, index) => [anchor, index + 1]));
  }

  /** The library's own Bookmark gives every one the same number, which Word does not accept. */
  withBookmark(anchor: string | undefined, children: ParagraphChild[]): ParagraphChild[] {
    const number = this.#numbers.get(anchor ?? '');
    if (number === undefined || this.#placed.has(number)) return children;
    this.#placed.add(number);
    return [new BookmarkStart(toBookmarkName(number), number), ...children, new BookmarkEnd(number)];
  }

  write(text: Text): ParagraphChild[] {
    return toSpans(text).flatMap((span): ParagraphChild[] => {
      const number = this.#numbers.get(span.to ?? '');
      const anchor = number === undefined ? undefined : toBookmarkName(number);
      const link = span.url && /^(https?|mailto):/i.test(span.url) && URL.canParse(span.url) && new URL(span.url).href;
      const children = this.#writeRuns(span, Boolean(anchor || link));
      if (children.length === 0) return [];
      if (anchor) return [new InternalHyperlink({ anchor, children })];
      return link ? [new ExternalHyperlink({ link, children })] : children;
    });
  }

  #writeRuns({ text, style, tone, badge }: Span, isLink: boolean): TextRun[] {
    const colours = badge && BADGE_COLOURS[badge];
    const options = {
      style: style === 'code' ? 'InlineCode' : isLink ? 'Hyperlink' : undefined,
      bold: style === 'bold' || colours ? true : undefined,
      italics: style === 'italic' || undefined,
      color: colours ? toHex(colours.text) : tone && getToneColour(tone, this.#theme),
      shading: colours && fillWith(toHex(colours.fill)),
    };
    const lines = text ? toVisibleText(badge ? `\u00a0${text}\u00a0` : text).split('\n') : [];
    // Only the option `text` is literal: among `children`, a word such as CURRENT would become a page number.
    return lines.flatMap((line, row) =>
      line
        .split('\t')
        .flatMap((piece, column) => [
          ...(column ? [new TextRun({ children: [new Tab()] })] : []),
          new TextRun({ ...options, text: piece, break: row && !column ? 1 : undefined }),
        ]),
    );
  }
}
