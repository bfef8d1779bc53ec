/** The report as content, apart from how it is drawn. Text in it is always literal. */
import { capitalize, truncate } from '../common/text.js';
import type { Status } from '../formats/index.js';
import type { Priority } from './priorities.js';

export type Tone = Status | 'muted' | 'accent';

export interface Span {
  text: string;
  style?: 'bold' | 'italic' | 'code';
  tone?: Tone;
  /** Drawn as a badge, in the `BADGE_COLOURS` of this priority. */
  badge?: Priority;
  /** An anchor in the document. */
  to?: string;
  url?: string;
}

export type Text = string | Span | (string | Span)[];

/** A PNG, JPEG, GIF or WebP file. The PDF can draw only the first two. */
export interface Picture {
  bytes: Uint8Array;
  /** What it shows, for those who cannot see it. */
  alt: string;
}

export interface Row {
  cells: Text[];
  /** For the HTML report's filter. */
  statuses?: Status[];
  anchor?: string;
}

export interface Table {
  kind: 'table';
  /** Shares of the width. */
  widths: number[];
  /** Without one, the first column holds labels. */
  header?: string[];
  rows: Row[];
  /** In smaller type, for an appendix. */
  small?: boolean;
}

export type Block =
  | {
      kind: 'heading';
      level: 1 | 2 | 3;
      text: string;
      /** One of level 1 is its own anchor, unless it has another. */
      anchor?: string;
      newPage?: boolean;
      /** Set in a finding's heading. The running header names it on the pages that continue the finding. */
      findingId?: string;
      /** A finding's priority. Such a heading stands under a rule. */
      badge?: Span;
    }
  /** `large` is for a decision's answer. */
  | { kind: 'paragraph'; text: Text; small?: boolean; large?: boolean; keepWithNext?: boolean }
  | { kind: 'list'; start?: number; items: Block[][] }
  /** The `caption` stands above it. `marked` are the lines, counted from 0, that show the failing spot. */
  | { kind: 'code'; text: string; caption?: Text; marked?: number[] }
  /** The `tone` colours its edge. */
  | { kind: 'callout'; blocks: Block[]; tone?: Tone }
  /**
   * Kept on one page if it is short enough, or with `keepWhole` if it fits one at all. With `sideHeading`, its first
   * block may stand beside the others.
   */
  | { kind: 'group'; blocks: Block[]; statuses?: Status[]; sideHeading?: boolean; keepWhole?: boolean }
  | { kind: 'image'; picture: Picture; caption: Text }
  | { kind: 'counts'; counts: Record<Status, number> }
  | { kind: 'contents' }
  | Table;

export type BlockOfKind<Kind extends Block['kind']> = Extract<Block, { kind: Kind }>;

export interface Theme {
  paper: 'A4' | 'Letter';
  /** As #rrggbb. */
  accent: string;
  logo?: Picture;
  /** For characters that the built-in fonts lack. `name` is how a message refers to the file. */
  fonts: { name: string; bytes: Uint8Array }[];
}

/** The verifier's page knows an HTML report by these words. */
export const DEFAULT_KIND = 'MCP server test report';

export interface Document {
  theme: Theme;
  title: string;
  subtitle: string;
  /** What sort of document it is, for the cover. The default is `DEFAULT_KIND`. */
  kind?: string;
  author: string;
  /** For the file's metadata, where a program can read it. */
  identifier?: string;
  /** Names the delivery on every page. */
  reference: string;
  /** SIMULATION, DRAFT or both, on every page. */
  stamp: string;
  /** The confidentiality mark, on every page. */
  marking?: string;
  isDraft: boolean;
  date: string;
  cover: Block[];
  body: Block[];
}

export function toSpans(text: Text): Span[] {
  return [text].flat().map((span) => (typeof span === 'string' ? { text: span } : span));
}

export function joinSpanTexts(text: Text): string {
  return toSpans(text)
    .map((span) => span.text)
    .join('');
}

export const bold = (text: string): Span => ({ text, style: 'bold' });
export const code = (text: string): Span => ({ text, style: 'code' });
/** Cut short, so that one value cannot fill pages. */
export const longCode = (text: string): Span => code(truncate(text, 1500));
/** Plain text, unless the URL is an HTTP one. */
export const webLink = (text: string, url = ''): Span => ({ text, url: /^https?:\/\//.test(url) ? url : undefined });
export const muted = (text: string): Span => ({ text, tone: 'muted' });
export const badge = (priority: Priority): Span => ({ text: capitalize(priority), badge: priority });
export const paragraph = (text: Text): Block => ({ kind: 'paragraph', text });
export const note = (text: Text): Block => ({ kind: 'paragraph', text, small: true });
export const heading = (level: 1 | 2 | 3, text: string, anchor?: string): Block => ({
  kind: 'heading',
  level,
  text,
  anchor,
});

export function table(header: string[], widths: number[], rows: Text[][]): Table {
  return { kind: 'table', header, widths, rows: rows.map((cells) => ({ cells })) };
}

/** Drops each column in which no row has anything to say. */
export function withoutEmptyColumns(whole: Table): Table {
  const { header, widths, rows } = whole;
  if (rows.length === 0) return whole;
  const used = widths.map((_, index) => rows.some(({ cells }) => toPlain(cells[index] ?? '') !== ''));
  const keepUsed = <Item>(items: Item[]): Item[] => items.filter((_, index) => used[index]);
  return {
    ...whole,
    header: header && keepUsed(header),
    widths: keepUsed(widths),
    rows: rows.map((row) => ({ ...row, cells: keepUsed(row.cells) })),
  };
}

/** A label and its value. One without a value is left out. */
export type Fact = [label: string, value: Text | undefined | false];

export function facts(rows: Fact[]): Table {
  return {
    kind: 'table',
    widths: [1, 3.4],
    rows: rows.flatMap(([label, value]) => (value ? { cells: [label, value] } : [])),
  };
}

/** A passage under a small heading, which the PDF sets in the margin. */
export function labelled(label: string, blocks: Block[]): Block[] {
  return blocks.length ? [{ kind: 'group', blocks: [heading(3, label), ...blocks], sideHeading: true }] : [];
}

export function joined(items: Text[], separator: string): Span[] {
  return items.flatMap((item, index) => (index === 0 ? toSpans(item) : [{ text: separator }, ...toSpans(item)]));
}

function toPlain(text: Text): string {
  return toSpans(text)
    .map((span) => (span.url && span.url !== span.text ? `${span.text} <${span.url}>` : span.text))
    .join('');
}

function toPlainLines(block: Block): string[] {
  if (block.kind === 'list') return block.items.flat().flatMap(toPlainLines);
  if ('blocks' in block) return block.blocks.flatMap(toPlainLines);
  if (block.kind === 'table') {
    const rows = [block.header, ...block.rows.map(({ cells }) => cells)];
    return rows.flatMap((cells) => cells?.map(toPlain).join(' | ') ?? []);
  }
  if (block.kind === 'image') return [block.picture.alt, toPlain(block.caption)];
  if (block.kind === 'code' && block.caption) return [toPlain(block.caption), block.text];
  if (block.kind === 'heading' && block.badge) return [block.text, block.badge.text];
  return 'text' in block ? [toPlain(block.text)] : [];
}

/** Every word of the report, for the scan before delivery. */
export function toPlainText({ title, subtitle, author, reference, marking, cover, body }: Document): string {
  const front = [title, subtitle, author, reference, ...(marking ? [marking] : [])];
  const lines = [...cover, ...body].flatMap(toPlainLines);
  return `${[...front, ...lines].join('\n')}\n`;
}
