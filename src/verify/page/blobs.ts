/** Files that were dropped on the page. */
import { sha256 } from '@noble/hashes/sha2.js';
import { type Bytes, hexOf, MEGABYTE } from '../core/bytes.js';
import type { PackSource } from '../core/source.js';
import type { Archive } from '../core/zip/archive.js';
import { zipEntries } from '../core/zip/entries.js';

// Deflate expands up to a thousandfold, and a browser unpacks all of a piece before it hands any of it on.
const PIECE_BYTES = 32 * 1024;

const readFrom = async (blob: Blob, offset: number, length: number): Promise<Bytes> =>
  new Uint8Array(await blob.slice(offset, offset + length).arrayBuffer());

const inflate: Archive['inflate'] = async (pieces, _declared, write) => {
  const { readable, writable } = new DecompressionStream('deflate-raw');
  const writer = writable.getWriter();
  const feed = async (): Promise<void> => {
    for await (const piece of pieces)
      for (let at = 0; at < piece.length; at += PIECE_BYTES) await writer.write(piece.subarray(at, at + PIECE_BYTES));
    await writer.close();
  };
  // Whichever side fails, the reading side gives the reason.
  feed().catch((error: unknown) => writer.abort(error).catch(() => {}));
  await readable.pipeTo(new WritableStream({ write }));
};

export function sourceOf(blob: Blob): PackSource {
  const archive: Archive = { size: blob.size, read: (offset, length) => readFrom(blob, offset, length), inflate };
  return { list: () => zipEntries(archive), sha256: () => sha256.create() };
}

export async function hashBlob(blob: Blob): Promise<string> {
  const hash = sha256.create();
  for (let done = 0; done < blob.size; done += MEGABYTE) hash.update(await readFrom(blob, done, MEGABYTE));
  return hexOf(hash.digest());
}
