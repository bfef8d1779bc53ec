/** Puts a delivery together in memory, and scans all of it for secrets. */
import { readFileSync } from 'node:fs';
import { assetPath } from '../assets.js';
import { dayOf } from '../calendar.js';
import type { Problem } from '../errors.js';
import type { EvidenceIndex, Scope } from '../formats/index.js';
import { composeReport } from '../report/compose.js';
import { readLook } from '../report/look.js';
import { type Document, plainTextOf } from '../report/model.js';
import { renderPdf } from '../report/pdf/render.js';
import type { ReviewFile } from '../review/read.js';
import type { Engagement } from '../scope/read.js';
import { toJsonText } from '../store/files.js';
import type { History } from '../store/history.js';
import { fillTemplate } from '../templates.js';
import { visible } from '../words.js';
import { attachmentProblems } from './attachment-copies.js';
import { attachmentsOf } from './attachments.js';
import { type BagFile, bagFile, bagOf, entryOf } from './bag.js';
import type { Carried } from './carried.js';
import { additionsOf, folderOf, indexOf, type Occasion } from './evidence-index.js';
import { type Material, materialOf } from './material.js';
import type { RunCopy } from './run-copies.js';
import { scanCarried, scanComposed, scanReview } from './scan.js';

export interface Assembled {
  name: string;
  index: EvidenceIndex;
  files: BagFile[];
  pdf: Uint8Array;
  reportText: string;
  scopeText: string;
  removals: RunCopy['removals'];
  problems: Problem[];
}

function reportOf(
  { copies, ...material }: Material,
  index: EvidenceIndex,
  { deliveries }: History,
  engagement: Engagement,
): Document {
  const available = new Set(index.evidence.flatMap(({ id, role }) => (role === 'attachment' ? [] : id)));
  return composeReport({
    ...material,
    ...readLook(engagement),
    index,
    runs: copies.map(({ record }) => record),
    earlier: deliveries.map((delivery) => delivery.index),
    capture: (id) => (available.has(id) ? copies[Number(id.split('-')[1]) - 1]?.capture(id) : undefined),
  });
}

function readingNote(name: string, { title, customer, consultant }: Scope, index: EvidenceIndex): BagFile {
  const { delivery, deliveredAt, draft, simulated, tool } = index;
  const names = { title: visible(title), customer: visible(customer), consultant: visible(consultant) };
  const values = { ...names, name, delivery, deliveredAt, draft, simulated, tool, hasHistory: Number(delivery) > 1 };
  return bagFile('README.txt', fillTemplate('reading-note.txt', values));
}

export async function assemble(
  engagement: Engagement,
  history: History,
  reviewFile: ReviewFile,
  carried: Carried,
  occasion: Occasion,
): Promise<Assembled> {
  const { dir, redactor } = engagement;
  const folder = folderOf(occasion);
  const material = materialOf(engagement, history, reviewFile.review);
  const { scope, scopeText, copies } = material;
  const attachments = attachmentsOf(dir, reviewFile, folder, redactor);
  const additions = additionsOf(material, attachments.files, carried, occasion);
  const index = indexOf(material, additions, { ...history, carried }, occasion, redactor);
  const document = reportOf(material, index, history, engagement);
  const pdf = await renderPdf(document);
  const report = bagFile(`${folder}/report.pdf`, pdf);
  index.records.push(entryOf(report));

  const name = `${scope.id}-${occasion.draft ? 'draft' : occasion.delivery}`;
  const note = readingNote(name, scope, index);
  const records = [...additions.records, bagFile(`${folder}/index.json`, toJsonText(index))];
  const files = bagOf(
    [...carried.payload, ...additions.evidence, ...additions.attachments, ...records, report],
    [note, bagFile('verify.html', readFileSync(assetPath('dist/verify.html'))), ...carried.history],
    {
      'Source-Organization': scope.consultant,
      'External-Identifier': name,
      'External-Description': scope.title,
      'Bagging-Date': dayOf(occasion.deliveredAt),
      'Bag-Software-Agent': index.tool,
    },
  );

  // The new captures and the runs' attachments have just been through the redactor. Everything else is scanned.
  const reportText = plainTextOf(document);
  const names = bagFile('(file names)', files.map(({ file }) => `${name}/${file}`).join('\n'));
  const problems = [
    ...scanReview(reviewFile, redactor),
    ...(await scanComposed([bagFile(`${report.file} (its text)`, reportText), note, ...records, names], redactor)),
    ...attachments.problems,
    ...attachmentProblems(copies, additions.evidence, reviewFile),
    ...(await scanCarried(carried.payload, history.deliveries, copies, redactor)),
  ];
  return {
    name,
    index,
    files,
    pdf,
    reportText,
    scopeText,
    removals: copies.flatMap(({ removals }) => removals),
    problems,
  };
}
