import { basename, resolve } from 'node:path';
import { messageOf, type Problem } from '../errors.js';
import type { AttachmentEntry } from '../formats/index.js';
import { type OutsideFile, readOutsideFile } from '../redact/file.js';
import type { Redactor } from '../redact/redactor.js';
import type { ReviewFile } from '../review/read.js';
import { type BagFile, bagFile } from './bag.js';
import { AS_DATA, AS_TEXT, hitsIn } from './scan.js';

export interface Attachments {
  files: (AttachmentEntry & BagFile)[];
  problems: Problem[];
}

/** Lower-case ASCII, so that every file system and every tool keeps it. */
function deliveredName(path: string, position: number): string {
  const plain = basename(path).normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return `${position + 1}-${plain.replace(/[^a-z0-9.]+/g, '-').slice(-80)}`.replace(/[.-]+$/, '');
}

/** An attachment with a problem is left out, of a draft too. */
export function attachmentsOf(
  dir: string,
  { review, locate }: ReviewFile,
  folder: string,
  redactor: Redactor,
): Attachments {
  const attachments: Attachments = { files: [], problems: [] };
  for (const [position, { file, title, reviewed }] of (review.attachments ?? []).entries()) {
    // The scan of the review reports a secret in these, and no message here may repeat it.
    if ([file, title, reviewed ?? ''].some((text) => redactor.inspect(text, AS_TEXT).length > 0)) continue;
    const report = (code: string, message: string, remedy: string): void =>
      void attachments.problems.push(locate({ code, place: ['attachments', position, 'file'], message, remedy }));
    let source: OutsideFile;
    try {
      source = readOutsideFile(resolve(dir, file));
    } catch (error) {
      report('attachment-unreadable', messageOf(error), 'Correct the path, which is relative to the review.');
      continue;
    }
    const { text, isText, bytes } = source;
    const remedy = isText ? 'Attach a copy made with "evpack redact".' : 'Attach a copy without it.';
    const hits = hitsIn(resolve(dir, file), text, redactor.inspect(text, isText ? AS_TEXT : AS_DATA), remedy);
    attachments.problems.push(...hits);
    if (!isText && reviewed === undefined) {
      report(
        'attachment-unreviewed',
        `${file} is not text, so it cannot be scanned for secrets.`,
        'Look it over, and say who did so and when in "reviewed".',
      );
    } else if (hits.length === 0) {
      attachments.files.push({
        title,
        ...bagFile(`${folder}/attachments/${deliveredName(file, position)}`, bytes),
        scanned: isText,
        reviewed,
      });
    }
  }
  return attachments;
}
