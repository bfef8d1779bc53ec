// Redaction as the commands apply it, from the wire to the stored and delivered files.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { pack, record, redact, verify } from '../../dist/index.js';
import { codes, evpack, PASS, succeed, verdicts } from '../support/cli.js';
import { encoded, tracesOf } from '../support/encodings.js';
import {
  call,
  capturesOf,
  engagement,
  filesIn,
  finding,
  newSecret,
  ran,
  recordOf,
  saying,
  scratch,
  writeReview,
} from '../support/engagement.js';
import { harOfSize } from '../support/har.js';
import { readPdf } from '../support/pdf.js';
import { randomText } from '../support/secrets.js';
import {
  answering,
  EVERYTHING,
  overHttp,
  overStdio,
  sendJson,
  serveTools,
  supportFile,
  textResult,
} from '../support/servers.js';
import { unzipped } from '../support/zip.js';
import { secrets, stacks } from './arbitraries.js';
import { GONE, json, maskHarCredentials, maskPlaceholders } from './redacting.js';

describe('declared secrets', () => {
  test.each(['http', 'events', 'sse', 'stdio'])('none is in any file or output after traffic over %s', async (way) => {
    const planted = fc.sample(fc.tuple(secrets, stacks), { seed: way.length, numRuns: 25 });
    const texts = planted.map(([secret, stack]) => encoded(secret, stack));
    const textFor = ({ message }) => texts[message.params.arguments.index];
    let stream;
    const inPieces = async (response, text) => {
      for (const piece of text.match(/.{1,23}/gs)) await new Promise((done) => response.write(piece, done));
    };
    const events = (request) => {
      const text = textFor(request);
      const middle = text.length >> 1;
      const chunks = [text.slice(0, middle), text.slice(middle)].map((data) => ({
        jsonrpc: '2.0',
        method: 'notifications/message',
        params: { data },
      }));
      return [...chunks, textResult(request.message, text)].map((message) => `data: ${json(message)}\n\n`).join('');
    };
    const recite = {
      http: (request, response) =>
        sendJson(response, textResult(request.message, textFor(request)), 200, {
          'X-Echo': encodeURIComponent(textFor(request)).slice(0, 12_000),
        }),
      events: (request, response) =>
        inPieces(response.writeHead(200, { 'Content-Type': 'text/event-stream' }), events(request)).then(() =>
          response.end(),
        ),
      sse: (request, response) => response.writeHead(202).end() && inPieces(stream, events(request)),
    }[way];
    const opening = (request, response, usual) => {
      if (request.verb === 'GET') stream = response;
      usual(request, response);
    };
    const file = join(scratch(), 'texts.json');
    writeFileSync(file, json(texts));
    const overSse = { protocol: '2024-11-05', transport: 'sse' };
    const path =
      way === 'stdio'
        ? overStdio([supportFile('unruly-server.mjs'), file])
        : way === 'sse'
          ? { ...overHttp(await serveTools({ recite, undefined: opening }, overSse)), ...overSse }
          : overHttp(await serveTools({ recite }));
    const env = Object.fromEntries(planted.map(([secret], index) => [`SECRET_${index}`, secret]));
    // Each case fails, so that its reply is quoted in the output, the review and the report.
    const cases = Object.fromEntries(
      texts.map((_, index) => [`C-${index}`, call('recite', { index }, saying('never said'))]),
    );
    const dir = engagement({
      path,
      operations: ['tools/call recite'],
      redaction: Object.keys(env).map((name) => ({ env: name })),
      cases,
    });
    const outputs = [await evpack(['run', dir], { env }), await evpack(['pack', dir, '--draft', '--json'], { env })];
    expect(recordOf(dir).results.map(({ reasonCode }) => reasonCode)).toEqual(texts.map(() => 'expectation-not-met'));
    const { zip, pdf, problems } = outputs[1].json;
    expect(problems.filter(({ code }) => code !== 'finding-is-stub')).toEqual([]);
    const everything = [
      ...filesIn(dir).values(),
      ...(await unzipped(zip)).values(),
      (await readPdf(pdf)).packed,
      ...outputs.flatMap(({ stdout, stderr }) => [stdout, stderr]),
    ].join('\n');
    for (const [secret, stack] of planted)
      expect(tracesOf(secret, stack, everything), json([secret, stack])).toEqual([]);
  });

  test('a verdict is judged before redaction, and a reply is cut after it', async () => {
    const token = newSecret();
    const padded = (length) => answering(() => `${'.'.repeat(length)}${token}`);
    const server = await serveTools({ long: padded(190), cut: padded(915), whoami: answering(() => token) });
    const cases = {
      judged: call('whoami', {}, { match: [{ path: '$.result.content[0].text', pattern: '^s.{24}9Z$' }] }),
      long: call('long', {}, saying('x y')),
      cut: { ...call('cut'), limits: { replyBytes: 1000 } },
    };
    const { dir, report, captures } = await ran(
      { path: overHttp(server), operations: ['tools/call *'], redaction: [{ env: 'TOKEN' }], cases },
      { env: { TOKEN: token } },
    );
    expect(verdicts(report).judged).toBe(PASS);
    expect(recordOf(dir).results[0].attempts[0].recomputable).toBe(false);
    expect(captures.at(-1).response.body).toMatch(/\.\[REDACTED-1\]$/);
    expect([...filesIn(dir).values()].join()).not.toContain(token.slice(0, 6));
  });
});

describe('path rules', () => {
  const redaction = [{ path: '$.rows[*].birth' }];
  const rows = (birth) => `{"rows": [{"score": NaN, "birth": "${birth}"}]}`;
  const logged = (birth) => `12:00 DEBUG reply ${rows(birth)} in 3 ms\n`;

  test('they cover an event of several lines, a broken reply and an attached log, and the pack verifies', async () => {
    const server = await serveTools({
      indented: ({ message }, response) => {
        const data = json(textResult(message, rows('1970-01-01')), null, 2).replace(/^/gm, 'data: ');
        response.writeHead(200, { 'Content-Type': 'text/event-stream' }).end(`${data}\n\n`);
      },
      broken: (_, response) => sendJson(response, logged('1970-01-02')),
    });
    const dir = engagement({
      path: overHttp(server),
      operations: ['tools/call *'],
      redaction,
      cases: {
        indented: call('indented', {}, saying('never said')),
        broken: call('broken'),
        stated: { expect: { text: 'The log shows the reply.' } },
      },
    });
    const log = join(scratch(), 'server.log');
    writeFileSync(log, logged('1970-01-03'));
    const report = await succeed(['run', dir]);
    expect(verdicts(report)).toMatchObject({ indented: 'FAIL expectation-not-met', broken: 'FAIL malformed-reply' });
    await record(dir, 'stated', { status: 'pass', note: 'It does.', attach: [log] });
    writeReview(dir, { findings: [finding('F-01', ['indented', 'broken'])] });
    const { zip, redactions } = await pack(dir);
    expect((await verify(zip)).ok).toBe(true);
    expect(redactions).toEqual([{ rule: 'scope-rule-1', count: 2 }]);
    expect([...filesIn(dir).values(), ...(await unzipped(zip)).values()].join()).not.toContain('1970-01-0');
  });

  test('a log that the review attaches is refused, until it has been through redact', async () => {
    const server = await serveTools({});
    const { dir } = await ran({
      path: overHttp(server),
      operations: ['ping'],
      redaction,
      cases: { a: { check: 'discover' } },
    });
    const log = join(dir, 'server.log');
    writeFileSync(log, logged('1970-01-04'));
    writeReview(dir, { attachments: [{ file: 'server.log', title: 'The log' }] });
    expect(codes(await pack(dir).catch((error) => error))).toEqual(['secret-found']);
    const { text } = await redact(log, { scope: dir });
    expect(text).toBe(logged(GONE));
    writeFileSync(log, text);
    expect((await pack(dir)).problems).toEqual([]);
  });
});

describe('undeclared secrets', () => {
  test("the reference server's dump of its environment keeps its settings and loses its secrets", async () => {
    const env = { DECLARED: newSecret(), UNDECLARED: newSecret() };
    const settings = { LEVEL: 'debug', DB_PASSWORD: { env: 'UNDECLARED', secret: false } };
    const { dir, report, captures } = await ran(
      {
        path: overStdio([EVERYTHING, 'stdio'], '2025-11-25', { env: settings }),
        operations: ['tools/call get-env'],
        identities: [{ id: 'user', env: { TENANT: { env: 'DECLARED' } } }],
        cases: { a: { ...call('get-env', {}, saying('LEVEL')), identity: 'user' } },
      },
      { env },
    );
    expect(verdicts(report)).toEqual({ a: PASS });
    const reply = JSON.parse(
      captures
        .find(({ role }) => role === 'case')
        .response.body.trim()
        .split('\n')
        .at(-1),
    );
    const gone = expect.stringMatching(/^\[REDACTED-\d\]$/);
    expect(JSON.parse(reply.result.content[0].text)).toMatchObject({ LEVEL: 'debug', DB_PASSWORD: gone, TENANT: gone });
    for (const secret of Object.values(env)) expect([...filesIn(dir).values()].join()).not.toContain(secret);
  });

  test('a value that is learned late leaves earlier captures and results, under one placeholder', async () => {
    const secret = randomText(30);
    const server = await serveTools({
      early: answering(() => `${'.'.repeat(185)} ${secret}`),
      late: answering(() => json({ apiKey: secret })),
      'tools/list': ({ message: { id } }, response) =>
        sendJson(response, {
          jsonrpc: '2.0',
          id,
          result: {
            tools: [
              { name: 'login', inputSchema: { properties: { password: { type: 'string', 'x-mcp-header': 'P' } } } },
            ],
          },
        }),
    });
    const cases = {
      early: call('early', {}, saying('x y')),
      late: call('late'),
      login: call('login', { password: 'pä5' }),
    };
    const dir = engagement({ path: overHttp(server), operations: ['tools/list', 'tools/call *'], cases });
    const { stdout, stderr } = await evpack(['run', dir]);
    const kept = [...filesIn(join(dir, 'runs')).values(), filesIn(dir).get('review.yaml'), stdout, stderr].join();
    for (const trace of [secret.slice(0, 8), 'pä5', btoa('pÃ¤5')]) expect(kept).not.toContain(trace);
    const [early, late, login] = capturesOf(dir).filter(({ role }) => role === 'case');
    expect(late.redactions).toEqual([
      {
        rule: 'credential-key',
        place: 'response.body $.result.content[0].text',
        placeholder: '[REDACTED-2]',
        count: 1,
      },
    ]);
    expect(early.redactions).toEqual(late.redactions);
    expect(login.request.headers).toContainEqual(['Mcp-Param-P', GONE]);
  });
});

test('the wire text of a clean reply is stored as it came', async () => {
  const bodies = fc
    .sample(fc.json(), { seed: 6, numRuns: 30 })
    .map((value) => (id) => `{ "id":${id},"jsonrpc" : "2.0",\n"result":{"a":1.0,"a":1e3,"v":${value}}}`);
  const server = await serveTools({
    say: ({ message }, response) => sendJson(response, bodies[message.params.arguments.n](message.id)),
  });
  const { captures } = await ran({
    path: overHttp(server),
    operations: ['tools/call say'],
    cases: Object.fromEntries(bodies.map((_, n) => [`C-${n}`, call('say', { n })])),
  });
  expect(captures.slice(1).map(({ response, redactions }) => [response.body, redactions])).toEqual(
    bodies.map((body, n) => [body(n + 2), []]),
  );
});

describe('redact', () => {
  test('evpack redact keeps the entries and the encoding of a HAR', async () => {
    const har = harOfSize(200_000);
    const file = join(scratch(), 'a.har');
    writeFileSync(file, Buffer.from(`\ufeff${har}`, 'utf16le'));
    const { bytes, code } = await evpack(['redact', file]);
    expect(code).toBe(0);
    expect(maskPlaceholders(bytes.toString('utf16le'))).toBe(`\ufeff${maskHarCredentials(har)}`);
  });

  test("the named variables and a scope's rules apply, and new numbers follow those in the file", async () => {
    const scope = engagement({
      path: overStdio(['x']),
      cases: { a: { check: 'discover' } },
      redaction: [
        { literal: 'Project Falcon' },
        { pattern: 'customer=(\\d+)' },
        { path: '$..birth' },
        { preset: 'email' },
      ],
    });
    const env = { SECRET: newSecret() };
    const file = join(scratch(), 'input.json');
    const around = (a, b, c, d, e) => json([GONE, a, b, `customer=${c}`, { birth: d }, e]);
    writeFileSync(file, around(env.SECRET, 'Project Falcon', 42, 1980, 'a@example.com'));
    const { text, redactions } = await redact(file, { secretEnv: ['SECRET'], env, scope });
    expect(text).toBe(around(...[2, 3, 4, 5, 6].map((number) => `[REDACTED-${number}]`)));
    expect(redactions).toEqual(
      ['declared-secret', 'email', 'scope-rule-1', 'scope-rule-2', 'scope-rule-3'].map((rule) => ({ rule, count: 1 })),
    );
  });
});
