import { readFileSync } from 'node:fs';
import { getDocument } from 'pdfjs-dist/legacy/build/pdf.mjs';

/** Reads a PDF with a parser that shares nothing with our writer. */
export async function readPdf(file) {
  const pdf = await getDocument({ data: new Uint8Array(readFileSync(file)), verbosity: 0 }).promise;
  const pages = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf.getPage(number);
    pages.push({ items: (await page.getTextContent()).items, annotations: await page.getAnnotations() });
  }
  const text = pages
    .flatMap(({ items }) => items.map(({ str }) => str))
    .join(' ')
    .replace(/\s+/g, ' ');
  return { pages, text, packed: text.replaceAll(' ', ''), outline: await pdf.getOutline() };
}
