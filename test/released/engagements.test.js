// Engagements that a release made must go on working. Some hold verdicts that later rules correct, so a
// stored verdict is compared with its literal value, and a new one comes from a server with nothing to dispute.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { checkRecordedSet } from '../../dist/verify/core/verdicts/sets.js';
import { codes } from '../support/cli.js';
import { edit, filesIn, readJson, recordOf } from '../support/engagement.js';
import { faultyHandler } from '../support/faulty-server.mjs';
import { outcome, pack, purge, resume, retest, status, verify } from '../support/library.js';
import { unzipped } from '../support/zip.js';
import { verifyHere } from '../verify/in-process.js';
import { clockFrom, connectCalmServer, copyOf, FIXTURES } from './copies.js';
import { STORED, STORED_SETS } from './stored.js';

// The calm server has another port than the one that was tested, which takes an agreement.
const AGREED = { agreedBy: 'Head of Platform', reference: 'Ticket 9' };
const IN_RETEST_WINDOW = '2026-12-10';
const IN_SECOND_RETEST_WINDOW = '2027-01-05';

const deliveredFile = (dir, name, delivery, kind) => join(dir, 'deliveries', delivery, `${name}-${delivery}.${kind}`);
const statusesOf = ({ results }) => Object.fromEntries(results.map((result) => [result.case, result.status]));
const withStatus = (status, ids) => Object.fromEntries(ids.map((id) => [id, status]));
const statesOf = ({ summary }) => Object.fromEntries(summary.findings.map(({ id, state }) => [id, state]));
const outcomesOf = ({ checks }) => Object.fromEntries(checks.map(({ name, outcome }) => [name, outcome]));
const reportOf = ({ dir }, delivery) => readFileSync(join(dir, 'deliveries', delivery, 'report.txt'), 'utf8');

/** A copy of a fixture, with a way to run commands on it at rising times. */
async function opened(name, day = IN_RETEST_WINDOW, createHandler) {
  const dir = copyOf(name);
  const env = await connectCalmServer(dir, createHandler);
  const now = clockFrom(day);
  return { name, dir, options: () => ({ env, now: now() }) };
}

async function expectStoredStatus({ name, dir, options }) {
  const { results, ...stored } = STORED[name];
  const [shown] = (await status(dir, options())).engagements;
  expect(shown).toMatchObject({ engagement: name, ok: true, problems: [], ...stored });
  const lines = shown.results.map((each) => [each.case, each.path, each.status, each.reasonCode, each.obtained]);
  expect(lines.map((words) => words.join(' '))).toEqual(results);
}

// `verify` starts a worker, which costs more than its checks. One fixture of each release takes that way.
const verifyWithoutWorker = (pack, flags) => verifyHere({ pack, ...flags });

async function verifyDelivery({ name, dir }, delivery, flags = {}, verifier = verifyWithoutWorker) {
  const pdf = deliveredFile(dir, name, delivery, 'pdf');
  const report = await verifier(deliveredFile(dir, name, delivery, 'zip'), { pdf, ...flags });
  expect(report).toMatchObject({ ok: true, problems: [] });
  const passed = report.checks.filter((check) => check.outcome !== 'skipped').map((check) => check.name);
  expect(passed).toEqual(expect.arrayContaining(['verdicts', 'pdf']));
  return report;
}

/** Packs again. Nothing that the release stored or delivered may differ afterwards, but what the test has `edited`. */
async function expectNextDelivery(copy, earlier, next, edited = []) {
  const { name, dir, options } = copy;
  const { delivery, zip } = await pack(dir, options());
  expect(delivery).toBe(next);
  const previous = deliveredFile(dir, name, earlier, 'zip');
  const report = await verifyDelivery(copy, next, { previous });

  const packed = await unzipped(zip);
  const delivered = [...(await unzipped(previous))].filter(([file]) => /^(data|history)\//.test(file));
  expect(delivered.length).toBeGreaterThan(10);
  expect(changedFiles(delivered, packed)).toEqual([]);

  // The scope was pointed at the calm server, and the journal of an unsealed run gives way to its seal.
  const kept = [...filesIn(FIXTURES[name])].filter(
    ([file]) => !['scope.yaml', ...edited].includes(file) && basename(file) !== 'journal.jsonl',
  );
  expect(changedFiles(kept, filesIn(dir))).toEqual([]);
  return report;
}

function changedFiles(before, after) {
  return before.filter(([file, content]) => !after.get(file)?.equals(content)).map(([file]) => file);
}

const startRetest = ({ dir, options }, agreement) => retest(dir, { ...options(), targetVersion: '2', ...agreement });

async function expectRetest(copy, agreement) {
  const report = await startRetest(copy, agreement);
  expect(report.state).toBe('finished');
  return report;
}

async function expectRetestRefused(copy, errorCode, agreement) {
  const refusal = await outcome(startRetest(copy, agreement));
  expect([refusal.exitCode, refusal.code]).toEqual([3, errorCode]);
  return refusal;
}

test('every fixture has its literal results', () => {
  expect(Object.keys(FIXTURES).sort()).toEqual(Object.keys(STORED).sort());
});

test.each([
  {
    name: 'not-taken-up',
    passing: [
      ...['LIMIT-6', 'LIMIT-7', 'LIMIT-8', 'LIMIT-9', 'GATEWAY-1', 'EXPIRED-2', 'SCOPE-1', 'INSTANCE-2'],
      ...['SESSION-2', 'SESSION-3', 'SESSION-5', 'SESSION-7', 'OPENING-1', 'OPENING-2'],
      ...['ELICIT-1', 'ELICIT-2', 'ELICIT-3'],
    ],
  },
  {
    name: 'misjudged',
    passing: [
      ...['FORMAT-2', 'ROLES-3', 'PUBLIC-1', 'SLASH', 'GET', 'CURSOR', 'LISTING'],
      ...['METADATA-1', 'DISCOVER', 'VERSION', 'REF-2', 'SSE'],
    ],
  },
])('$name keeps its wrong verdicts on record, verifies, and is re-tested and delivered again', async (fixture) => {
  const copy = await opened(fixture.name);
  await Promise.all([expectStoredStatus(copy), verifyDelivery(copy, '001')]);
  expect(statusesOf(await expectRetest(copy, AGREED))).toMatchObject(withStatus('PASS', fixture.passing));
  await expectNextDelivery(copy, '001', '002');
});

test('full-history verifies with its signature, and takes a further re-test only by agreement', async () => {
  const copy = await opened('full-history');
  const { name, dir } = copy;
  const signers = join(dir, 'allowed-signers');
  const [first, second] = await Promise.all([
    verifyDelivery(copy, '001', { signers }, verify),
    verifyDelivery(copy, '002', { signers, previous: deliveredFile(dir, name, '001', 'zip') }),
    expectStoredStatus(copy),
  ]);
  const signature = { state: 'signer-allowed', principals: 'consultant' };
  expect([first, second]).toMatchObject([{ signature }, { signature }]);
  expect(second.verdicts.notRecomputable).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ run: '001', case: 'C-11', status: 'PASS', cause: 'redacted' }),
      expect.objectContaining({ run: '001', case: 'C-13', status: 'PASS', cause: 'withdrawn' }),
    ]),
  );

  expect(codes(await expectRetestRefused(copy, 'retest-refused'))).toContain('retest-further');
  const repeated = statusesOf(await expectRetest(copy, AGREED));
  expect(repeated).toMatchObject(withStatus('PASS', ['C-02', 'C-03', 'C-04', 'C-05', 'C-06', 'C-07', 'C-09']));
  await expectNextDelivery(copy, '002', '003');
});

test('open-retest stays halted until it is resumed, and its killed run is sealed and delivered', async () => {
  const copy = await opened('open-retest');
  const { dir, options } = copy;
  await Promise.all([expectStoredStatus(copy), verifyDelivery(copy, '001', { signers: join(dir, 'allowed-signers') })]);
  await expectRetestRefused(copy, 'testing-stopped');
  await resume(dir, { ...options(), ...AGREED });
  const report = await expectRetest(copy);
  expect([report.run, statusesOf(report)]).toMatchObject(['003', { 'C-01': 'PASS', 'C-02': 'PASS' }]);
  expect(recordOf(dir, '002')).toMatchObject({
    state: 'interrupted',
    results: [
      { case: 'C-01', status: 'PASS' },
      { case: 'C-02', status: 'UNKNOWN', reasonCode: 'interrupted' },
    ],
  });
  await expectNextDelivery(copy, '001', '002');
  expect(readFileSync(join(dir, 'deliveries/002/report.txt'), 'utf8')).toContain('Resolved');
});

test('stops-and-routes keeps its stops, its proxy and its observed results, and is re-tested over TLS', async () => {
  const copy = await opened('stops-and-routes');
  await expectStoredStatus(copy);
  const { verdicts } = await verifyDelivery(copy, '001');
  expect(verdicts).toMatchObject({ reproduced: 15, stated: 0, unjudged: 8, notRecomputable: [] });

  const { results } = await expectRetest(copy, AGREED);
  expect(results.map((each) => `${each.case} ${each.path} ${each.status}`).sort()).toEqual([
    'C-01 proxied PASS',
    'C-01 tls PASS',
    'C-02 proxied PASS',
    'C-02 tls PASS',
    'C-06 tls PASS',
  ]);
  expect(statesOf(await expectNextDelivery(copy, '001', '002', ['ca.pem']))).toEqual({ 'F-01': 'resolved' });
  const report = reportOf(copy, '002').replaceAll(/\s+/g, ' ');
  expect(report).toContain('The limit of 4 requests is reached.');
  expect(report).toContain('The next request would bring the cost to 0.5, past the limit of 0.25.');
  expect(report).toContain('Testing is permitted from 2026-12-01 to 2026-12-01 (UTC), and today is 2026-12-02.');
});

test('the stored copy of each released requirement set is accepted, and an altered copy is not', () => {
  const sets = recordOf(FIXTURES['requirement-sets'], '002').rules.sets.filter(({ origin }) => origin === 'built-in');
  expect(sets.map(({ id, version }) => `${id} ${version}`)).toEqual(STORED_SETS);
  for (const set of sets) {
    // A set that changes needs a new version. The verifier then gives a note for this one, and no fault.
    const { fault, note } = checkRecordedSet(set, '002', true);
    expect(fault).toBeUndefined();
    const altered = checkRecordedSet({ ...set, requirements: set.requirements.slice(1) }, '002', true);
    expect(note ? altered.note : altered.fault, set.id).toContain(set.id);
  }
});

test('requirement-sets verifies by its own copies of the sets, and is re-tested and delivered again', async () => {
  // The calm server does not take malformed requests. This one is kept in step with the set mcp.
  const copy = await opened('requirement-sets', IN_SECOND_RETEST_WINDOW, ([path]) => faultyHandler(path));
  await expectStoredStatus(copy);
  const { verdicts } = await verifyDelivery(copy, '001');
  expect(verdicts).toMatchObject({ reproduced: 343, stated: 1, unjudged: 80, notRecomputable: [] });

  const { results } = await expectRetest(copy, AGREED);
  expect(results.map((each) => each.case)).toEqual(['C-01', 'C-02', 'C-04', 'C-13']);
  const requirements = results.flatMap((result) =>
    result.requirements.map(({ id, status, reasonCode }) => `${result.case}/${id} ${status} ${reasonCode}`),
  );
  expect(requirements).toEqual(
    expect.arrayContaining([
      'C-01/invalid-arguments PASS expectations-met',
      'C-02/screenshots NOT_APPLICABLE not-applicable-in-scope',
      'C-04/version-as-reported FAIL expectation-not-met',
      'C-13/plain-names PASS expectations-met',
      'C-13/runbook PASS stated',
    ]),
  );
  // What else a built-in set finds on this server depends on the set's version.
  edit(copy.dir, 'review.yaml', ({ findings }) => {
    for (const finding of findings) finding.priority ??= 'low';
  });
  const next = await expectNextDelivery(copy, '001', '002', ['review.yaml']);
  expect(statesOf(next)).toMatchObject({ 'F-01': 'resolved', 'F-02': 'resolved', 'F-03': 'unresolved' });
});

test('sign-ins verifies, and its open re-test is sealed, carried on and delivered', async () => {
  const copy = await opened('sign-ins', IN_SECOND_RETEST_WINDOW);
  await expectStoredStatus(copy);
  const { verdicts } = await verifyDelivery(copy, '001');
  expect(verdicts).toMatchObject({ reproduced: 21, stated: 0, unjudged: 1, notRecomputable: [] });

  const onSignIn = async ({ url }) => (await fetch(url)).text();
  const report = await expectRetest(copy, { ...AGREED, onSignIn });
  expect(report.run).toBe('006');
  expect(statusesOf(report)).toEqual({
    ...withStatus('PASS', ['C-01', 'C-02', 'C-04', 'C-05', 'C-09', 'C-10']),
    'C-11': 'UNKNOWN',
  });
  expect(report.results.at(-1)).toMatchObject({ case: 'C-11', reasonCode: 'not-repeated' });
  const killed = recordOf(copy.dir, '005');
  expect(killed.state).toBe('interrupted');
  expect(statusesOf(killed)).toMatchObject({ 'C-09': 'PASS', 'C-10': 'UNKNOWN' });
  expect(statesOf(await expectNextDelivery(copy, '001', '002'))).toEqual({ 'F-01': 'resolved' });
  // Registered in the first test, by the named client, in the re-test, and in the killed run.
  for (const client of ['client-3', 'client-6', 'client-8', 'client-9'])
    expect(reportOf(copy, '002')).toContain(client);
});

test('agreed-history verifies with its signatures, agreements and approvals, and is re-tested again', async () => {
  const copy = await opened('agreed-history', IN_SECOND_RETEST_WINDOW);
  const { name, dir } = copy;
  // The calm server's address departs from the agreement, so this takes a copy that still has the agreed one.
  await expectStoredStatus({ ...copy, dir: copyOf(name) });
  const signers = join(dir, 'allowed-signers');
  const after = (delivery) => ({ signers, previous: deliveredFile(dir, name, delivery, 'zip') });
  const first = await verifyDelivery(copy, '001', { signers });
  const reissue = await verifyDelivery(copy, '002', after('001'));
  const handover = join(dir, 'deliveries/003/handover.txt');
  const retested = await verifyDelivery(copy, '003', { ...after('002'), handover }, verify);

  const signature = { state: 'signer-allowed', principals: 'consultant' };
  expect([first, reissue, retested]).toMatchObject([{ signature }, { signature }, { signature }]);
  expect([first, reissue, retested].map(outcomesOf)).toMatchObject([
    { agreement: 'passed', approvals: 'passed' },
    { agreement: 'passed', previous: 'passed' },
    { agreement: 'passed', approvals: 'partial', previous: 'passed', sha256: 'passed' },
  ]);
  expect(reissue.summary.reissue).toMatchObject({ replaces: '001', reason: "The customer's name was misspelt." });
  expect(reissue.changes).toMatchObject([
    { kind: 'priority', subject: 'F-01', before: 'high', after: 'medium', softens: true },
    { kind: 'scope', subject: 'customer', before: 'Exmaple Ltd', after: 'Example Ltd', softens: false },
  ]);
  expect(retested.verdicts).toMatchObject({ reproduced: 19, stated: 0, unjudged: 0, notRecomputable: [] });
  expect(statesOf(retested)).toEqual({
    'F-01': 'resolved',
    'F-02': 'unresolved',
    'F-03': 'partly-resolved',
    'F-04': 'no-longer-offered',
    'F-05': 'case-corrected',
    'F-06': 'closed-by-statement',
    'F-07': 'new',
  });

  expect(codes(await expectRetestRefused(copy, 'retest-refused'))).toContain('retest-further');
  expect(statusesOf(await expectRetest(copy, AGREED))).toEqual({
    ...withStatus('PASS', ['C-01', 'C-02', 'C-03', 'C-04', 'C-05', 'C-07']),
    // It was corrected to expect the fixed answer that the tested server gave.
    'C-08': 'FAIL',
  });
  const next = await expectNextDelivery(copy, '003', '004');
  expect(outcomesOf(next)).toMatchObject({ agreement: 'passed' });
  expect(statesOf(next)).toMatchObject({
    ...withStatus('resolved', ['F-01', 'F-02', 'F-03', 'F-04', 'F-07']),
    'F-06': 'closed-by-statement',
  });
  const departures = (delivery) => readJson(dir, 'deliveries', delivery, 'index.json').departures;
  expect(departures('004')).toEqual(expect.arrayContaining(departures('003')));
});

test('agreed-evidence-purged loses its agreement, approval and Word copy when its report is due', async () => {
  const dir = copyOf('agreed-evidence-purged');
  await purge(dir, { yes: true, now: '2028-01-20T00:00:00Z' });
  expect([...filesIn(dir).keys()]).toEqual([...filesIn(FIXTURES['agreed-all-purged']).keys()]);
});

test.each([
  ['evidence-purged', '2027-01-20'],
  ['all-purged', '2028-01-20'],
  ['agreed-evidence-purged', '2027-02-10'],
  ['agreed-all-purged', '2028-01-20'],
])('%s still shows its results, and refuses a re-test', async (name, day) => {
  const copy = await opened(name, day);
  await expectStoredStatus(copy);
  await expectRetestRefused(copy, 'evidence-purged', AGREED);
});
