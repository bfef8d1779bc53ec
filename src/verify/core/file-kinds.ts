/** The files that travel with a pack, known by how they begin. A name shows nothing: files get renamed on the way. */
import { decodeUtf8 } from './bytes.js';

type FileKind = 'zip' | 'pdf' | 'html' | 'age' | 'private-key';

/** How much of a file `detectFileKind` needs. */
export const HEAD_BYTES = 1024;

const BEGINNINGS: [FileKind, RegExp][] = [
  ['zip', /^PK[^\x20-\x7e]{2}/],
  ['pdf', /^\s*%PDF-/],
  ['html', /^\s*<(!doctype html|html)/i],
  ['age', /^\s*(age-encryption\.org\/|-----BEGIN AGE ENCRYPTED FILE-----)/],
  ['private-key', /^\s*(-----BEGIN [A-Z ]*PRIVATE KEY-----|PuTTY-User-Key-File)|^AGE-SECRET-KEY-/m],
];

export function detectFileKind(head: Uint8Array): FileKind | undefined {
  const text = decodeUtf8(head);
  return BEGINNINGS.find(([, pattern]) => pattern.test(text))?.[0];
}

export const DECRYPT_REMEDY = 'Decrypt it first, with "age -d -i KEY -o FILE FILE.age", and check the file that gives.';
export const FIND_ZIP_REMEDY = 'Check the ZIP that came with the report. Its name ends as in acme-001.zip.';

/** For a file that was given where a pack belongs. */
export const NOT_A_PACK: Partial<Record<FileKind, { message: string; remedy: string }>> = {
  pdf: { message: 'It is a PDF, probably the report, and not the pack.', remedy: FIND_ZIP_REMEDY },
  html: { message: 'It is a web page, such as the HTML report, and not the pack.', remedy: FIND_ZIP_REMEDY },
  age: { message: 'It is encrypted with age.', remedy: DECRYPT_REMEDY },
};
