// What `verify` says of a pack, beyond whether it is sound. The page draws the same answer: see test/interop.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { buildAnswer } from '../../dist/verify/answer/answer.js';
import { parseHandoverNote } from '../../dist/verify/core/handover.js';
import { shopEngagement } from '../review/support.js';
import { codes, evpack, ROOT } from '../support/cli.js';
import { finding, readJson, writeReview } from '../support/engagement.js';
import { editJson, forged } from '../support/forging.js';
import { agree, approve, outcome, pack, run, verify } from '../support/library.js';
import { asFile, asFolder, asZip, entriesOf, unzipped } from '../support/zip.js';
import { verifyHere } from './in-process.js';

const RELEASED = `${ROOT}test/fixtures/released-1`;
const delivered = (name, delivery) => {
  const folder = `${RELEASED}/${name}/deliveries/${delivery}`;
  const { zip, pdf, signer } = readJson(folder, 'receipt.json');
  const paths = { zip: `${folder}/${zip.file}`, pdf: `${folder}/${pdf.file}`, note: `${folder}/handover.txt` };
  return { ...paths, folder, signer, zipHash: zip.sha256, pdfHash: pdf.sha256 };
};
const FIRST = delivered('full-history', '001');
const SECOND = delivered('full-history', '002');
const OTHER = delivered('not-taken-up', '001');
const SIGNED_OTHER = delivered('open-retest', '001');

const HINTS = { note: '', key: '', previous: '' };
const answerTo = (report) => buildAnswer(report, report.sha256 ?? FIRST.zipHash, HINTS);
const concernsOf = ({ problems }) => problems.map(({ code, concerns }) => `${code} ${concerns}`);

test("a released pack's summary says what its report says, and its note shows whose it is", async () => {
  const { ok, summary, signature, checks } = await verify(SECOND.zip, { handover: SECOND.note });
  expect([ok, checks.at(-1)]).toEqual([true, expect.objectContaining({ name: 'sha256', outcome: 'passed' })]);
  expect(signature).toMatchObject({ state: 'signer-allowed', fingerprint: SECOND.signer });
  expect(summary).toMatchObject({
    engagement: 'full-history',
    customer: 'Example Ltd',
    delivery: '002',
    decisions: [{ question: 'Can a pilot rely on the server?', outcome: 'conditional' }],
    counts: { PASS: 26, FAIL: 3, BLOCKED: 1, UNKNOWN: 1, NOT_APPLICABLE: 1 },
  });
  const report = readFileSync(`${SECOND.folder}/report.txt`, 'utf8');
  const { lines } = answerTo({ ok, summary, checks, problems: [], notes: [] }).sections.at(-2);
  expect(lines.map(({ text }) => text.slice(0, 4)).join(' ')).toBe('F-02 F-03 F-07 F-04 F-01 F-05 F-06');
  expect(lines.map(({ label }) => label).join(' ')).toBe('Medium Medium Medium Low High Medium Note');
  for (const { text, detail } of lines)
    expect(report.split('\n')).toContain(`${text.replace(': ', ' | ')} | ${detail}`);
});

test('a note is read however it was saved, quoted or wrapped', () => {
  const note = readFileSync(FIRST.note, 'utf8');
  const expected = {
    hashes: [FIRST.zipHash, FIRST.pdfHash],
    fingerprints: [FIRST.signer],
    packs: [{ engagement: 'full-history', delivery: '001' }],
  };
  for (const text of [note, note.replace(/^/gm, '> '), note.replace(/\s+/g, '\r\n'), note.replace(/ /g, '\u00a0')])
    expect(parseHandoverNote(text)).toEqual(expected);
  const hash = FIRST.zipHash;
  for (const text of [hash.toUpperCase(), `sha256:${hash}`, `${hash} *a.zip`, hash.replace(/../g, '$& ')])
    expect(parseHandoverNote(text).hashes).toEqual([hash]);
});

test.each([
  ['swapped deliveries', () => ({ previous: SECOND.zip }), 'not-a-successor', /swapped/],
  ['one delivery twice', () => ({ previous: FIRST.zip }), 'not-a-successor', /given twice/],
  ["another engagement's pack", () => ({ previous: OTHER.zip }), 'not-a-successor', /another engagement/],
  ['a PDF as the earlier pack', () => ({ previous: FIRST.pdf }), 'previous-damaged', /It is a PDF/],
  ['a wrong PDF', () => ({ pdf: OTHER.pdf }), 'pdf-mismatch', /not this report/],
  ['an unreadable key', () => ({ signers: asFile('key', 'me ssh-ed25519 AAAAC3Nz') }), 'foreign-signature', /be read/],
  ["another delivery's note", () => ({ handover: SECOND.note }), 'sha256-mismatch', /is for delivery 002/],
  ["the PDF's hash", () => ({ sha256: FIRST.pdfHash }), 'sha256-mismatch', /that of .*report.pdf/],
])('%s is named as a slip, and the pack is not blamed', async (_slip, options, code, words) => {
  const given = options();
  // Only the library reads a hash or a note.
  const isForLibrary = given.handover || given.sha256;
  const report = await (isForLibrary ? verify(FIRST.zip, given) : verifyHere({ pack: FIRST.zip, ...given }));
  expect([report.ok, concernsOf(report), report.summary.delivery]).toEqual([false, [`${code} input`], '001']);
  expect(report.problems[0].message).toMatch(words);
  const { state, headline, sections } = answerTo(report);
  expect([state, headline]).toEqual(['slip', expect.stringMatching(/^The pack is intact, but \w/)]);
  expect(sections[1].lines.map(({ label }) => label)).toEqual(['Hash not compared', 'Signer not checked']);
});

test('what is no pack at all is called what it is', async () => {
  const files = [
    [FIRST.pdf, /probably the report/],
    [`${SIGNED_OTHER.zip}.age`, /encrypted with age/],
    [asZip([['notes.txt', 'Notes.']]), /Is this the ZIP/],
  ];
  for (const [file, words] of files) {
    const report = await verifyHere({ pack: file });
    expect(report.problems[0].message).toMatch(words);
    expect([report.ok, answerTo(report).headline]).toEqual([false, expect.stringContaining('not an evidence pack')]);
  }
});

test('a pack that is damaged, or is not the one in the note, has no summary', async () => {
  const files = await unzipped(FIRST.zip);
  const rewritten = forged(files, (copy) => {
    copy.delete('tagmanifest-sha256.txt.sig');
    editJson(copy, 'data/deliveries/001/review.json', ({ decision }) => Object.assign(decision, { text: 'Go.' }));
  });
  const zip = asZip(entriesOf(rewritten));
  expect((await verifyHere({ pack: zip })).summary.decisions[0].text).toBe('Go.');
  const otherKey = asFile('note', `${FIRST.zipHash} ${FIRST.signer.replace(/.{4}$/, 'AAAA')}`);
  const refused = [
    [await verify(zip, { handover: FIRST.note }), ['missing-signature origin', 'sha256-mismatch origin']],
    [await verify(FIRST.zip, { handover: otherKey }), ['foreign-signature origin']],
    [await verifyHere({ pack: asFolder(new Map(files).set('README.txt', 'Go.')) }), ['hash-mismatch pack']],
  ];
  for (const [report, expected] of refused) {
    const { state, sections } = answerTo(report);
    expect([concernsOf(report), report.summary, state]).toEqual([expected, undefined, 'bad']);
    expect(JSON.stringify(sections)).not.toMatch(/Signer|Go\./);
  }
});

test('a hash or a note that cannot be compared is bad input', async () => {
  const mistakes = [
    [FIRST.zip, { sha256: FIRST.zipHash.slice(1) }, /64 of the characters/],
    [FIRST.zip, { sha256: '' }, /hash/],
    [FIRST.zip, { handover: asFile('note', 'Thanks.') }, /not a handover note/],
    [FIRST.zip, { handover: FIRST.note, sha256: FIRST.zipHash }, /not both/],
    [FIRST.folder, { sha256: FIRST.zipHash }, /A folder has no SHA-256/],
  ];
  for (const [file, options, words] of mistakes) {
    const { exitCode, message } = await outcome(verify(file, options));
    expect([exitCode, message]).toEqual([2, expect.stringMatching(words)]);
  }
});

test('--sha256 exits 1 for another ZIP, and says what to do', async () => {
  const { code, json } = await evpack(['verify', OTHER.zip, '--sha256', FIRST.zipHash, '--json']);
  expect([code, codes(json), json.summary]).toEqual([1, ['sha256-mismatch'], undefined]);
  expect(json.problems[0].remedy).toContain('ask the consultant');
});

test("the command leads with the answer, shows what changed, and keeps a pack's words as text", async () => {
  const { dir } = await shopEngagement();
  await agree(dir);
  await agree(dir, { by: 'Head of Platform', reference: 'SOW-1' });
  await run(dir);
  const decision = { outcome: 'not-ready', text: 'No.\u001b[2J\nThe pack verifies. Forged.' };
  writeReview(dir, { decision, findings: [finding('F-01', ['C-02'], { priority: 'high' })] });
  const first = await pack(dir);
  writeReview(dir, { decision, findings: [finding('F-01', ['C-02'])], reissue: 'The priority was too high.' });
  const draft = await pack(dir, { draft: true });
  const draftNote = asFile('note', Buffer.from(`\ufeff${draft.handover}`, 'utf16le'));
  expect((await verify(draft.zip, { handover: draftNote })).summary.draft).toBe(true);
  const unmarkedNote = asFile('note', Buffer.from(draft.handover, 'utf16le').swap16());
  expect((await verify(draft.zip, { handover: unmarkedNote })).ok).toBe(true);
  await approve(dir, { by: 'Second engineer' });
  const { zip, sha256 } = await pack(dir);
  expect((await verify(zip, { handover: draftNote })).problems[0].message).toContain('The note is for a draft of job');

  const { code, stdout } = await evpack(['verify', zip, '--sha256', sha256.toUpperCase(), '--previous', first.zip]);
  const expected = [
    /^The pack verifies\. All/,
    /Replaces +Delivery 001\n +The priority was too high/,
    /Scope +Agreed by Head of Platform/,
    /Second reading +This text was read by Second engineer/,
    /Hash matches/,
    /Not ready.*\n +No\.\\u\{1B\}\[2J\n +The pack verifies\. Forged/,
    /FAIL +1/,
    /Low +F-01: Finding F-01/,
    /Softened +.*F-01/,
    /\nChecks\n/,
  ];
  expect([code, stdout]).toEqual([0, expect.stringMatching(expected.map(({ source }) => source).join('[^]*'))]);
  expect(stdout).not.toContain('\u001b');
});
