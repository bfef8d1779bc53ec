import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import yauzl from 'yauzl';
import { scratch } from './engagement.js';

/** The files of a pack, by their paths within its folder. */
export async function unzipped(file) {
  const zip = await yauzl.openPromise(file, { autoClose: false });
  const files = new Map();
  for await (const entry of zip.eachEntry()) {
    files.set(entry.fileName.replace(/^[^/]+\//, ''), await buffer(await zip.openReadStreamPromise(entry)));
  }
  zip.close();
  return files;
}

export function asFolder(files) {
  const dir = scratch();
  for (const [name, content] of files) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return dir;
}

/** Writes [name, content, mode] entries exactly as given, which a ZIP library would refuse or tidy. */
export function asZip(entries) {
  const words = (size, ...values) =>
    Buffer.concat(
      values.map((value) => Buffer.from(Array.from({ length: size }, (_, i) => (value >>> (8 * i)) & 255))),
    );
  const [locals, centrals] = [[], []];
  let offset = 0;
  for (const [path, text, mode = 0o100644] of entries) {
    const [name, content] = [Buffer.from(path), Buffer.from(text)];
    const shared = Buffer.concat([
      words(2, 20, 0x800, 0, 0, 33),
      words(4, crc32(content), content.length, content.length),
      words(2, name.length, 0),
    ]);
    locals.push(Buffer.concat([words(4, 0x04034b50), shared, name, content]));
    centrals.push(
      Buffer.concat([
        words(4, 0x02014b50),
        words(2, 0x314),
        shared,
        words(2, 0, 0, 0),
        words(4, mode << 16, offset),
        name,
      ]),
    );
    offset += locals.at(-1).length;
  }
  const directory = Buffer.concat(centrals);
  const end = [
    words(4, 0x06054b50),
    words(2, 0, 0, entries.length, entries.length),
    words(4, directory.length, offset),
    words(2, 0),
  ];
  const file = join(scratch(), 'pack.zip');
  writeFileSync(file, Buffer.concat([...locals, directory, ...end]));
  return file;
}
