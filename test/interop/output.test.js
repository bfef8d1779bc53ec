import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { CLI, evpack, program, succeed } from '../support/cli.js';
import { call, engagement, newSecret, saying } from '../support/engagement.js';
import { answering, overHttp, sendJson, serveTools } from '../support/servers.js';

const STEERING = '\x1b]0;owned\x07\x1b[2J\x9b1A\r]]></failure><x a="&';
const steering = ({ message }, response) =>
  sendJson(response, { jsonrpc: '2.0', id: message.id, error: { code: 1, message: STEERING } });

test('on a terminal there is colour and one line of progress, and a server cannot steer it', async () => {
  const dir = engagement({
    path: overHttp(await serveTools({ steering })),
    operations: ['tools/call *'],
    cases: { a: call('echo'), b: call('steering') },
  });
  const onTerminal = async (command, more) => {
    const env = { PATH: process.env.PATH, TERM: 'xterm', NODE: process.execPath, CLI, DIR: dir, ...more };
    return (await program('script', ['-qec', `"$NODE" "$CLI" ${command} "$DIR"`, '/dev/null'], { env })).stdout;
  };
  const withoutOurs = (text) => text.replaceAll('\r\x1b[K', '').replaceAll('\r\n', '');
  const coloured = await onTerminal('run');
  for (const part of ['\x1b[31mFAIL', 'Running b (1 of 2)\r\x1b[K', 'owned']) expect(coloured).toContain(part);
  for (const command of ['run', 'status', 'pack --draft'])
    expect(withoutOurs(await onTerminal(command, { NO_COLOR: '1' })), command).not.toMatch(/\p{Cc}/u);
  expect(await onTerminal('pack --draft')).toContain('Drawing the report');
  const piped = await evpack(['run', dir]);
  expect((piped.stdout + piped.stderr).replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
});

test("Python's XML parser reads the JUnit file, which holds no secret and calls nothing unsettled green", async () => {
  const env = { TOKEN: newSecret() };
  const server = await serveTools({ steering, leak: answering(() => env.TOKEN), slow: () => sleep(500) });
  const dir = engagement({
    path: overHttp(server),
    operations: ['tools/call *'],
    redaction: [{ env: 'TOKEN' }],
    cases: {
      good: { ...call('echo'), title: 'A <title> & "more"' },
      steered: call('steering'),
      leaked: call('leak', {}, saying('never')),
      late: { ...call('slow'), limits: { timeoutMs: 50 } },
      waiting: { blocked: 'No account.' },
    },
  });
  const file = join(dir, 'results.xml');
  await succeed(['run', dir, '--junit', file], { env });
  const script = `import json, sys, xml.etree.ElementTree as tree
suite = tree.parse(sys.argv[1]).find('testsuite')
print(json.dumps([suite.attrib, [[case.get('name'), *[[each.tag, each.get('message')] for each in case if each.tag != 'system-out']] for case in suite]]))`;
  const [totals, cases] = JSON.parse((await program('python3', ['-c', script, file])).stdout);
  expect(totals).toMatchObject({ tests: '5', failures: '2', errors: '1', skipped: '1' });
  expect(cases).toEqual([
    ['good A <title> & "more"'],
    ['steered Case steered', ['failure', expect.stringContaining(']]></failure><x a="&')]],
    ['leaked Case leaked', ['failure', expect.stringContaining('"[REDACTED-1]"')]],
    ['late Case late', ['error', expect.stringMatching(/^UNKNOWN/)]],
    ['waiting Case waiting', ['skipped', 'BLOCKED: No account.']],
  ]);
});
