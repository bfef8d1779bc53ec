/** Builds the document that every format of the report is rendered from. */
import { resolve } from 'node:path';
import { catchEvpackError } from '../common/errors.js';
import { decodeInputFile } from '../common/input-file.js';
import { memoize } from '../common/memoize.js';
import { runOfEvidenceId } from '../formats/ids.js';
import type { EvidenceEntry, EvidenceIndex, Scope } from '../formats/index.js';
import { detectImageType } from '../image/format.js';
import { captureBlocks } from '../report/capture-blocks.js';
import { composeReport } from '../report/compose.js';
import { anchors, type ReportFacts } from '../report/facts.js';
import type { EmbeddedEvidence } from '../report/html/render.js';
import { type Block, code, note, paragraph, toPlainText } from '../report/model.js';
import { planReproductions, type Reproduction } from '../reproduce/script.js';
import type { Engagement } from '../scope/read.js';
import { parseStoredScope } from '../scope/stored.js';
import type { History } from '../store/history.js';
import type { Agreements } from './collect/agreements.js';
import { listChangesSince } from './collect/delivery-changes.js';
import type { RedactedRecords } from './collect/redacted-records.js';
import { readTheme } from './collect/report-style.js';
import type { Attachments } from './collect/review-attachments.js';
import type { RunCopy } from './collect/run-copies.js';

/** Beyond this, a browser would no longer open the page. */
const MAX_EMBEDDED_BYTES = 64 * 1024 * 1024;
const NOT_EMBEDDED = 'This page holds at most 64 MB of evidence, the smallest files first. Open this one in the pack.';

export interface PreparedReport {
  facts: ReportFacts;
  document: ReturnType<typeof composeReport>;
  /** The evidence, as the HTML report embeds it. */
  embeddedEvidence: EmbeddedEvidence[];
  reproductions: Reproduction[];
  /** Every word of the report, for the scan. */
  text: string;
}

/** As many as fit, the smallest first. */
function selectEmbedded<File extends { size: number }>(files: File[]): File[] {
  let room = MAX_EMBEDDED_BYTES;
  return files
    .toSorted((a, b) => a.size - b.size)
    .filter(({ size }) => {
      room -= size;
      return room >= 0;
    });
}

/** The runs' attachments by evidence ID, and the review's by full path. */
async function loadAttachments(
  { copies }: RedactedRecords,
  index: EvidenceIndex,
  attachments: Attachments,
): Promise<Map<string, Buffer>> {
  const indexed = new Set(index.evidence.map(({ id }) => id));
  const fromRuns = copies
    .flatMap(({ evidence }) => evidence)
    .filter(({ id, role }) => role === 'attachment' && indexed.has(id));
  const fromReview = [...attachments.sources].map(([id, bytes]) => ({ id, size: bytes.length, load: () => bytes }));
  const files = new Map<string, Buffer>();
  for (const { id, load } of selectEmbedded([...fromRuns, ...fromReview])) files.set(id, await load());
  return files;
}

function buildEvidenceBlocks({ id, operation }: EvidenceEntry, facts: ReportFacts, bytes?: Buffer): Block[] {
  const capture = facts.capture(id);
  if (capture) return captureBlocks(capture);
  if (bytes && detectImageType(bytes))
    return [{ kind: 'image', picture: { bytes, alt: operation }, caption: operation }];
  const source = bytes && decodeInputFile(bytes);
  if (source?.isText) return [{ kind: 'code', text: source.text }];
  return [paragraph('It cannot be shown here. Open the file in the pack.')];
}

function buildEmbeddedEvidence(facts: ReportFacts, files: Map<string, Buffer>): EmbeddedEvidence[] {
  const { evidence } = facts.index;
  const embedded = new Set(selectEmbedded(evidence));
  return evidence.map((entry) => ({
    anchor: anchors.evidence(entry.id),
    title: entry.id,
    blocks: () => [
      note([`${entry.file}\n`, code(entry.sha256)]),
      ...(embedded.has(entry) ? buildEvidenceBlocks(entry, facts, files.get(entry.id)) : [paragraph(NOT_EMBEDDED)]),
    ],
  }));
}

export async function prepareReport(
  engagement: Engagement,
  { deliveries }: History,
  records: RedactedRecords,
  index: EvidenceIndex,
  attachments: Attachments,
  { agreements, departures }: Agreements,
): Promise<PreparedReport> {
  const { copies, ...rest } = records;
  const captureIds = new Set(index.evidence.filter(({ role }) => role !== 'attachment').map(({ id }) => id));
  const files = await loadAttachments(records, index, attachments);
  const last = deliveries.at(-1);
  const changes = last ? await listChangesSince(last, { ...records, index }, engagement.redactor) : [];
  const readScope = memoize(({ scopeText }: RunCopy): Scope => {
    let { scope } = records;
    if (scopeText === records.scopeText) return scope;
    // A rule may have redacted an earlier scope beyond reading. Today's then says what it can of the same paths.
    catchEvpackError(() => {
      scope = parseStoredScope('scope.yaml', scopeText);
    });
    return scope;
  });
  const facts: ReportFacts = {
    ...rest,
    ...readTheme(engagement),
    folders: engagement.folders,
    index,
    agreements,
    departures,
    changes,
    approvals: index.approvals ?? [],
    runs: copies.map(({ record }) => record),
    earlier: deliveries.map((delivery) => delivery.index),
    scripts: new Map(),
    scopeOfRun: (run) => {
      const copy = copies[Number(run) - 1];
      return copy ? readScope(copy) : records.scope;
    },
    capture: (id) => (captureIds.has(id) ? copies[Number(runOfEvidenceId(id)) - 1]?.readCapture(id) : undefined),
    image: (reference) => {
      const bytes = files.get(reference) ?? files.get(resolve(engagement.dir, reference));
      return bytes && detectImageType(bytes) ? bytes : undefined;
    },
  };
  const reproductions = planReproductions(facts);
  for (const { finding, name, plan } of reproductions)
    facts.scripts.set(finding, { name, obstacles: plan.replays.length ? undefined : plan.notes });
  const document = composeReport(facts);
  return {
    facts,
    document,
    reproductions,
    embeddedEvidence: buildEmbeddedEvidence(facts, files),
    text: toPlainText(document),
  };
}
