/**
 * By the byte order mark, or else by the zero byte of a first character that is ASCII, as YAML 1.2 section 5.2 does.
 * The libraries for this either need the mark, which UTF-16 from Windows tools can lack, or guess by statistics, and a
 * wrong guess would hide a secret from the redactor.
 */
export function detectEncoding([first, second]: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return 'utf-16be';
  return 'utf-8';
}
