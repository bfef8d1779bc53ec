import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runScope } from '../client/in-process.js';
import { codes, evpack, succeed } from '../support/cli.js';
import {
  call,
  edit,
  engagement,
  filesIn,
  finding,
  newSecret,
  readJson,
  saying,
  scratch,
  writeReview,
} from '../support/engagement.js';
import { outcome, pack, resume, retest, run, verify } from '../support/library.js';
import { readPdf } from '../support/pdf.js';
import { sampleJwt } from '../support/secrets.js';
import { answering, overHttp, serveTools } from '../support/servers.js';
import { unzipped } from '../support/zip.js';

const NAME = 'Project Falcon';
const CAPTURE = 'data/runs/001/captures/e-001-0002.json';
const PNG = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');

async function job() {
  const env = { TOKEN: newSecret() };
  // The name straddles the place where the verdict's sentence is cut.
  const server = await serveTools({ tell: answering(() => `${'.'.repeat(190)}${NAME}`) });
  const identities = [{ id: 'user', bearer: { env: 'TOKEN' } }];
  const cases = { a: { ...call('tell', {}, saying('x y')), identity: 'user' }, b: call('echo') };
  const dir = engagement({ path: overHttp(server), operations: ['tools/call *'], identities, cases });
  await run(dir, { env });
  const review = (more) => writeReview(dir, { findings: [finding('F-01', ['a'])], ...more });
  review();
  return { dir, env, review };
}

const contentOf = async ({ zip, pdf }) => [...(await unzipped(zip)).values(), (await readPdf(pdf)).text].join('\n');

test('a secret in the review, an attachment or a file name leaves no delivery, and is not repeated', async () => {
  const { dir, env, review } = await job();
  const jwt = sampleJwt();
  writeFileSync(join(dir, 'server.log'), `started\nsaw ${btoa(env.TOKEN)}\n`);
  writeFileSync(join(dir, `${env.TOKEN}.txt`), 'Clean.');
  writeFileSync(join(dir, 'shot.png'), PNG);
  const attachments = ['server.log', `${env.TOKEN}.txt`, 'shot.png', 'absent.txt'].map((file) => ({
    file,
    title: 'A file',
  }));
  review({ summary: `We used ${env.TOKEN}.`, limitations: [`It gave ${jwt}`], attachments });
  const { code, json, stdout, stderr } = await evpack(['pack', dir, '--json'], { env });
  expect(code).toBe(1);
  expect(json.problems.map(({ code: each, file }) => `${each} ${file.slice(dir.length + 1)}`)).toEqual([
    ...Array(3).fill('secret-found review.yaml'),
    'secret-found server.log',
    'attachment-unreviewed review.yaml',
    'attachment-unreadable review.yaml',
  ]);
  expect(json.problems[3]).toMatchObject({ line: 2, column: 5 });
  expect(existsSync(join(dir, 'deliveries'))).toBe(false);
  const draft = await pack(dir, { env, draft: true });
  const written = stdout + stderr + JSON.stringify(draft) + (await contentOf(draft));
  for (const secret of [env.TOKEN, btoa(env.TOKEN), jwt]) expect(written).not.toContain(secret);
  expect(draft.redactions).toEqual([{ rule: 'declared-secret', count: 2 }]);
  expect(String(filesIn(dir).get('draft/redactions.txt'))).toContain(
    'E-001-0002  [REDACTED-1]  declared-secret  request.headers.Authorization',
  );
});

test('a file that cannot be scanned is delivered with its statement', async () => {
  const { dir, env, review } = await job();
  writeFileSync(join(dir, 'Écran 1.PNG'), PNG);
  review({ attachments: [{ file: 'Écran 1.PNG', title: 'The error', reviewed: 'Checked by the test lead.' }] });
  const { zip, pdf } = await pack(dir, { env });
  const file = 'data/deliveries/001/attachments/1-ecran-1.png';
  expect((await unzipped(zip)).get(file)).toEqual(PNG);
  expect(readJson(dir, 'deliveries/001/index.json').attachments).toMatchObject([
    { file, scanned: false, reviewed: 'Checked by the test lead.' },
  ]);
  expect((await readPdf(pdf)).text).toContain(
    'not scanned for secrets. The consultant states: Checked by the test lead.',
  );
});

test('a rule that is added after a run changes the delivered copy, and not the run', async () => {
  const { dir, env } = await job();
  const run = filesIn(join(dir, 'runs'));
  edit(dir, 'scope.yaml', (scope) =>
    Object.assign(scope, { redaction: [{ literal: NAME }, { pattern: 'Falcon|Osprey' }] }),
  );
  const first = await pack(dir, { env });
  expect(filesIn(join(dir, 'runs'))).toEqual(run);
  const content = await contentOf(first);
  expect(content).not.toMatch(/Project\b|Falcon|Osprey/);
  expect(content).toContain('....[REDACTED-2]');
  const sealed = readJson(dir, 'runs/001/seal.json');
  for (const hint of [sealed.salt, sealed.files[1].sha256]) expect(content).not.toContain(hint);
  expect(readJson(dir, 'deliveries/001/index.json').evidence[1]).toMatchObject({
    file: CAPTURE,
    redactedAfterRun: true,
  });

  await retest(dir, { env, targetVersion: '2' });
  const second = await pack(dir, { env });
  expect(await contentOf(second)).not.toMatch(/Project\b|Falcon/);
  expect((await verify(second.zip, { previous: first.zip })).notes).toEqual([]);
});

test('a rule that matches something delivered is reported, and the file can be withdrawn', async () => {
  const { dir, env, review } = await job();
  const first = await pack(dir, { env });
  edit(dir, 'scope.yaml', (scope) => Object.assign(scope, { redaction: [{ env: 'NAME' }] }));
  expect(codes(await outcome(pack(dir, { env })))).toEqual(['secret-missing']);
  env.NAME = NAME;
  const refused = await outcome(pack(dir, { env }));
  const files = refused.problems.map(({ file }) => file);
  expect([refused.exitCode, ...new Set(codes(refused))]).toEqual([1, 'secret-delivered']);
  expect(files).toEqual(expect.arrayContaining([CAPTURE, 'data/runs/001/run.json', 'data/deliveries/001/report.pdf']));

  review({ withdrawn: files.map((file) => ({ file, reason: 'It names a project.' })) });
  const second = await pack(dir, { env });
  expect(await contentOf(second)).not.toContain('Falcon');
  const { sha256 } = readJson(dir, 'deliveries/001/index.json').evidence[1];
  expect(readJson(dir, 'deliveries/002/index.json').withdrawn).toContainEqual(
    expect.objectContaining({ file: CAPTURE, sha256, id: 'E-001-0002' }),
  );
  expect((await readPdf(second.pdf)).text).toContain(sha256);
  expect((await verify(second.zip, { previous: first.zip })).notes).toContain(
    `${CAPTURE} was withdrawn: It names a project.`,
  );
  review();
  expect((await unzipped((await pack(dir, { env })).zip)).has(CAPTURE)).toBe(false);
});

test('a secret that a run found is still recognized by later commands, though it is stored nowhere', async () => {
  const secret = newSecret();
  const server = await serveTools({
    config: answering(() => JSON.stringify({ apiKey: secret })),
    chat: answering(() => `It is ${secret}.`),
  });
  const dir = engagement({
    path: overHttp(server),
    operations: ['tools/call *'],
    cases: { a: call('config'), b: call('chat') },
  });
  for (const id of ['a', 'b']) await succeed(['run', dir, '--case', id]);
  const stopped = await succeed(['stop', dir, '--reason', `A reply showed ${secret} today.`]);
  expect(stopped.reason).toMatch(/^A reply showed \[REDACTED-\d+\] today\.$/);
  await resume(dir, { agreedBy: 'The contact', reference: `They revoked ${secret} today.` });
  expect([...filesIn(dir).values()].join()).not.toContain(secret);
  const note = join(scratch(), 'note.txt');
  writeFileSync(note, `It is ${secret}.`);
  expect((await evpack(['redact', note, '--scope', dir])).stdout).toBe('It is [REDACTED-1].');
  writeReview(dir, { summary: `It gave ${btoa(secret)} away.` });
  expect(codes(await outcome(pack(dir)))).toEqual(['secret-found']);
  writeReview(dir, { findings: [finding('F-01', [secret])] });
  const { code, stderr } = await evpack(['pack', dir]);
  expect([code, stderr.includes(secret)]).toEqual([1, false]);
  const draft = await pack(dir, { draft: true });
  expect([JSON.stringify(draft), ...(await unzipped(draft.zip)).values()].join()).not.toContain(secret);
  writeReview(dir, {});
  expect([...(await unzipped((await pack(dir)).zip)).keys()].join()).not.toContain('fingerprints');
});

test('a broad rule does not trip over our own hashes and records, and a late one sees a delivered UTF-16 log', async () => {
  const { dir, env, review } = await job();
  edit(dir, 'scope.yaml', (scope) =>
    Object.assign(scope, { redaction: [{ pattern: '\\d{6}' }, { path: '$..title' }] }),
  );
  writeFileSync(join(dir, 'a.log'), Buffer.from('\ufeffAccount Osprey-One', 'utf16le'));
  review({ attachments: [{ file: 'a.log', title: 'A log' }] });
  await pack(dir, { env });
  review();
  edit(dir, 'scope.yaml', ({ redaction }) => redaction.push({ literal: 'Osprey-One' }));
  const { problems } = await outcome(pack(dir, { env }));
  expect(problems.map(({ file }) => file)).toEqual(['data/deliveries/001/attachments/1-a.log']);
});

test('check and pack warn of a value in the scope that only a path rule names', async () => {
  const matching = (name, condition) => call('echo', {}, { match: [{ path: `$.result.${name}`, ...condition }] });
  const { dir } = await runScope({
    path: overHttp(await serveTools({})),
    operations: ['tools/call echo'],
    redaction: [{ path: '$..salary' }, { path: "$..['age']" }],
    cases: {
      a: matching('salary', { equals: 52000 }),
      b: { steps: [matching('age', { min: 41 })] },
      c: matching('salary', { absent: true }),
      d: matching('count', { equals: 3 }),
    },
  });
  for (const { warnings } of [await succeed(['check', dir]), await pack(dir, { draft: true })]) {
    expect(warnings.flatMap((text) => /^The case (\w) states a value/.exec(text)?.[1] ?? [])).toEqual(['a', 'b']);
  }
});

test('a guess neither blanks the scope in silence nor holds up prose, and the draft shows it in context', async () => {
  const token = newSecret();
  const settings = { existingSecret: 'acme-docs-server', password: 'Winter2026', apiKey: token };
  const server = await serveTools({
    config: answering(() => JSON.stringify(settings)),
    code: answering(() => 'const apiKey = process.env.API_KEY;'),
  });
  const dir = engagement({
    path: overHttp(server),
    operations: ['tools/call *'],
    cases: { a: call('config'), b: call('code') },
  });
  edit(dir, 'scope.yaml', (scope) => {
    scope.target.name = 'acme-docs-server';
    scope.title = `Tenant ${token}`;
  });
  await run(dir);
  writeReview(dir, { summary: 'It reads process.env.API_KEY. We tried password=letmein1 too.' });
  const { problems, warnings } = await pack(dir, { draft: true });
  expect(problems).toEqual([]);
  expect(warnings.filter((warning) => warning.includes('taken for a secret'))).toEqual([
    expect.stringMatching(/title in the scope .*credential-key.*\{ allow: "sha256:\w+" \}/),
    expect.stringMatching(/summary in the review .*credential-variable.*\{ allow: VALUE \}/),
  ]);
  const list = String(filesIn(dir).get('draft/redactions.txt'));
  expect(list).toContain('credential-key: 2 removals in 1 capture');
  expect(list).toMatch(/^ {2}E-001-0002 .*"password":"\[REDACTED-\d\]"/m);
  const content = await contentOf(await pack(dir));
  expect(content).toContain('name: acme-docs-server');
  expect(content).toContain('It reads process.env.API_KEY.');
  for (const secret of [token, 'Winter2026', 'letmein1']) expect(content + list + warnings).not.toContain(secret);
});

test('the line that a stop prints settles it, and is not delivered', async () => {
  const jwt = sampleJwt();
  const server = await serveTools({ tell: answering(() => `As in ${jwt}`) });
  const dir = engagement({ path: overHttp(server), operations: ['tools/call *'], cases: { a: call('tell') } });
  edit(dir, 'scope.yaml', ({ authorization }) => Object.assign(authorization, { onForeignCredential: 'stop' }));
  const { code, stdout, stderr } = await evpack(['run', dir]);
  expect([code, (stdout + stderr).includes(jwt)]).toEqual([3, false]);
  const [, allow] = /\{ allow: "(.*?)" \}/.exec(stdout);
  expect(await contentOf(await pack(dir, { draft: true }))).not.toContain(allow);
  edit(dir, 'scope.yaml', (scope) => Object.assign(scope, { redaction: [{ allow }] }));
  await succeed(['resume', dir, '--agreed-by', 'Head of Platform', '--reference', 'By mail']);
  expect((await run(dir)).results.map(({ status }) => status)).toEqual(['PASS']);
});

test('a secret in UTF-16 inside a binary attachment of the review leaves no delivery', async () => {
  const { dir, env, review } = await job();
  writeFileSync(join(dir, 'memory.dmp'), Buffer.concat([PNG.subarray(1), Buffer.from(env.TOKEN, 'utf16le')]));
  review({ attachments: [{ file: 'memory.dmp', title: 'A dump', reviewed: 'Checked by the test lead.' }] });
  expect(codes(await outcome(pack(dir, { env })))).toEqual(['secret-found']);
});
