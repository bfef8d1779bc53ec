import { type Bytes, MEGABYTE } from '../bytes.js';
import { PackFault } from '../source.js';

/** What Node and the browser each supply for reading a ZIP. */
export interface Archive {
  size: number;
  /** The bytes are the caller's to keep. */
  read(offset: number, length: number): Promise<Bytes>;
  /** Undoes raw deflate. Rejects if `onChunk` throws, or if input is left over. */
  inflate(
    pieces: AsyncIterable<Bytes>,
    declared: { size: number; packedSize: number },
    onChunk: (chunk: Uint8Array) => void,
  ): Promise<void>;
}

const WINDOW_BYTES = 128 * 1024;

/** Serves neighbouring small reads from one large one. */
export class Window {
  readonly #archive: Archive;
  #start = 0;
  #bytes: Bytes = new Uint8Array();

  constructor(archive: Archive) {
    this.#archive = archive;
  }

  async read(offset: number, length: number): Promise<Bytes> {
    const from = offset - this.#start;
    if (from >= 0 && from + length <= this.#bytes.length) return this.#bytes.subarray(from, from + length);
    const left = this.#archive.size - offset;
    const bytes = length <= left && (await this.#archive.read(offset, Math.min(Math.max(length, WINDOW_BYTES), left)));
    if (!bytes || bytes.length < length) throw new PackFault('unreadable-pack', 'The ZIP ends before its contents do.');
    [this.#start, this.#bytes] = [offset, bytes];
    return bytes.subarray(0, length);
  }

  async *pieces(offset: number, length: number): AsyncGenerator<Bytes> {
    for (let done = 0; done < length; done += MEGABYTE)
      yield await this.read(offset + done, Math.min(MEGABYTE, length - done));
  }
}
