// Outside programs check our output. One that is missing fails its test.
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { offlinePage } from '../support/browser.js';
import { program, succeed } from '../support/cli.js';
import { readJson, scratch } from '../support/engagement.js';
import { entriesOf, TAMPERINGS } from '../support/tampering.js';
import { asZip, unzipped } from '../support/zip.js';

async function demoPacks() {
  const dir = join(scratch(), 'demo');
  return { dir, first: await succeed(['demo', dir]), second: await succeed(['demo', dir, '--retest']) };
}

async function unpack(zip) {
  const folder = scratch();
  await program('unzip', ['-q', zip, '-d', folder]);
  return join(folder, readdirSync(folder)[0]);
}

test('sha256sum and bagit.py accept both deliveries, and refuse a changed one', async () => {
  const { first, second } = await demoPacks();
  for (const { zip, sha256 } of [first, second]) {
    expect((await program('sha256sum', [zip])).stdout).toContain(sha256);
    const cwd = await unpack(zip);
    const commands = readFileSync(join(cwd, 'README.txt'), 'utf8').match(/^ {2}(sha256sum|\(find) .*/gm);
    const outputs = async () =>
      (await program('sh', ['-ec', commands.join('\n')], { cwd })).stdout
        .split('\n')
        .filter((line) => line && !line.endsWith(': OK'));
    expect(commands).toHaveLength(3);
    expect(await outputs()).toEqual(['tagmanifest-sha256.txt']);
    expect((await program('bagit.py', ['--validate', cwd])).stderr).toContain('is valid');
    writeFileSync(join(cwd, 'extra.txt'), '');
    expect(await outputs()).toContain('extra.txt');
    appendFileSync(join(cwd, 'data/runs/001/run.json'), ' ');
    await expect(outputs()).rejects.toMatchObject({ code: 1 });
    await expect(program('bagit.py', ['--validate', cwd])).rejects.toMatchObject({ code: 1 });
  }
});

test('qpdf and poppler read the report, with every glyph drawn and every hash exact', async () => {
  const { dir, second } = await demoPacks();
  expect((await program('qpdf', ['--check', second.pdf])).stdout).toContain('No syntax or stream encoding errors');
  const { stdout: text } = await program('pdftotext', [second.pdf, '-']);
  for (const { sha256 } of readJson(dir, 'deliveries/002/index.json').evidence) expect(text).toContain(sha256);

  // A broken font subset still extracts as text, so each word's box must have ink in it.
  const page = ['-f', '2', '-l', '2', '-r', '144'];
  const { stdout: image, stderr } = await program('pdftoppm', [...page, '-gray', second.pdf], { encoding: 'buffer' });
  expect(String(stderr)).toBe('');
  const [header, width] = /^P5\s(\d+) \d+\s255\s/.exec(image.toString('latin1', 0, 30));
  const words = [
    ...(await program('pdftotext', [...page, '-bbox', second.pdf, '-'])).stdout.matchAll(
      /xMin="(\d+).*?yMin="(\d+).*?xMax="(\d+).*?yMax="(\d+).*?>(.*?)</g,
    ),
  ];
  expect(words.length).toBeGreaterThan(100);
  for (const [, left, top, right, bottom, word] of words) {
    const rows = Array.from({ length: bottom - top }, (_, row) => header.length + (Number(top) + row) * width);
    expect(
      rows.some((row) => image.subarray(row + Number(left), row + Number(right)).some((grey) => grey < 170)),
      word,
    ).toBe(true);
  }
});

test('verify.html gives the same answers as the command, offline in Chromium', async () => {
  const { first } = await demoPacks();
  const page = await offlinePage();
  const address = pathToFileURL(join(await unpack(first.zip), 'verify.html')).href;
  const answerFor = async (zip) => {
    await page.goto(address);
    await page.setInputFiles('#file', zip);
    const result = await page.waitForSelector('#result:not([data-state="busy"])[data-state]');
    return [await result.getAttribute('data-state'), await result.innerText()];
  };
  expect(await answerFor(first.zip)).toEqual(['good', expect.stringContaining(first.sha256)]);
  const entries = entriesOf(await unzipped(first.zip));
  for (const [name, tamper, problems] of TAMPERINGS) {
    const [state, text] = await answerFor(asZip(tamper(entries)));
    expect(state, name).toBe(problems.length ? 'bad' : 'good');
    for (const [, file] of problems) expect(text, name).toContain(`${file}:`);
  }
});
