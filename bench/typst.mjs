import { decodeHTML } from 'entities';

const all = (html, pattern) => [...html.matchAll(pattern)];
const text = (html) => `#${JSON.stringify(decodeHTML(html.replace(/<[^>]*>/g, '')))}`;

function table(html) {
  const rows = all(html, /<tr\b.*?<\/tr>/gs).map(([line]) =>
    all(line, /<t[hd]\b[^>]*>(.*?)<\/t[hd]>/gs).map(([, cell]) => `[${text(cell)}]`),
  );
  const widths = all(html, /<col style="width:(\d+)%/g).map(([, share]) => `${share}fr`);
  return rows.length ? `#table(columns: ${widths.length ? `(${widths})` : rows[0].length}, ${rows.flat()})` : '';
}

/** The headings, paragraphs, code and tables of our HTML report, as Typst source. */
export function typstOf(html) {
  const blocks = all(/<main>.*<\/main>/s.exec(html)[0], /<(h[1-4]|p|pre|table)\b[^>]*>(.*?)<\/\1>/gs).map(
    ([, tag, inner]) => {
      if (tag === 'table') return table(inner);
      return tag.startsWith('h') ? `${'='.repeat(Math.max(1, tag[1] - 1))} ${text(inner)}` : text(inner);
    },
  );
  return ['#set page(numbering: "1 of 1", margin: 58pt)', '#set text(font: "Inter", size: 9pt)', ...blocks].join(
    '\n\n',
  );
}
