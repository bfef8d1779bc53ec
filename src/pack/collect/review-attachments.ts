/** The files that the review attaches, read and scanned. */
import { basename, resolve } from 'node:path';
import { getErrorMessage, type Problem } from '../../common/errors.js';
import { decodeInputFile, type InputFile, readInputFile } from '../../common/input-file.js';
import type { AttachmentEntry, Withdrawal } from '../../formats/index.js';
import { stripImage } from '../../image/strip-metadata.js';
import { toSafeName } from '../../redact/apply/attachments.js';
import type { ReviewFile } from '../../review/read.js';
import type { Engagement } from '../../scope/read.js';
import { hashContent } from '../../store/files.js';
import type { NamedContent } from '../output-files.js';
import { OUTPUTS, toZipPath } from '../outputs.js';
import { AS_DATA, AS_TEXT, searchAttachment, toSecretProblems } from '../secret-scan.js';

export interface Attachments {
  entries: AttachmentEntry[];
  files: NamedContent[];
  /** The same files, by the full path that they were read from. */
  sources: Map<string, Buffer>;
  problems: Problem[];
}

/** An attachment with a problem is left out, even of a draft. */
export function readReviewAttachments(
  { dir, redactor }: Engagement,
  { review, locate }: ReviewFile,
  delivery: string,
  withdrawn: Withdrawal[],
): Attachments {
  const attachments: Attachments = { entries: [], files: [], sources: new Map(), problems: [] };
  for (const [position, { file, title, reviewed }] of (review.attachments ?? []).entries()) {
    // The scan of the review reports a secret in these, and no message here may repeat it.
    if ([file, title, reviewed ?? ''].some((text) => redactor.inspect(text, AS_TEXT).length > 0)) continue;
    const addProblem = (code: string, message: string, remedy: string): void => {
      attachments.problems.push(locate({ code, place: ['attachments', position, 'file'], message, remedy }));
    };
    const path = resolve(dir, file);
    let source: InputFile;
    try {
      source = readInputFile(path);
    } catch (error) {
      addProblem('attachment-unreadable', getErrorMessage(error), 'Correct the path, which is relative to the review.');
      continue;
    }
    const image = stripImage(source.bytes)?.bytes;
    const { text, isText, bytes } = image ? { ...decodeInputFile(image), isText: false } : source;
    const spans = redactor.inspect(text, isText ? AS_TEXT : AS_DATA, { isVerbatim: true });
    // This search also reads UTF-16 within a binary file, and is the one that later deliveries will make.
    if (!isText && spans.length === 0) spans.push(...searchAttachment('', bytes, redactor));
    const remedy = isText ? 'Attach a copy made with "evpack redact".' : 'Attach a copy without it.';
    attachments.problems.push(...toSecretProblems(path, text, spans, remedy));
    const name = toSafeName(String(position + 1), basename(file));
    const hash = hashContent(toZipPath(OUTPUTS.attachments.inZip, delivery) + name, bytes);
    if (withdrawn.some(({ sha256 }) => sha256 === hash.sha256)) {
      const message = `${file} has been withdrawn, and would be delivered again.`;
      addProblem('attachment-withdrawn', message, 'Take it off the attachments.');
    } else if (!isText && reviewed === undefined) {
      const message = `${file} is not text, so it cannot be scanned for secrets.`;
      addProblem('attachment-unreviewed', message, 'Look it over, and say who did so and when in "reviewed".');
    } else if (spans.length === 0) {
      attachments.entries.push({ title, ...hash, scanned: isText, reviewed, metadataRemoved: image && true });
      attachments.files.push({ name, content: bytes });
      attachments.sources.set(path, bytes);
    }
  }
  return attachments;
}
