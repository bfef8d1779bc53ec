// What the releases promised to scripts and programs. An addition passes; a removal or a change fails.
import { generateKeyPairSync } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentPath, imitating, serveAsGiven, toTool } from '../support/agents.js';
import { evpack, program, ROOT, start } from '../support/cli.js';
import { call, edit, engagement, finding, newSecret, readJson, scratch, writeReview } from '../support/engagement.js';
import * as library from '../support/library.js';
import { LATEST_HANDSHAKE, overHttp, serve, serveTools } from '../support/servers.js';
import { clockFrom, connectCalmServer, copyOf, FIXTURES } from './copies.js';
import {
  COMMANDS,
  EXIT_CODES,
  JSON_FIELDS,
  LIBRARY_TYPES,
  LIBRARY_VALUES,
  REQUIREMENT_SETS,
  SCHEMAS,
} from './interface.js';

const AGREED = ['--agreed-by', 'Head of Platform', '--reference', 'Ticket 9'];
const INITIALIZE = {
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { protocolVersion: LATEST_HANDSHAKE, capabilities: {}, clientInfo: { name: 'Desktop', version: '1' } },
};

/** Every field of a JSON value, as in `results[].case: string`. */
function fieldsOf(value, path = '') {
  const type = Array.isArray(value) ? 'array' : value === null ? 'null' : typeof value;
  const own = path ? [`${path}: ${type}`] : [];
  if (type === 'array') return [...own, ...value.flatMap((item) => fieldsOf(item, `${path}[]`))];
  if (type !== 'object') return own;
  return [...own, ...Object.entries(value).flatMap(([key, member]) => fieldsOf(member, path ? `${path}.${key}` : key))];
}

function expectFields(name, { json }) {
  const fields = fieldsOf(json);
  const missing = JSON_FIELDS[name].filter((field) => !fields.includes(field));
  expect(missing, `fields missing from ${name}`).toEqual([]);
}

/** For a command that another test starts. The library resolves to the value that --json prints. */
const expectValue = async (name, command) => expectFields(name, { json: JSON.parse(JSON.stringify(await command)) });

async function expectOutput(name, args, options, exitCode = 0) {
  const outcome = await evpack([...args, '--json'], options);
  expect(outcome.code, outcome.stderr).toBe(exitCode);
  expectFields(name, outcome);
  return outcome.json;
}

async function expectError(errorCode, args, options) {
  const outcome = await evpack([...args, '--json'], options);
  expect([outcome.json.ok, outcome.json.error?.code, outcome.code]).toEqual([false, errorCode, EXIT_CODES[errorCode]]);
  expectFields('error', outcome);
  return outcome;
}

test('the package keeps its entry points, library, type names and schemas', async () => {
  const manifest = readJson(ROOT, 'package.json');
  expect(manifest).toMatchObject({
    name: 'evidence-pack',
    type: 'module',
    bin: { evpack: 'dist/cli.js' },
    exports: { '.': { types: expect.any(String), default: './dist/index.js' }, './schemas/*': './schemas/*' },
    files: expect.arrayContaining(['dist', 'schemas', 'requirements']),
  });
  // Node itself imports the package by its name, so that the import goes through `exports`.
  const listing = `for (const [name, value] of Object.entries(await import('evidence-pack'))) console.log(name, typeof value);`;
  const { stdout } = await program(process.execPath, ['--input-type=module', '--eval', listing], { cwd: ROOT });
  expect(stdout.split('\n')).toEqual(expect.arrayContaining(LIBRARY_VALUES.map((name) => `${name} function`)));

  const declarations = readFileSync(join(ROOT, manifest.exports['.'].types), 'utf8');
  const lists = [...declarations.matchAll(/^export (?:type )?\{([^}]*)\}/gm)].flatMap(([, list]) => list.split(','));
  const direct = declarations.match(/^export (?:declare )?(?:interface|type|class|function|const) \w+/gm) ?? [];
  const declared = [...lists, ...direct].map((entry) => entry.trim().split(/\s+/).at(-1));
  expect([...LIBRARY_VALUES, ...LIBRARY_TYPES].filter((name) => !declared.includes(name))).toEqual([]);

  for (const [file, title] of Object.entries(SCHEMAS)) expect(readJson(ROOT, 'schemas', file).title).toBe(title);
});

test('every command keeps its arguments and flags', async () => {
  // What a placeholder is called is only wording. Whether it is needed, and whether it repeats, is the interface.
  const unnamed = (usage) => usage.replaceAll(/([<[])[^>\].]+/g, '$1');
  const expectUsage = async ([name, usage]) => {
    const { stdout } = await evpack([name, '--help']);
    const words = /^Usage: evpack \S+ \[options\](.*)/.exec(stdout)[1].split(' ').filter(Boolean);
    expect(words.slice(0, usage.arguments.length).map(unnamed), name).toEqual(usage.arguments.map(unnamed));
    const addedAndNeeded = words.slice(usage.arguments.length).filter((word) => word.startsWith('<'));
    expect(addedAndNeeded, name).toEqual([]);
    const flags = [...stdout.matchAll(/^ {2}(?:-\w, )?(--[\w-]+(?: [<[]\S+)?)/gm)].map(([, flag]) => unnamed(flag));
    expect(flags, name).toEqual(expect.arrayContaining(['--json', ...usage.flags].map(unnamed)));
  };
  await Promise.all(Object.entries(COMMANDS).map(expectUsage));
  expect((await evpack(['--version'])).stdout.trim()).toBe(readJson(ROOT, 'package.json').version);
});

test('demo, init, verifier and redact keep their JSON fields', async () => {
  const cwd = scratch();
  const env = { TOKEN: newSecret() };
  const { url } = await serveTools({});
  writeFileSync(join(cwd, 'client.log'), `It sent ${env.TOKEN}.\n`);
  await Promise.all([
    expectOutput('demo', ['demo'], { cwd }),
    expectOutput('init', ['init', 'new', '--url', url, '--protocol', '2026-07-28'], { cwd }),
    expectOutput('verifier', ['verifier', 'verify.html'], { cwd }),
    expectOutput('redact', ['redact', 'client.log', '--secret-env', 'TOKEN'], { cwd, env }),
  ]);
  expect(existsSync(join(cwd, 'evpack-demo'))).toBe(true);
  await expectError('not-authorized', ['run', 'new'], { cwd });
});

/** Acts as the client of an observation, which a second command meanwhile finds busy. */
async function observeOneRequest(dir) {
  const { child, done } = start(['observe', dir, 'C-03', '--wait', '60', '--idle', '0.2', '--json']);
  const listening = new Promise((resolve) => {
    let printed = '';
    child.stderr.on('data', (chunk) => {
      printed += chunk;
      const url = /"url": "([^"]+)"/.exec(printed)?.[1];
      if (url) resolve(url);
    });
  });
  const url = await Promise.race([listening, done.then(({ stderr }) => expect.unreachable(stderr))]);
  await expectError('engagement-busy', ['run', dir]);
  const headers = { 'Content-Type': 'application/json', Accept: 'application/json, text/event-stream' };
  await (await fetch(url, { method: 'POST', headers, body: JSON.stringify(INITIALIZE) })).text();
  return done;
}

test('the commands that gather evidence keep their JSON fields', async () => {
  const env = { TOKEN: newSecret() };
  const server = await serveTools({}, { protocol: LATEST_HANDSHAKE });
  const person = { expect: { text: 'It works.' } };
  const dir = engagement({
    path: overHttp(server, LATEST_HANDSHAKE),
    operations: ['tools/list', { operation: 'tools/call echo', effect: 'state-changing', permission: 'SOW-1' }],
    identities: [{ id: 'reader', bearer: { env: 'TOKEN' } }],
    cases: {
      'C-01': { ...call('echo', { message: 'a' }, { outcome: 'tool-error' }), identity: 'reader' },
      'C-02': { ...call('echo'), workflow: { task: 'Send a message', outcome: 'It comes back', trials: 1 } },
      'C-03': person,
      'C-04': person,
    },
  });
  await expectOutput('check', ['check', dir], { env });
  await expectOutput('run', ['run', dir, '--strict'], { env }, 1);
  await expectOutput('suggest', ['suggest', dir]);
  const observed = await observeOneRequest(dir);
  expect(observed.code, observed.stderr).toBe(0);
  expectFields('observe', observed);
  await expectOutput('record', ['record', dir, 'C-03', '--status', 'unknown', '--note', 'Nothing was shown.']);
  const checks = join(scratch(), 'checks.json');
  writeFileSync(checks, JSON.stringify([{ id: 'ping', status: 'SUCCESS' }]));
  await expectOutput('import', ['import', dir, 'C-04', checks]);
  await expectError('not-deliverable', ['pack', dir], { env });
  await expectOutput('pack --draft', ['pack', dir, '--draft'], { env });
});

test('the commands that stop and refuse keep their JSON fields and exit codes', async () => {
  const dir = engagement({
    path: overHttp(await serveTools({})),
    operations: ['tools/call echo'],
    authorization: { limits: { requests: 1 } },
    cases: { 'C-01': call('echo') },
  });
  await Promise.all([
    expectError('usage', ['run']),
    expectError('file-system', ['init', join(dir, 'scope.yaml', 'below-a-file')]),
    expectError('outside-dates', ['run', dir], { now: '3000-06-01T00:00:00Z' }),
  ]);
  await expectOutput('run, stopped', ['run', dir], {}, 3);
  await expectOutput('check, refused', ['check', dir]);
  await expectOutput('resume', ['resume', dir, ...AGREED]);
  await expectError('limit-reached', ['run', dir]);
  await expectOutput('stop', ['stop', dir, '--reason', 'The customer asked.']);
  await expectError('testing-stopped', ['run', dir]);
  edit(dir, 'scope.yaml', (scope) => Object.assign(scope, { titel: 'A misspelt key' }));
  expectFields('error, with a place', await expectError('invalid-input', ['check', dir]));
});

test('a delivered engagement keeps its refusals, and purge and a failed verify their JSON fields', async () => {
  const dir = copyOf('open-retest');
  const now = clockFrom('2026-12-10');
  await expectValue('resume', library.resume(dir, { agreedBy: 'Head of Platform', reference: 'Ticket 9', now: now() }));
  await expectError('already-delivered', ['run', dir], { now: now() });
  const otherPdf = `${ROOT}test/fixtures/format-1/deliveries/001/demo-reader-001.pdf`;
  const zip = join(dir, 'deliveries/001/open-retest-001.zip');
  await expectOutput('verify, failed', ['verify', zip, '--pdf', otherPdf], { now: now() }, 1);
  writeFileSync(join(dir, 'runs/001/captures/e-001-0001.json'), '{}');
  await expectError('damaged-record', ['pack', dir], { now: now() });
  await expectOutput('status, damaged', ['status', dir], { now: now() }, 1);
  await expectOutput('purge', ['purge', copyOf('evidence-purged'), '--yes'], { now: '2028-01-15T00:00:00Z' });
});

test('a fault in the program is the error "internal"', async () => {
  // A clock that cannot be read stands in for a fault, since no input is known to cause one.
  const { child, done } = start(['stop', copyOf('open-retest'), '--reason', 'A test.', '--json'], { now: 'never' });
  const printed = [];
  child.stdout.on('data', (chunk) => printed.push(chunk));
  await expect(done).rejects.toThrow();
  expect([JSON.parse(Buffer.concat(printed)).error.code, child.exitCode]).toEqual(['internal', EXIT_CODES.internal]);
});

test('Ctrl-C ends a run with exit 130', async () => {
  const server = await serve(() => running.child.kill('SIGINT'));
  const dir = engagement({ path: overHttp(server), operations: ['tools/call echo'], cases: { 'C-01': call('echo') } });
  const running = start(['run', dir, '--json']);
  expect(await running.done).toMatchObject({ code: 130, json: { state: 'interrupted' } });
});

test('status, retest, a signed pack and verify keep their JSON fields', async () => {
  const dir = copyOf('open-retest');
  const env = await connectCalmServer(dir);
  const now = clockFrom('2026-12-10');
  const keys = scratch();
  await program('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', join(keys, 'sign')]);
  const { privateKey } = generateKeyPairSync('ed25519');
  writeFileSync(join(keys, 'attest.pem'), privateKey.export({ type: 'pkcs8', format: 'pem' }));

  const retest = ['retest', dir, '--target-version', '2'];
  await expectValue('resume', library.resume(dir, { agreedBy: 'Head of Platform', reference: 'Ticket 9', now: now() }));
  await expectOutput('retest', retest, { env, now: now() });
  const signing = ['--sign-key', join(keys, 'sign'), '--attest-key', join(keys, 'attest.pem')];
  await expectOutput('pack', ['pack', dir, ...signing], { env, now: now() });
  await expectError('retest-refused', retest, { env, now: now() });
  const history = copyOf('full-history');
  const signed = [join(history, 'deliveries/001/full-history-001.zip'), '--signers', join(history, 'allowed-signers')];
  await Promise.all([
    expectOutput('verify', ['verify', ...signed], { now: now() }),
    expectOutput('status', ['status', history, copyOf('open-retest')], { now: now() }),
    expectError('evidence-purged', ['pack', copyOf('evidence-purged')], { now: '2027-01-20T00:00:00Z' }),
  ]);
});

test('requirements keeps its sets and its JSON fields', async () => {
  const [{ sets }] = await Promise.all([
    expectOutput('requirements', ['requirements']),
    expectOutput('requirements, of a set', ['requirements', 'codex', '--protocol', LATEST_HANDSHAKE]),
  ]);
  expect(sets.map(({ id }) => id)).toEqual(expect.arrayContaining(REQUIREMENT_SETS));
});

test('survey, agree, a run of a set, approve and a reissue keep their JSON fields and exit codes', async () => {
  const server = await serveAsGiven({ tools: [toTool('echo', { limit: { type: 'integer', maximum: 9 } })] });
  const dir = engagement({
    paths: [{ id: 'main', ...overHttp(server, LATEST_HANDSHAKE) }, agentPath('gemini-cli', server, imitating())],
    operations: ['tools/list', 'tools/call echo', 'prompts/list', 'resources/list'],
    cases: {
      'C-01': { requirements: 'copilot-studio' },
      'C-02': { ...call('echo'), paths: ['gemini-cli'] },
      'C-03': { expect: { text: 'It works.' } },
    },
  });
  const by = ['--by', 'Fixture script'];
  await expectOutput('survey', ['survey', dir, '--path', 'main']);
  await expectOutput('agree', ['agree', dir, ...by, '--reference', 'SOW-1']);
  await expectOutput('run, with a set and a client', ['run', dir, '--fail-on', 'fail,unknown'], {}, 1);
  writeReview(dir, {
    decisions: [{ question: 'Can a pilot start?', outcome: 'conditional', cases: ['C-01'], text: 'Yes.' }],
    summary: 'It answers.',
    findings: [finding('F-01', ['C-02'], { priority: 'high' })],
  });
  await expectOutput('approve', ['approve', dir, ...by]);
  await expectValue('status, agreed and approved', library.status(dir));
  await library.pack(dir);
  edit(dir, 'review.yaml', (review) => {
    review.reissue = 'A priority was too high.';
    review.findings[0].priority = 'low';
  });
  await expectValue('status, before a reissue', library.status(dir));
  await expectValue('pack, a reissue', library.pack(dir, { docx: true }));
});

test('check, survey and verify keep their JSON fields for sign-ins and later deliveries', async () => {
  const dir = copyOf('sign-ins');
  const env = await connectCalmServer(dir);
  const now = clockFrom('2027-01-05');
  await expectValue('check, with sign-ins', library.check(dir, { env, now: now() }));
  await expectValue(
    'survey, with a sign-in',
    library.survey(dir, { env, now: now(), path: 'main', identity: 'service' }),
  );
  const folder = join(FIXTURES['agreed-history'], 'deliveries');
  const flags = [
    '--previous',
    join(folder, '001/agreed-history-001.zip'),
    '--handover',
    join(folder, '002/handover.txt'),
  ];
  await expectOutput('verify, a reissue', ['verify', join(folder, '002/agreed-history-002.zip'), ...flags]);
});
