import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32, deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import * as library from '../../dist/index.js';
import { runScope } from '../client/in-process.js';
import { codes, evpack, succeed, verdicts } from '../support/cli.js';
import {
  call,
  edit,
  engagement,
  filesIn,
  finding,
  newSecret,
  recordOf,
  saying,
  scratch,
  writeReview,
} from '../support/engagement.js';
import { sampleJwt } from '../support/secrets.js';
import { overHttp, serveTools } from '../support/servers.js';
import { unzipped } from '../support/zip.js';

const BY_HAND = { expect: { text: 'The tools are listed in the settings.' } };
const REVIEWED = 'Looked over by the test lead.';

function chunk(type, content = '') {
  const body = Buffer.concat([Buffer.from(type), Buffer.from(content)]);
  const whole = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
  whole.writeUInt32BE(body.length - 4);
  whole.writeUInt32BE(crc32(body), body.length + 4);
  return whole;
}

const png = (...metadata) =>
  Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.from('00000001000000010800000000', 'hex')),
    ...metadata,
    chunk('IDAT', deflateSync(Buffer.from([0, 128]))),
    chunk('IEND'),
  ]);
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

function job() {
  const env = { TOKEN: newSecret() };
  const dir = engagement({
    path: overHttp({ url: 'http://127.0.0.1:9/mcp' }),
    operations: ['ping'],
    identities: [{ id: 'user', bearer: { env: 'TOKEN' } }],
    cases: { a: BY_HAND },
  });
  const outside = scratch();
  const attach = (name, content) => {
    writeFileSync(join(outside, name), content);
    return join(outside, name);
  };
  const record = (status, note, more) => library.record(dir, 'a', { status, note, env, ...more });
  const refusal = () => library.pack(dir, { env }).catch((error) => error);
  const deliver = async (options) => {
    const { zip, delivery } = await library.pack(dir, { env, ...options });
    expect((await library.verify(zip)).ok).toBe(true);
    const files = await unzipped(zip);
    return { files, index: JSON.parse(files.get(`data/deliveries/${delivery}/index.json`)) };
  };
  const addRule = (rule) => edit(dir, 'scope.yaml', (scope) => Object.assign(scope, { redaction: [rule] }));
  return { dir, env, attach, record, refusal, deliver, addRule };
}

test('a statement is delivered with its files, redacted together and in their own encodings', async () => {
  const { dir, env, attach, deliver } = job();
  const learned = newSecret();
  const attached = [
    attach('Données client.log', utf16(`é [REDACTED-7] then ${learned} and ${env.TOKEN}\r\n`)),
    attach(`${env.TOKEN}.txt`, Buffer.from(`caf\xe9\nAuthorization: Bearer ${learned}\n`, 'latin1')),
    attach('shot.txt', Buffer.concat([png(chunk('tEXt', `Author\0${env.TOKEN}`)), Buffer.from('cropped away')])),
  ];
  const flags = [
    ...['--status', 'Pass', '--note', `${'.'.repeat(590)}${learned} was shown.`],
    ...['--inferred', 'It is cached.', '--reviewed', REVIEWED],
    ...attached.flatMap((file) => ['--attach', file]),
  ];
  const report = await succeed(['record', dir, 'a', ...flags], { env });
  expect(report.warnings).toEqual([]);
  expect(report.results[0]).toMatchObject({ status: 'PASS', reasonCode: 'stated', obtained: 'stated' });
  // The cut falls in the placeholder, so what is left out is "REDACTED-n] was shown." and no part of the secret.
  expect(report.results[0].reason).toMatch(/^Stated by the consultant: \.{590}\[… \(22 more characters\)$/);
  expect(recordOf(dir).results[0].statement).toMatchObject({ by: 'Example Testing', inferred: 'It is cached.' });

  const { files, index } = await deliver();
  const [log, named, image] = index.evidence;
  expect(log).toMatchObject({
    role: 'attachment',
    operation: 'Données client.log',
    redaction: 'redacted',
    file: 'data/runs/001/attachments/e-001-0001-donnees-client.log',
  });
  expect(files.get(log.file)).toEqual(utf16('é [REDACTED-7] then [REDACTED-8] and [REDACTED-9]\r\n'));
  expect(files.get(named.file).toString('latin1')).toBe('caf\xe9\nAuthorization: Bearer [REDACTED-8]\n');
  expect(image).toMatchObject({ redaction: 'not-scanned', reviewed: REVIEWED, metadataRemoved: true });
  expect(files.get(image.file)).toEqual(png());
  expect(files.get('data/runs/001/seal.json')).toEqual(readFileSync(join(dir, 'runs/001/seal.json')));
  const everything = [...files, ...filesIn(dir)].flat().join('\n').toLowerCase();
  for (const secret of [learned, env.TOKEN]) expect(everything).not.toContain(secret.slice(0, 10).toLowerCase());
});

test('a file that is not text holds up delivery until the review vouches for it', async () => {
  const { dir, attach, record, refusal, deliver } = job();
  const { warnings } = await record('pass', 'Listed.', { attach: [attach('shot.png', png())] });
  expect(warnings.join()).toContain('E-001-0001');
  expect(codes(await refusal())).toEqual(['attachment-unreviewed']);
  writeReview(dir, { reviewed: [{ evidence: 'E-001-0002', statement: REVIEWED }] });
  expect(codes(await refusal())).toEqual(['attachment-unreviewed', 'dangling-reference']);

  writeFileSync(join(dir, 'extra.png'), png(chunk('tEXt', 'Author\0Someone')));
  const attachments = [{ file: 'extra.png', title: 'More', reviewed: REVIEWED }];
  writeReview(dir, { reviewed: [{ evidence: 'E-001-0001', statement: REVIEWED }], attachments });
  const { files, index } = await deliver();
  expect(index.evidence[0].reviewed).toBe(REVIEWED);
  expect(JSON.parse(files.get('data/runs/001/seal.json')).copyOf).toBeUndefined();
  expect(index.attachments[0].metadataRemoved).toBe(true);
  expect(files.get(index.attachments[0].file)).toEqual(png());
  writeReview(dir, {});
  expect((await deliver()).index.evidence).toEqual(index.evidence);
});

test('a later path rule cleans the JSON in the lines of a log', async () => {
  const { attach, record, deliver, addRule } = job();
  await record('pass', 'It is logged.', { attach: [attach('server.log', 'DEBUG {"birth":"1970-01-01"}\n')] });
  addRule({ path: '$.birth' });
  const { files, index } = await deliver();
  expect(String(files.get(index.evidence[0].file))).toBe('DEBUG {"birth":"[REDACTED-1]"}\n');
});

test('a later rule cleans the delivered copy of a text, and blocks a binary file until it is withheld', async () => {
  const { dir, attach, record, refusal, deliver, addRule } = job();
  const files = [
    attach('Project Falcon.log', utf16('About Project Falcon.')),
    attach('dump.bin', '\0\0\0Project Falcon\0'),
  ];
  await record('pass', `${'.'.repeat(590)}Project Falcon`, { attach: files, reviewed: REVIEWED });
  const sealed = filesIn(join(dir, 'runs'));
  addRule({ literal: 'Project Falcon' });
  expect(codes(await refusal())).toEqual(['secret-found']);
  const draft = await deliver({ draft: true });
  writeReview(dir, { reviewed: [{ evidence: 'E-001-0002', statement: 'It names the project.', withhold: true }] });
  const pack = await deliver();
  for (const each of [draft, pack])
    expect([...each.files].flat().join().replaceAll('\0', '')).not.toMatch(/Project Fa|falcon/i);
  const [log, dump] = pack.index.evidence;
  expect(pack.files.get(log.file).toString('utf16le')).toMatch(/^\ufeffAbout \[REDACTED-\d\]\.$/);
  expect([log.redactedAfterRun, dump.redaction]).toEqual([true, 'withheld']);
  expect(JSON.parse(pack.files.get('data/runs/001/seal.json')).files).toContainEqual({
    file: log.file.replace('data/runs/001/', ''),
    size: log.size,
    sha256: log.sha256,
  });
  expect(filesIn(join(dir, 'runs'))).toEqual(sealed);
  expect((await deliver()).index.evidence).toEqual(pack.index.evidence);
});

test('an attachment that has been delivered can only be withdrawn', async () => {
  const { dir, attach, record, refusal, deliver, addRule } = job();
  await record('pass', 'Listed.', { attach: [attach('a.log', 'About Project Falcon.')] });
  const [{ file }] = (await deliver()).index.evidence;
  addRule({ literal: 'Project Falcon' });
  expect((await refusal()).problems).toMatchObject([{ code: 'secret-delivered', file }]);
  writeReview(dir, { withdrawn: [{ file, reason: 'It names a project.' }] });
  expect((await deliver()).files.has(file)).toBe(false);
});

test('a statement may cite the evidence of its own case, and cannot undo an executed failure', async () => {
  const cases = { a: call('echo', {}, saying('absent')), b: call('echo') };
  const { dir, result } = await runScope({ path: overHttp(await serveTools({})), operations: ['tools/call *'], cases });
  const state = (id) => evpack(['record', dir, 'a', '--status', 'PASS', '--note', 'Fine.', '--evidence', id, '--json']);
  expect((await state(result('b').evidence[0])).json.error.message).toMatch(/evidence of b, not of a/);
  const { json } = await state(result('a').evidence[0].toLowerCase());
  expect(json.results[0].evidence).toEqual([result('a').evidence[0]]);
  expect(json.warnings.join()).toMatch(/FAIL of run 001 still counts/);
  writeReview(dir, { findings: [finding('F-01', ['a'])] });
  expect((await library.pack(dir)).counts.FAIL).toBe(1);
});

test('bad input names its cause, repeats no secret and leaves the engagement as it was', async () => {
  const { dir, env, attach, record } = job();
  expect(verdicts(await record('not applicable', 'There is no such screen.'))).toEqual({ a: 'NOT_APPLICABLE stated' });
  const before = filesIn(dir);
  const good = attach('good.log', 'Fine.');
  const withFile = (name, content) => ({ attach: [good, attach(name, content)] });
  const mistakes = [
    [{}, /needs evidence/],
    [{ attach: [good], status: 'fine' }, /status must be PASS/],
    [{ attach: [good], note: ' ' }, /note is needed/],
    [{ attach: [good], path: 'other' }, /runs on main/],
    [{ evidence: ['E-001-0009'] }, /no evidence E-001-0009/],
    [{ attach: [good, join(dir, env.TOKEN)] }, /There is no file/],
    [withFile('empty.log', ''), /empty.log is empty/],
    [withFile('cut.png', png().subarray(0, -5)), /cut.png is a PNG image that is cut off/],
    [withFile('scan.png', 'II*\0\x08\0\0\0'), /TIFF.*Convert it/],
    [withFile('a.bin', `\0\0\0 ${sampleJwt()} `), /a.bin holds something that has to be redacted/],
    [withFile('b.bin', Buffer.concat([Buffer.alloc(3), utf16(env.TOKEN)])), /b.bin holds something/],
  ];
  for (const [options, message] of mistakes) {
    const error = await record('fail', 'Seen.', options).catch((thrown) => thrown);
    expect([error.exitCode, error.message]).toEqual([2, expect.stringMatching(message)]);
    expect(error.message + JSON.stringify(error.problems)).not.toContain(env.TOKEN);
  }
  const flags = ['--status', 'fail', '--note', 'Seen.', '--attach', join(dir, env.TOKEN)];
  const { code, stderr } = await evpack(['record', dir, 'a', ...flags], { env });
  expect([code, stderr]).toEqual([2, expect.stringMatching(/There is no file/)]);
  expect(stderr).not.toContain(env.TOKEN);
  expect(filesIn(dir)).toEqual(before);
});
