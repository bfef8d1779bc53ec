import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../dist/index.js';
import { getMcpSet } from '../../dist/requirements/built-in-sets.js';
import { evpack, FAIL, PASS, start, verdicts } from '../support/cli.js';
import { call, edit, filesIn, finding, newSecret, recordOf, scratch, writeReview } from '../support/engagement.js';
import { outcome, pack, record, retest, run, status } from '../support/library.js';
import { verifyHere } from '../verify/in-process.js';
import {
  BY_PERSON,
  everyTool,
  HOUSE_RULES,
  houseEngagement,
  requirement,
  requirementVerdicts,
  tool,
  writeSet,
} from './own-sets.js';

const MET = 'PASS requirements-met';
const NOT_MET = 'FAIL requirement-not-met';
const NO_NULL_MEMBERS = getMcpSet().requirements.find(({ id }) => id === 'no-null-members').test;
const untitled = (name) => tool(name, { title: undefined });

async function expectVerified(dir, options = { draft: true }) {
  const report = await verifyHere({ pack: (await pack(dir, options)).zip });
  expect(report).toMatchObject({ ok: true, problems: [] });
  return report;
}

test('a set is one case, whose requirements share one listing and each get a verdict', async () => {
  const { dir, server } = await houseEngagement();
  const report = await run(dir);
  expect([verdicts(report), report.counts.PASS]).toEqual([{ S: MET }, 1]);
  expect(requirementVerdicts(report)).toEqual({
    titled: PASS,
    short: PASS,
    described: PASS,
    schemas: PASS,
    'bad-cursor': PASS,
    callable: 'NOT_APPLICABLE not-checked',
    load: 'NOT_APPLICABLE not-checked',
    envelopes: PASS,
    outputs: 'NOT_APPLICABLE not-observed',
  });
  // One for the four that read it, and two for the made-up cursor and its control.
  expect(server.operations()).toEqual(['server/discover', 'tools/list', 'tools/list', 'tools/list']);
  const { verdicts: tally, notes } = await expectVerified(dir);
  expect(tally).toMatchObject({ reproduced: 7, notRecomputable: [] });
  expect(notes).toContainEqual(expect.stringMatching(/house, which is the consultant's firm's own/));
});

test('a required requirement fails the case and names its tools, and a recommended or doubtful one does not', async () => {
  const tools = [tool('echo', { description: undefined }), untitled('one'), untitled('two')];
  const failing = await houseEngagement({ tools });
  const report = await run(failing.dir);
  expect(verdicts(report)).toEqual({ S: NOT_MET });
  expect(report.results[0].requirements.filter((each) => each.status === 'FAIL')).toMatchObject([
    { id: 'titled', level: 'required', subjects: ['one', 'two'], evidence: ['E-001-0002'] },
    { id: 'described', level: 'recommended', subjects: ['echo'] },
  ]);

  const requirements = HOUSE_RULES.with(0, { ...HOUSE_RULES[0], doubt: 'second-hand' });
  const [result] = (await run((await houseEngagement({ tools, requirements })).dir)).results;
  expect(result).toMatchObject({
    status: 'PASS',
    reason: expect.stringContaining('2 recommendations are not followed'),
  });
});

test('a harmless effect passes and names its tools, and a set that judged nothing has not passed', async () => {
  const renamed = requirement('plain', everyTool('$.name', { pattern: '^\\w+$' }), {
    effect: 'rewritten',
    harmless: true,
  });
  const { dir } = await houseEngagement({ tools: [tool('a.b'), tool('c')], requirements: [renamed] });
  expect((await run(dir)).results[0].requirements).toMatchObject([
    { status: 'PASS', reasonCode: 'client-adapts', subjects: ['a.b'] },
  ]);
  await expectVerified(dir);
  const empty = await houseEngagement({ tools: [], requirements: [renamed] });
  expect(verdicts(await run(empty.dir))).toEqual({ S: 'NOT_APPLICABLE not-observed' });
});

test('check names the origin of a page along with its operation, unless the origin is permitted', async () => {
  const requirements = [requirement('page', { steps: [{ operation: 'GET http://127.0.0.1:9/privacy' }] })];
  const { dir } = await houseEngagement({ requirements });
  const listWarnings = async () => (await check(dir, { env: {} })).warnings;
  expect(await listWarnings()).toEqual([expect.stringContaining('endpoints also needs "http://127.0.0.1:9".')]);
  const file = join(dir, 'scope.yaml');
  const scope = readFileSync(file, 'utf8');
  writeFileSync(file, scope.replace(/^authorization:\n/m, '$&  endpoints: ["http://127.0.0.1:9"]\n'));
  expect(await listWarnings()).toEqual([expect.stringMatching(/lacks "GET [^ ]+\/privacy"\.$/)]);
});

test('a request that the scope does not permit blocks only its requirement, and check says so beforehand', async () => {
  const { dir, server } = await houseEngagement({ set: { input: { tool: 'echo' } } });
  const { warnings, cases } = await check(dir, { env: {} });
  expect(warnings).toEqual([expect.stringMatching(/1 requirement of S .* lacks "tools\/call echo"/)]);
  expect(cases[0].requests.map((each) => each.requirement)).toEqual(['titled', 'bad-cursor', 'bad-cursor', 'callable']);
  const report = await run(dir);
  expect(verdicts(report)).toEqual({ S: 'BLOCKED requirement-blocked' });
  expect(requirementVerdicts(report)).toMatchObject({
    callable: 'BLOCKED outside-scope',
    titled: PASS,
    envelopes: PASS,
  });
  expect(server.operations()).not.toContain('tools/call echo');
  await expectVerified(dir);
});

test('except leaves a requirement out with its reason, and mistakes in a case are placed', async () => {
  const { dir } = await houseEngagement({ tools: [untitled('one')], set: { except: { titled: 'Agreed in SOW-1' } } });
  const report = await run(dir);
  expect(verdicts(report)).toEqual({ S: MET });
  expect(report.results[0].requirements[0]).toMatchObject({ status: 'NOT_APPLICABLE', reason: 'Agreed in SOW-1' });
  await expectVerified(dir);

  edit(dir, 'scope.yaml', ({ cases, authorization }) => {
    authorization.operations.push({ operation: 'tools/call wipe', effect: 'state-changing', permission: 'Clause 1' });
    Object.assign(cases[0], { except: { titeld: 'No' }, input: { tool: 'wipe', tol: 'x' }, operation: 'ping' });
    cases.push({ id: 'T', requirements: 'hous' });
  });
  const { problems } = await outcome(check(dir, { env: {} }));
  expect(problems.map(({ message, remedy }) => `${message} ${remedy}`).sort()).toEqual([
    expect.stringMatching(/^"operation" has no effect beside "requirements"/),
    expect.stringMatching(/^The set has no requirement "titeld".*titled/),
    expect.stringMatching(/^The set has no setting "tol"/),
    expect.stringMatching(/^The tool wipe is state-changing/),
    expect.stringMatching(/^There is no requirement set "hous".*house/),
  ]);
});

test('a requirement for a person stays UNKNOWN until it is recorded, and keeps that through a later run', async () => {
  const { dir } = await houseEngagement({ requirements: [...HOUSE_RULES, BY_PERSON] });
  const statement = { status: 'pass', note: 'They are honest.', evidence: ['E-001-0002'] };
  expect((await outcome(record(dir, 'S/honest', statement))).message).toContain('Run it first');
  const first = await run(dir);
  expect(verdicts(first)).toEqual({ S: 'UNKNOWN requirement-unsettled' });
  expect(first.waiting).toEqual([{ case: 'S/honest', path: 'main', reasonCode: 'awaiting-review' }]);
  expect((await status(dir)).engagements[0].next.command.slice(0, 3)).toEqual(['record', dir, 'S/honest']);
  expect(first.results[0].reason).toContain('2 requirements are not checked.');
  const listWarnings = async () => (await pack(dir, { draft: true })).warnings.join('\n');
  expect(await listWarnings()).toContain('S/honest waits for a client or a person');
  for (const id of ['S', 'S/titled', 'S/honets']) expect((await outcome(record(dir, id, statement))).exitCode).toBe(2);

  const stated = await record(dir, 'S/honest', statement);
  expect(verdicts(stated)).toEqual({ S: MET });
  expect(requirementVerdicts(stated)).toMatchObject({ honest: 'PASS stated', titled: PASS });
  expect(await listWarnings()).not.toContain('S/honest');
  expect(requirementVerdicts(await run(dir))).toMatchObject({ honest: 'PASS stated' });
  expect((await status(dir)).engagements[0].counts).toMatchObject({ PASS: 1 });
  await expectVerified(dir);
});

test('a later run does not undo what a person stated of a requirement that evpack does not check', async () => {
  const { dir } = await houseEngagement();
  await run(dir);
  await record(dir, 'S/load', { status: 'fail', note: 'It fell over.', evidence: ['E-001-0002'] });
  const again = await run(dir);
  expect([verdicts(again), requirementVerdicts(again).load]).toEqual([{ S: NOT_MET }, 'FAIL stated']);
  await expectVerified(dir);
});

test('a failed requirement needs a finding, and a re-test resolves each finding by its own requirement', async () => {
  const charged = { operation: 'tools/call pay', effect: 'state-changing', permission: 'Clause 1' };
  const { dir, state, server } = await houseEngagement({
    tools: [untitled('one'), tool('far-too-long')],
    operations: ['tools/list', charged],
    cases: { pay: call('pay') },
  });
  await run(dir);
  writeReview(dir, { findings: [finding('F-01', ['S/titled'])] });
  expect((await outcome(pack(dir))).problems).toMatchObject([{ code: 'fail-without-finding', message: /S\/short/ }]);
  writeReview(dir, { findings: [finding('F-01', ['S/titled']), finding('F-02', ['S/short'])] });
  await pack(dir);

  state.tools = [tool('one'), tool('far-too-long')];
  const again = await retest(dir, { targetVersion: '2' });
  expect(requirementVerdicts(again)).toMatchObject({ titled: PASS, short: FAIL });
  expect(server.operations().filter((each) => each === 'tools/call pay')).toHaveLength(1);
  await expectVerified(dir, {});
  const text = readFileSync(join(dir, 'deliveries/002/report.txt'), 'utf8');
  expect(text).toMatch(/F-01 \| Finding F-01 \| Resolved\nF-02 \| Finding F-02 \| Unresolved/);
});

test('a re-test resolves a finding whose subject has left the listing, or whose traffic another requirement sent', async () => {
  const withLink = { where: [{ path: '$.link', exists: true }], ...everyTool('$.link', { pattern: '^https:' }) };
  const { dir, state } = await houseEngagement({
    tools: [tool('one', { link: 'http://example.com', description: null })],
    requirements: [requirement('links', withLink), requirement('nulls', NO_NULL_MEMBERS)],
  });
  expect(requirementVerdicts(await run(dir))).toEqual({ links: FAIL, nulls: FAIL });
  writeReview(dir, { findings: [finding('F-01', ['S/links']), finding('F-02', ['S/nulls'])] });
  await pack(dir);

  state.tools = [tool('one')];
  const again = await retest(dir, { targetVersion: '2' });
  expect(requirementVerdicts(again)).toEqual({ links: 'NOT_APPLICABLE not-observed', nulls: PASS });
  await expectVerified(dir, {});
  const text = readFileSync(join(dir, 'deliveries/002/report.txt'), 'utf8');
  expect(text).toMatch(/F-01 \| Finding F-01 \| Resolved\nF-02 \| Finding F-02 \| Resolved/);
});

test('the reason of a harmless effect keeps no part of a secret that made a name too long', async () => {
  const env = { TOKEN: newSecret() };
  const shortened = requirement('short', everyTool('$.name', { pattern: '^.{1,160}$' }), {
    effect: 'cut',
    harmless: true,
  });
  const { dir } = await houseEngagement({
    tools: [tool(`${'x'.repeat(145)}${env.TOKEN}`)],
    requirements: [shortened],
    identities: [{ id: 'user', bearer: { env: 'TOKEN' } }],
  });
  expect(requirementVerdicts(await run(dir, { env }))).toEqual({ short: 'PASS client-adapts' });
  for (const content of filesIn(dir).values()) expect(content.includes(env.TOKEN.slice(0, 12))).toBe(false);
});

test('the matrix names the tools where a harmless effect has more places than a cell holds', async () => {
  const rewritten = requirement('plain', everyTool('$.title', { equals: 'x' }), {
    effect: 'rewritten',
    harmless: true,
  });
  const tools = [...'abcdefg'].map((name) => tool(`tool_${name}`, { title: name.repeat(150) }));
  const { dir } = await houseEngagement({ tools, requirements: [rewritten] });
  const { results } = await run(dir);
  expect(results[0].requirements[0].reason).toContain('a'.repeat(20));
  await pack(dir);
  expect(readFileSync(join(dir, 'deliveries/001/report.txt'), 'utf8')).toContain(
    'It is rewritten without harm for tool_a, tool_b, tool_c and 4 more. More is in run.json.',
  );
});

test('the terminal and JUnit show each failed requirement, and a secret in a name is in neither', async () => {
  const env = { TOKEN: newSecret() };
  const { dir } = await houseEngagement({
    tools: [untitled(`x-${env.TOKEN}`), tool('bare', { description: undefined })],
    identities: [{ id: 'user', bearer: { env: 'TOKEN' } }],
  });
  const junit = join(dir, 'results.xml');
  const { code, stdout } = await evpack(['run', dir, '--strict', '--junit', junit], { env });
  expect(code).toBe(1);
  expect(stdout).toMatch(/^ {2}titled: FAIL\. .*\[REDACTED-1\]/m);
  expect(stdout).toMatch(/^ {2}described: FAIL \(recommended\)\./m);
  const xml = readFileSync(junit, 'utf8');
  expect(xml).toMatch(/name="S\/titled Requirement titled"[^>]*><failure/);
  expect(xml).toMatch(/name="S\/described Requirement described"[^>]*><skipped/);
  await expectVerified(dir, { draft: true, env });
  for (const content of [stdout, ...filesIn(dir).values()]) expect(content.includes(env.TOKEN)).toBe(false);
});

test('a run that dies in a set keeps the verdicts so far, and its pack verifies', async () => {
  let reached;
  const hasReached = new Promise((resolve) => {
    reached = resolve;
  });
  const { dir } = await houseEngagement({
    set: { input: { tool: 'hang' } },
    operations: ['tools/list', 'tools/call hang'],
    special: { hang: () => reached() },
  });
  const { child, done } = start(['run', dir]);
  await hasReached;
  child.kill('SIGKILL');
  await done;
  await expectVerified(dir);
  const { results, requirementResults } = recordOf(dir);
  expect(verdicts({ results })).toEqual({ S: 'UNKNOWN interrupted' });
  expect(verdicts({ results: requirementResults })).toMatchObject({
    'S/titled': PASS,
    'S/callable': 'UNKNOWN interrupted',
  });
});

test("a firm overrides single requirements of a built-in set, and a set's age and mistakes are told", async () => {
  const firm = scratch();
  const env = { EVPACK_FIRM: firm };
  const { dir } = await houseEngagement({ set: { requirements: 'mcp' } });
  writeSet(firm, 'mcp', [requirement('tool-schemas', { notChecked: 'Ours.' }), HOUSE_RULES[0]], {
    readOn: '2020-01-01',
  });
  expect((await check(dir, { env })).warnings).toContainEqual(expect.stringMatching(/set mcp were read on 2020-01-01/));
  expect(requirementVerdicts(await run(dir, { env }))).toMatchObject({
    'tool-schemas': 'NOT_APPLICABLE not-checked',
    titled: PASS,
  });
  const { notes } = await expectVerified(dir, { draft: true, env });
  expect(notes).toContainEqual(expect.stringContaining('has changed tool-schemas and titled'));

  const file = join(firm, 'requirements/mcp.yaml');
  writeFileSync(file, readFileSync(file, 'utf8').replace('of: tools', 'of: tols').replace('$.title', '$.['));
  expect((await outcome(check(dir, { env }))).problems).toMatchObject([
    { file, line: expect.any(Number), message: 'There is no view "tols".' },
    { file, message: expect.stringContaining('JSONPath') },
  ]);
});

test('a view that calls the tool of a setting calls none if the case gives no such setting', async () => {
  const requirements = [
    requirement('called', { of: 'named-tool-call', match: [{ path: '$.outcome', equals: 'result' }] }),
  ];
  const { dir, server } = await houseEngagement({ requirements, operations: ['tools/call *'] });
  const report = await run(dir);
  expect(server.operations()).toEqual(['server/discover']);
  expect(requirementVerdicts(report)).toEqual({ called: 'NOT_APPLICABLE not-observed' });
});
