/** The bytes of a file to text, and back to the encoding that it was saved in. */
import { decodeLossless } from '../wire/lossless-text.js';
import { detectEncoding } from './detect-encoding.js';

export type TextEncoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'latin1';

export interface DecodedText {
  text: string;
  encoding: TextEncoding;
  hasBom: boolean;
}

const BOM = '\ufeff';

/** Throws unless the bytes are valid UTF-8 or UTF-16: guessing would change what is sent. */
export function decodeText(bytes: Buffer): DecodedText {
  const encoding = detectEncoding(bytes);
  const text = new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
  const hasBom = text.startsWith(BOM);
  return { text: hasBom ? text.slice(1) : text, encoding, hasBom };
}

/** For a file that is written back. Latin-1 returns every byte as it was, whichever legacy encoding it really is. */
export function decodeTextOrLatin1(bytes: Buffer): DecodedText {
  try {
    return decodeText(bytes);
  } catch {
    return { text: bytes.toString('latin1'), encoding: 'latin1', hasBom: false };
  }
}

/** For Unicode text with invalid parts, which are kept as lone surrogates. */
export function decodeDamagedText(bytes: Buffer): string {
  const text = detectEncoding(bytes) === 'utf-16le' ? bytes.toString('utf16le') : decodeLossless(bytes);
  return text.startsWith(BOM) ? text.slice(1) : text;
}

export function encodeText({ text, encoding, hasBom }: DecodedText): Uint8Array {
  const whole = hasBom ? BOM + text : text;
  return encoding === 'utf-16be' ? Buffer.from(whole, 'utf-16le').swap16() : Buffer.from(whole, encoding);
}
