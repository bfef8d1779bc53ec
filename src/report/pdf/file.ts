/** The file's numbered objects. pdf-lib lays them out; they are handed to it as text, since its object graph is too large for a long report. */
import { createHash } from 'node:crypto';
import {
  PDFContext,
  PDFCrossRefStream,
  type PDFDict,
  PDFHexString,
  PDFObject,
  PDFObjectParser,
  PDFRawStream,
  PDFRef,
  PDFStreamWriter,
} from '@cantoo/pdf-lib';
// Not node:zlib, whose bytes differ between builds of Node.
import { zlibSync } from 'fflate';

const OBJECTS_A_STREAM = 500;

interface Entry {
  ref: PDFRef;
}

// pdf-lib searches from the front for each entry's place, which takes half a minute for a thousand pages.
Object.assign(PDFCrossRefStream.prototype, {
  appendEntry(this: { entries: Entry[] }, entry: Entry): void {
    const before = this.entries.findLastIndex(({ ref }) => ref.objectNumber <= entry.ref.objectNumber);
    this.entries.splice(before + 1, 0, entry);
  },
});

class Verbatim extends PDFObject {
  readonly #source: string;

  constructor(source: string) {
    super();
    // A string that was joined from pieces keeps them all, at several times its size.
    this.#source = Buffer.from(source, 'latin1').toString('latin1');
  }

  override sizeInBytes(): number {
    return this.#source.length;
  }

  override copyBytesInto(buffer: Uint8Array, offset: number): number {
    return Buffer.from(buffer.buffer, buffer.byteOffset, buffer.length).write(this.#source, offset, 'latin1');
  }
}

export class PdfFile {
  readonly #context = PDFContext.create();
  readonly #identity = createHash('sha256');

  /** A number for an object that others refer to before it is written. */
  reserve(): number {
    return this.#context.nextRef().objectNumber;
  }

  add(source: string, object = this.reserve()): number {
    this.#context.assign(PDFRef.of(object), new Verbatim(source));
    return object;
  }

  addDeflated(entries: string, content: string | Uint8Array): number {
    const bytes = typeof content === 'string' ? Buffer.from(content, 'latin1') : content;
    return this.addStream(`${entries}/Filter/FlateDecode`, zlibSync(bytes, { level: 1, mem: 4 }));
  }

  addStream(entries: string, bytes: Uint8Array): number {
    const dictionary = PDFObjectParser.forBytes(Buffer.from(`<<${entries}>>`, 'latin1'), this.#context).parseObject();
    this.#identity.update(bytes);
    return this.#context.register(PDFRawStream.of(dictionary as PDFDict, bytes)).objectNumber;
  }

  finish(catalog: number, info: number): Promise<Uint8Array> {
    const id = PDFHexString.of(this.#identity.digest('hex').slice(0, 32));
    this.#context.trailerInfo = { Root: PDFRef.of(catalog), Info: PDFRef.of(info), ID: this.#context.obj([id, id]) };
    return PDFStreamWriter.forContext(this.#context, Infinity, true, OBJECTS_A_STREAM).serializeToBuffer();
  }
}
