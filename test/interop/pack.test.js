// Outside programs check our output. One that is missing fails its test.
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { offlinePage } from '../support/browser.js';
import { evpack, program, succeed } from '../support/cli.js';
import { readJson, scratch } from '../support/engagement.js';
import { makeOriginals, TAMPERINGS, verifyArguments, written } from '../support/tampering.js';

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
    const commands = readFileSync(join(cwd, 'README.txt'), 'utf8').match(/^ {2}(sha256sum|shasum|\(find) .*/gm);
    const outputs = async () =>
      (await program('sh', ['-ec', commands.join('\n')], { cwd })).stdout
        .split('\n')
        .filter((line) => line && !line.endsWith(': OK'));
    expect(commands).toHaveLength(5);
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

test('a pack that zip made again verifies, in each of its modes', async () => {
  const folder = await unpack((await succeed(['demo', join(scratch(), 'demo')])).zip);
  const modes = ['zip -qr "$1" "$2"', 'zip -qr0 "$1" "$2"', 'zip -qr -fz "$1" "$2"', 'zip -qr - "$2" | cat > "$1"'];
  for (const command of modes) {
    const zip = join(scratch(), 'again.zip');
    await program('sh', ['-c', command, 'sh', zip, basename(folder)], { cwd: dirname(folder) });
    expect((await evpack(['verify', zip, '--json'])).json.problems, command).toEqual([]);
  }
});

async function answerOn(page) {
  const result = await page.waitForSelector('#result:not([data-state="busy"])[data-state]', { timeout: 0 });
  const dataOf = (selector) => page.$$eval(selector, (nodes) => nodes.map(({ dataset }) => ({ ...dataset })));
  return {
    ok: (await result.getAttribute('data-state')) === 'good',
    problems: await dataOf('#problems li'),
    checks: await dataOf('#checks tr'),
    text: await page.innerText('body'),
  };
}

test('verify.html and the command agree on every tampering, offline in Chromium', { timeout: 900_000 }, async () => {
  const originals = await makeOriginals(scratch());
  const address = pathToFileURL((await succeed(['verifier', join(scratch(), 'verify.html')])).file).href;
  const page = await offlinePage();
  for (const [name, tamper, expected, words] of TAMPERINGS) {
    const inputs = written(tamper(originals));
    const { pack, ...further } = inputs;
    await page.goto(address);
    for (const [slot, file] of Object.entries({ ...further, file: pack })) await page.setInputFiles(`#${slot}`, file);
    const [{ text, ...shown }, { json }] = await Promise.all([answerOn(page), evpack(verifyArguments(inputs))]);
    expect(shown, name).toEqual({
      ok: json.ok,
      problems: json.problems.map(({ code, file }) => ({ code, file })),
      checks: json.checks.map((check) => ({ name: check.name, outcome: check.outcome })),
    });
    expect(shown.problems, name).toEqual(expected.map(([code, file]) => ({ code, file })));
    expect(text, name).toMatch(words);
    expect(text, name).toContain(json.sha256);
  }
});

test("a pack's own page takes both ZIPs and the PDF in one drop", async () => {
  const { first, second } = await demoPacks();
  const page = await offlinePage();
  await page.goto(pathToFileURL(join(await unpack(second.zip), 'verify.html')).href);
  const dropped = [first.zip, second.pdf, second.zip].map((file) => [basename(file), readFileSync(file, 'base64')]);
  await page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, encoded] of files)
      dataTransfer.items.add(new File([Uint8Array.from(atob(encoded), (each) => each.charCodeAt(0))], name));
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
  }, dropped);
  const { ok, checks, text } = await answerOn(page);
  expect([ok, ...checks.slice(-2).map(({ name, outcome }) => `${name} ${outcome}`)]).toEqual([
    true,
    'previous passed',
    'pdf passed',
  ]);
  expect(text).toContain('cannot vouch for that pack');
});
