import { expect, test } from 'vitest';
import { succeed } from './support/cli.js';
import { call, finding, ran, saying, writeReview } from './support/engagement.js';
import { readPdf } from './support/pdf.js';
import { answering, overHttp, serveTools } from './support/servers.js';

test('awkward content is all there, inside the margins, and stays text', async () => {
  const token = Array.from({ length: 2000 }, (_, index) => String(index).padStart(5, 'x')).join('');
  const forged = '\n```\n# Forged heading\n**PASS** \u202e\u0000 漢 a != b';
  const cases = Object.fromEntries(
    Array.from({ length: 45 }, (_, index) => [
      `C-${index}`,
      { ...call('echo'), title: `Ελληνικά и кириллица ${'long '.repeat(index)}` },
    ]),
  );
  const { dir } = await ran({
    path: overHttp(await serveTools({ forge: answering(() => forged) })),
    operations: ['tools/call *'],
    title: 'A very long title '.repeat(12),
    cases: { ...cases, forged: call('forge', {}, saying('x')) },
  });
  const observed = `1. One\n   - nested [link](https://example.com/a_(b))\n\n| A | B |\n| - | - |\n| ${token} | cell |\n\n\`\`\`\n  indented code\n\`\`\`\n\n# A heading <b>as text</b>`;
  writeReview(dir, { findings: [finding('F-01', ['forged'], { observed })] });
  const { pages, text, packed, outline } = await readPdf((await succeed(['pack', dir])).pdf);

  for (const [number, { items }] of pages.entries()) {
    const drawn = items.filter(({ str }) => str.trim());
    for (const { transform, width, str } of drawn) {
      expect(transform[4], str).toBeGreaterThanOrEqual(57.9);
      expect(transform[4] + width, str).toBeLessThanOrEqual(540);
      expect(transform[5], str).toBeGreaterThan(30);
    }
    if (number === 0) continue;
    expect(drawn.map(({ str }) => str)).toContain(`Page ${number + 1} of ${pages.length}`);
    // No heading is left at the foot of a page.
    expect(drawn.at(-1).height).toBeLessThan(11);
  }
  const pieces = pages.flatMap(({ items }) =>
    items.map(({ str }) => str).filter((str) => /^[x\d]{5,}$/.test(str) && token.includes(str)),
  );
  expect(pieces.join('')).toBe(token);
  for (const words of ['Ελληνικά и кириллица', '\\u{202E}\\u0000 \\u{6F22} a != b', 'A heading <b>as text</b>'])
    expect(packed).toContain(words.replaceAll(' ', ''));
  expect(text.match(/ID Case File and SHA-256/g).length).toBeGreaterThan(1);
  expect(outline.map(({ title }) => title)).toEqual([
    'Summary',
    'Scope and authorization',
    'Conditions',
    'Outcomes',
    'Findings',
    'Cases',
    'Evidence index',
    'Limitations',
    'Reading this report',
  ]);
  expect(pages.flatMap(({ annotations }) => annotations.flatMap(({ url }) => url ?? []))).toEqual([
    'https://example.com/a_%28b%29',
  ]);
});
