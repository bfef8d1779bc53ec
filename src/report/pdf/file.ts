/** The file's numbered objects. Each is compressed as it comes, so a long report is never held as an object graph. */
import { createHash } from 'node:crypto';
// Not node:zlib, whose bytes differ between builds of Node.
import { zlibSync } from 'fflate';
import { ref } from './syntax.js';

const OBJECTS_A_STREAM = 500;
const ENTRY_BYTES = 7;

export class PdfFile {
  readonly #chunks: Uint8Array[] = [];
  #length = 0;
  /** For each object, its offset in the file, or its object stream and its place there. */
  readonly #places: number[] = [0];
  readonly #holders: number[] = [0];
  #waiting: { object: number; source: string }[] = [];

  constructor() {
    this.#append('%PDF-1.7\n%\xe2\xe3\xcf\xd3\n');
  }

  /** A number for an object that others refer to before it is written. */
  reserve(): number {
    this.#holders.push(0);
    return this.#places.push(0) - 1;
  }

  add(source: string, object = this.reserve()): number {
    if (this.#waiting.push({ object, source }) === OBJECTS_A_STREAM) this.#writeWaiting();
    return object;
  }

  addDeflated(entries: string, content: string | Uint8Array): number {
    const bytes = typeof content === 'string' ? Buffer.from(content, 'latin1') : content;
    return this.addStream(`${entries}/Filter/FlateDecode`, zlibSync(bytes, { level: 3, mem: 4 }));
  }

  addStream(entries: string, bytes: Uint8Array, object = this.reserve()): number {
    this.#places[object] = this.#length;
    this.#append(`${object} 0 obj\n<<${entries}/Length ${bytes.length}>>\nstream\n`);
    this.#append(bytes);
    this.#append('\nendstream\nendobj\n');
    return object;
  }

  finish(catalog: number, info: number): Uint8Array {
    this.#writeWaiting();
    const id = this.#chunks.reduce((hash, chunk) => hash.update(chunk), createHash('sha256')).digest('hex');
    const [object, start] = [this.reserve(), this.#length];
    this.#places[object] = start;
    const identity = `/Root ${ref(catalog)}/Info ${ref(info)}/ID[${`<${id.slice(0, 32)}>`.repeat(2)}]`;
    const entries = `/Type/XRef/Size ${object + 1}/W[1 4 2]${identity}/Filter/FlateDecode`;
    this.addStream(entries, zlibSync(this.#crossReferences(), { level: 1 }), object);
    this.#append(`startxref\n${start}\n%%EOF\n`);
    return Buffer.concat(this.#chunks);
  }

  #crossReferences(): Buffer {
    const table = Buffer.alloc(this.#places.length * ENTRY_BYTES);
    for (const [object, place] of this.#places.entries()) {
      const [holder, at] = [this.#holders[object], object * ENTRY_BYTES];
      table[at] = holder ? 2 : Number(place > 0);
      table.writeUInt32BE(holder || place, at + 1);
      table.writeUInt16BE(holder ? place : 0, at + 5);
    }
    // Object 0 heads the list of free objects.
    table.writeUInt16BE(0xffff, 5);
    return table;
  }

  #writeWaiting(): void {
    const waiting = this.#waiting;
    if (waiting.length === 0) return;
    this.#waiting = [];
    let [index, body] = ['', ''];
    for (const { object, source } of waiting) {
      index += `${object} ${body.length} `;
      body += `${source}\n`;
    }
    const holder = this.addDeflated(`/Type/ObjStm/N ${waiting.length}/First ${index.length}`, index + body);
    for (const [place, { object }] of waiting.entries()) {
      this.#holders[object] = holder;
      this.#places[object] = place;
    }
  }

  #append(content: string | Uint8Array): void {
    const bytes = typeof content === 'string' ? Buffer.from(content, 'latin1') : content;
    this.#chunks.push(bytes);
    this.#length += bytes.length;
  }
}
