/** Puts a delivery together in memory, and lists everything that stands in its way. */
import { readFileSync } from 'node:fs';
import { assetPath, TOOL } from '../assets.js';
import { addDays, dayOf } from '../calendar.js';
import type { Problem } from '../errors.js';
import type { EvidenceIndex, Scope } from '../formats/index.js';
import { redactRecord } from '../redact/records.js';
import { composeReport } from '../report/compose.js';
import { plainTextOf } from '../report/model.js';
import { renderPdf } from '../report/pdf/render.js';
import type { ReviewFile } from '../review/read.js';
import { termsOf } from '../scope/plan.js';
import { type Engagement, overreachingRule, redactedScope } from '../scope/read.js';
import { amendmentsOf } from '../store/amendments.js';
import { toJsonText } from '../store/files.js';
import { readHalts } from '../store/halts.js';
import type { History } from '../store/history.js';
import { ledgerOf, type Standing } from '../store/ledger.js';
import { fillTemplate } from '../templates.js';
import { visible } from '../words.js';
import { attachmentsOf } from './attachments.js';
import { type BagFile, bagFile, bagOf, entryOf } from './bag.js';
import type { Carried } from './carried.js';
import { copyRuns, type RunCopy } from './run-copies.js';
import { scanCarried, scanComposed, scanReview } from './scan.js';

export interface Occasion {
  delivery: string;
  deliveredAt: string;
  draft: boolean;
}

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

function tagFiles(
  name: string,
  scope: Scope,
  index: EvidenceIndex,
  hasHistory: boolean,
): { note: string; info: Record<string, string> } {
  const { delivery, deliveredAt, draft, simulated, tool } = index;
  const names = {
    title: visible(scope.title),
    customer: visible(scope.customer),
    consultant: visible(scope.consultant),
  };
  return {
    note: fillTemplate('reading-note.txt', {
      ...names,
      name,
      delivery,
      deliveredAt,
      draft,
      simulated,
      tool,
      hasHistory,
    }),
    info: {
      'Source-Organization': scope.consultant,
      'External-Identifier': name,
      'External-Description': scope.title,
      'Bagging-Date': dayOf(deliveredAt),
      'Bag-Software-Agent': tool,
    },
  };
}

function leadingResults(ledger: Standing[]): EvidenceIndex['results'] {
  return ledger.map(({ path, leading: { case: id, run, status, reasonCode, reason, evidence } }) => ({
    case: id,
    path,
    run,
    status,
    reasonCode,
    reason,
    evidence,
  }));
}

export async function assemble(
  engagement: Engagement,
  history: History,
  reviewFile: ReviewFile,
  carried: Carried,
  occasion: Occasion,
): Promise<Assembled> {
  const { dir, redactor } = engagement;
  const earlier = history.deliveries.map(({ index }) => index);
  const previous = earlier.at(-1);
  const folder = `data/deliveries/${occasion.delivery}`;
  const copies = copyRuns(history.runs, redactor);
  const problems = scanReview(reviewFile, redactor);
  const attachments = attachmentsOf(dir, reviewFile, folder, redactor);
  // From here on, only what is redacted is used.
  const { text: scopeText, scope } = redactedScope(engagement) ?? overreachingRule();
  const review = redactRecord(reviewFile.review, redactor);
  const halts = readHalts(dir).map((halt) => redactRecord(halt, redactor));
  const ledger = ledgerOf(
    engagement.scope,
    history.runs.map((run, position) => ({ ...run, record: copies[position]?.record ?? run.record })),
  ).map((standing) => ({
    ...standing,
    definition: redactRecord(standing.definition, redactor),
    judged: redactRecord(standing.judged, redactor),
    leading: redactRecord(standing.leading, redactor),
  }));

  const delivered = new Set([...carried.payload, ...carried.withdrawn].map(({ file }) => file));
  const isNew = ({ file }: BagFile): boolean => !delivered.has(file);
  const isCarried = ({ file }: { file: string }): boolean => !carried.withdrawn.some((each) => each.file === file);
  const evidence = copies.flatMap((copy) => copy.evidence).filter(isNew);
  const records = [
    ...copies.flatMap((copy) => copy.records),
    ...halts.map((halt) => bagFile(`data/halts/${halt.halt}.json`, toJsonText(halt))),
    bagFile(`${folder}/scope.yaml`, scopeText),
    bagFile(`${folder}/review.json`, toJsonText({ ...review, attachments: undefined })),
    ...attachments.files,
  ].filter(isNew);
  const oldEvidence = (previous?.evidence ?? []).filter(isCarried);
  const oldCaptures = new Set(oldEvidence.map(({ file }) => file));
  const withoutLoad = <T extends BagFile>({ load: _load, ...entry }: T): Omit<T, 'load'> => entry;
  const index: EvidenceIndex = {
    format: 1,
    engagement: scope.id,
    ...occasion,
    simulated: scope.simulated ?? false,
    tool: TOOL,
    hashes: 'Each SHA-256 is of the delivered, redacted bytes, not of the traffic as it was sent.',
    runs: history.runs.map(({ record, sealHash }) => ({ run: record.run, seal: sealHash })),
    retestUntil: earlier[0]?.retestUntil ?? addDays(dayOf(occasion.deliveredAt), termsOf(scope).retestDays),
    results: leadingResults(ledger),
    findings: (review.findings ?? []).map(({ id, cases }) => ({ id, cases })),
    evidence: [
      ...oldEvidence.map((entry) => ({ ...entry, operation: redactor.text(entry.operation) })),
      ...evidence.map(withoutLoad),
    ],
    records: [...carried.payload.filter(({ file }) => !oldCaptures.has(file)), ...records].map(entryOf),
    attachments: attachments.files.map(withoutLoad),
    withdrawn: carried.withdrawn.map((entry) => ({ ...entry, reason: redactor.text(entry.reason) })),
  };

  const available = new Set(index.evidence.map(({ id }) => id));
  const capture = (id: string): ReturnType<RunCopy['capture']> | undefined =>
    available.has(id) ? copies[Number(id.split('-')[1]) - 1]?.capture(id) : undefined;
  const document = composeReport({
    amendments: redactRecord(amendmentsOf(scope, history.runs), redactor),
    scope,
    review,
    runs: copies.map(({ record }) => record),
    ledger,
    halts,
    index,
    earlier,
    capture,
  });
  const reportText = plainTextOf(document);
  const pdf = await renderPdf(document);
  index.records.push(entryOf(bagFile(`${folder}/report.pdf`, pdf)));

  const name = `${scope.id}-${occasion.draft ? 'draft' : occasion.delivery}`;
  const { note, info } = tagFiles(name, scope, index, previous !== undefined);
  const composed = [
    ...records.filter(({ file }) => !file.includes('/attachments/')),
    bagFile(`${folder}/index.json`, toJsonText(index)),
  ];
  const payload = [
    ...carried.payload,
    ...evidence,
    ...attachments.files,
    ...composed,
    bagFile(`${folder}/report.pdf`, pdf),
  ];
  const tags = [
    bagFile('README.txt', note),
    bagFile('verify.html', readFileSync(assetPath('dist/verify.html'))),
    ...carried.history,
  ];
  const files = bagOf(payload, tags, info);

  // The captures have just been through the redactor. Everything else is scanned here.
  const texts = [bagFile(`${folder}/report.pdf (its text)`, reportText), bagFile('README.txt', note), ...composed];
  texts.push(bagFile('(file names)', files.map(({ file }) => `${name}/${file}`).join('\n')));
  const copied = new Map(copies.flatMap((copy) => copy.evidence).map((each) => [each.file, each]));
  const wasLate = new Set(oldEvidence.filter(({ redactedAfterRun }) => redactedAfterRun).map(({ file }) => file));
  const isRedactedNow = ({ file }: BagFile): boolean =>
    copied.get(file)?.redactedAfterRun === true && !wasLate.has(file);
  for (const { file, load } of texts) problems.push(...scanComposed(file, String(await load()), redactor));
  problems.push(
    ...attachments.problems,
    ...(await scanCarried(carried.payload, history.deliveries, isRedactedNow, redactor)),
  );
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
