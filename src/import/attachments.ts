/** Reads the files that back a statement, and redacts them before anything is stored. */
import { basename } from 'node:path';
import { type InputFile, readInputFile } from '../common/input-file.js';
import type { Redacted, RunAttachment } from '../formats/index.js';
import { stripImage } from '../image/strip-metadata.js';
import { encodeRedacted, searchBinary } from '../redact/apply/attachments.js';
import type { Redactor } from '../redact/redactor.js';
import { refuse } from './refusals.js';

interface AttachmentFile extends InputFile {
  path: string;
  isImage: boolean;
}

interface RedactedAttachment extends Pick<RunAttachment, 'name' | 'scanned' | 'redaction' | 'metadataRemoved'> {
  content: Redacted<Uint8Array>;
}

export function readAttachment(path: string): AttachmentFile {
  const file = readInputFile(path);
  if (file.bytes.length === 0) refuse(`${path} is empty, so it shows nothing.`);
  const image = stripImage(file.bytes);
  if (!image) return { ...file, path, isImage: false };
  if (image.bytes) return { ...file, bytes: image.bytes, text: '', isText: false, path, isImage: true };
  return refuse(
    image.fault === 'damaged'
      ? `${path} is a ${image.format} image that is cut off or damaged. Save or copy it again.`
      : `${path} is an image (${image.format}) whose metadata cannot be removed. Convert it to PNG or JPEG.`,
  );
}

function scanBinary({ path, bytes, isImage }: AttachmentFile, name: string, redactor: Redactor): RedactedAttachment {
  const content = searchBinary(bytes, redactor);
  if ('rule' in content) {
    refuse(
      `${path} holds something that has to be redacted (rule: ${content.rule}), and is not text. Attach a copy without it.`,
    );
  }
  return { name, content, scanned: false, redaction: 'not-scanned', metadataRemoved: isImage || undefined };
}

/** The statement and the files are redacted together, so that a value found in one goes from all. */
export function redactAttachments(
  statementTexts: string[],
  files: AttachmentFile[],
  redactor: Redactor,
): RedactedAttachment[] {
  const fields = [
    ...files.flatMap(({ path, text, isText }) => [
      { text: basename(path) },
      { text: isText ? text : '', isVerbatim: true },
    ]),
    ...statementTexts.map((text) => ({ text })),
  ];
  for (const { text } of fields) redactor.reservePlaceholders(text);
  const redacted = redactor.redactFields(fields).map(({ text }) => text);
  return files.map((file, index) => {
    const [name = '', text = ''] = redacted.slice(2 * index, 2 * index + 2);
    if (!file.isText) return scanBinary(file, name, redactor);
    const redaction = text === file.text ? 'nothing-found' : 'redacted';
    return { name, content: encodeRedacted(file, text), scanned: true, redaction };
  });
}
