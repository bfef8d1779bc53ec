/** The files that `evpack record` attached to a run, redacted under today's rules. */
import type { Problem } from '../../common/errors.js';
import { decodeInputFile } from '../../common/input-file.js';
import { isTodo } from '../../common/text.js';
import type { Review, RunAttachment } from '../../formats/index.js';
import { attachmentFile, encodeRedacted, searchBinary } from '../../redact/apply/attachments.js';
import type { Redactor } from '../../redact/redactor.js';
import type { ReviewFile } from '../../review/read.js';
import { didYouMean } from '../../yaml/violations.js';
import type { RunCopy } from './run-copies.js';

/** What has happened to attachments since their runs were sealed. */
export interface AttachmentHistory {
  reviewed?: Review['reviewed'];
  /** By evidence ID, the paths within the run under which files have been delivered. These cannot change. */
  delivered?: Map<string, string>;
}

export interface AttachmentCopy {
  entry: RunAttachment;
  /** Present if it differs from the sealed file. */
  content?: Uint8Array;
  /** The rule that found a secret in a file that cannot be redacted. */
  secret?: string;
}

const WITHHELD = Buffer.from('This file is withheld: it holds something that has to be redacted, and cannot be.\n');

export function copyAttachment(
  sealed: RunAttachment,
  bytes: Buffer,
  redactor: Redactor,
  { reviewed = [], delivered }: AttachmentHistory,
): AttachmentCopy {
  const name = redactor.redactText(sealed.name);
  const file = delivered?.get(sealed.id) ?? (name === sealed.name ? sealed.file : attachmentFile(sealed.id, name));
  const review = reviewed.findLast(({ evidence, statement }) => evidence === sealed.id && !isTodo(statement));
  const statement = review?.statement ?? sealed.reviewed;
  const entry = { ...sealed, name, file, reviewed: statement && redactor.redactText(statement) };
  const withheld = { entry: { ...entry, redaction: 'withheld' as const }, content: WITHHELD };
  if (review?.withhold) return withheld;
  if (!sealed.scanned) {
    const found = searchBinary(bytes, redactor);
    // A draft is built regardless, and must not hold the secret either.
    return 'rule' in found ? { ...withheld, secret: found.rule } : { entry };
  }
  const source = decodeInputFile(bytes);
  const { text } = redactor.redactField({ text: source.text, isVerbatim: true });
  return text === source.text
    ? { entry }
    : { entry: { ...entry, redaction: 'redacted' }, content: encodeRedacted(source, text) };
}

/** `added` is the evidence that is not yet delivered. The rest has a scan of its own. */
export function findAttachmentProblems(
  copies: RunCopy[],
  added: RunCopy['evidence'],
  { review, locate }: ReviewFile,
): Problem[] {
  const secrets = new Map(copies.flatMap((copy) => [...copy.secrets]));
  const problems = added.flatMap(({ id, operation, file, redaction, reviewed }): Problem[] => {
    if (secrets.has(id)) {
      const message = `${id} (${operation}) holds something that has to be redacted (rule: ${secrets.get(id)}), and is not text.`;
      const remedy = `Add { evidence: ${id}, statement: WHY, withhold: true } to "reviewed" in the review, and record a clean copy.`;
      return [{ code: 'secret-found', file, message, remedy }];
    }
    if (redaction !== 'not-scanned' || reviewed !== undefined) return [];
    const message = `${id} (${operation}) is not text, so it cannot be scanned for secrets.`;
    const remedy = `Look over ${file.replace(/^data\//, '')}, and add { evidence: ${id}, statement: WHO AND WHEN } to "reviewed".`;
    return [locate({ code: 'attachment-unreviewed', place: ['reviewed'], message, remedy })];
  });
  const ids = copies.flatMap(({ record }) => record.attachments ?? []).map(({ id }) => id);
  for (const [position, { evidence }] of (review.reviewed ?? []).entries()) {
    if (ids.includes(evidence)) continue;
    const remedy = didYouMean(evidence, ids, 'Give the ID that "evpack record" gave the file.');
    const message = `There is no attachment ${evidence}.`;
    problems.push(locate({ code: 'dangling-reference', place: ['reviewed', position, 'evidence'], message, remedy }));
  }
  return problems;
}
