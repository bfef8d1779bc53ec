/** The contents, as a field that Word can update. Until then it has no page numbers, which Word's own layout decides. */
import { ImportedXmlComponent, Paragraph, type ParagraphChild } from 'docx';

interface ContentsEntry {
  level: number;
  link: ParagraphChild[];
}

/** Each part of a field needs a run of its own. The library's TableOfContents has them in one, which LibreOffice misreads. */
function createRun(name: string, attributes: Record<string, string>, text?: string): ParagraphChild {
  const element = new ImportedXmlComponent(name, attributes);
  if (text) element.push(text);
  const run = new ImportedXmlComponent('w:r');
  run.push(element);
  return run;
}

const createFieldMark = (type: string): ParagraphChild => createRun('w:fldChar', { 'w:fldCharType': type });

export function createContents(entries: ContentsEntry[]): Paragraph[] {
  const instruction = createRun('w:instrText', { 'xml:space': 'preserve' }, ' TOC \\o "1-2" \\h \\z ');
  const start = [createFieldMark('begin'), instruction, createFieldMark('separate')];
  return entries.map(({ level, link }, index) => {
    const end = index === entries.length - 1 ? [createFieldMark('end')] : [];
    return new Paragraph({ style: `TOC${level}`, children: [...(index ? [] : start), ...link, ...end] });
  });
}
