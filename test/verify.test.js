import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { verify } from '../dist/index.js';
import { codes, evpack, succeed } from './support/cli.js';
import { scratch } from './support/engagement.js';
import { entriesOf, TAMPERINGS } from './support/tampering.js';
import { asFolder, asZip, unzipped } from './support/zip.js';

const home = mkdtempSync(join(tmpdir(), 'evpack-'));
let [first, second, files] = [];

beforeAll(async () => {
  first = await succeed(['demo', join(home, 'demo')]);
  second = await succeed(['demo', join(home, 'demo'), '--retest']);
  files = await unzipped(first.zip);
});
afterAll(() => rmSync(home, { recursive: true }));

test.each(TAMPERINGS)('when %s', async (_name, tamper, expected) => {
  const { code, json } = await evpack(['verify', asZip(tamper(entriesOf(files))), '--json']);
  expect(json.problems.map(({ code: each, file }) => [each, file])).toEqual(expected);
  expect([code, json.ok]).toEqual(expected.length ? [1, false] : [0, true]);
});

test('any one changed byte in an unpacked folder is found, and its file is named', async () => {
  const dir = asFolder(files);
  expect((await verify(dir)).ok).toBe(true);
  const property = fc.asyncProperty(
    fc.constantFrom(...files.keys()),
    fc.nat(),
    fc.integer({ min: 1, max: 255 }),
    async (name, offset, bits) => {
      const changed = Buffer.from(files.get(name));
      changed[offset % changed.length] ^= bits;
      writeFileSync(join(dir, name), changed);
      const { problems } = await verify(dir);
      writeFileSync(join(dir, name), files.get(name));
      expect(problems.map(({ file, message }) => `${file} ${message}`).join('\n')).toMatch(
        name === 'tagmanifest-sha256.txt' ? /manifest/ : name,
      );
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 150 });
});

test('a changed byte in the compressed data names the file, and a cut-off ZIP is named as such', async () => {
  const [bytes, file] = [readFileSync(first.zip), join(scratch(), 'pack.zip')];
  bytes[bytes.indexOf('e-001-0003.json') + 200] ^= 0x10;
  writeFileSync(file, bytes);
  const { code, stdout } = await evpack(['verify', file]);
  expect([code, stdout]).toEqual([1, expect.stringContaining('data/runs/001/captures/e-001-0003.json')]);
  writeFileSync(file, bytes.subarray(0, 5000));
  expect(codes((await evpack(['verify', file, '--json'])).json)).toEqual(['unreadable-pack']);
  expect((await evpack(['verify', `${file}.missing`])).code).toBe(2);
});

test('--previous accepts only the pack that this one grew from', async () => {
  const other = await succeed(['demo', join(scratch(), 'other')]);
  const against = async (pack, previous) => [
    ...new Set(codes((await evpack(['verify', pack, '--previous', previous, '--json'])).json)),
  ];
  expect(await against(second.zip, asFolder(files))).toEqual([]);
  expect(await against(second.zip, other.zip)).toEqual(['not-a-successor', 'changed-since-previous']);
  expect(await against(first.zip, second.zip)).toEqual(['not-a-successor']);
});
