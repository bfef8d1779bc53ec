// A stdio server at 2026-07-28, each of whose tools misbehaves in one way.
import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const out = (text) => new Promise((done) => process.stdout.write(text, done));
const reply = (id, result) => `${JSON.stringify({ jsonrpc: '2.0', id, result })}\n`;
const saying = (id, text) => reply(id, { content: [{ type: 'text', text }] });
const notePid = (pid) => appendFileSync('pids.txt', `${pid}\n`);

const tools = {
  fine: (id) => out(saying(id, 'fine')),
  hang: () => process.on('SIGTERM', () => {}) && setInterval(() => {}, 1000),
  stream: async () => {
    for (;;) await out('{"jsonrpc":"2.0","method":"notifications/message","params":{}}\n'.repeat(500));
  },
  flood: (id) => process.stderr.write('log line\n'.repeat(500_000), () => out(saying(id, 'fine'))),
  banner: (id) => out(`Welcome!\n${saying(id, 'fine')}`),
  latin1: (id) => out(Buffer.from(saying(id, 'caf\xe9'), 'latin1')),
  stranger: (id) => out(saying(id + 1000, 'fine')),
  nameless: (id) =>
    out(`{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"Earlier."}}\n${saying(id, 'fine')}`),
  die: async (id) => {
    await out(saying(id, 'fine').slice(0, 30));
    process.stderr.write('Out of memory.', () => process.exit(3));
  },
  breed: (id) => {
    // Only on Linux can a child that has left the process group be found.
    for (const detached of [false, process.platform === 'linux'])
      notePid(spawn('sleep', ['60'], { detached, stdio: 'inherit' }).pid);
    return out(saying(id, 'fine'));
  },
  environment: (id) =>
    out(
      saying(
        id,
        Object.keys(process.env)
          .filter((name) => !name.startsWith('__CF_'))
          .sort()
          .join(' '),
      ),
    ),
  // Says whatever the test has put in the file, on both outputs and in small pieces.
  recite: async (id, { index }) => {
    const text = JSON.parse(readFileSync(process.argv[2], 'utf8'))[index];
    for (const piece of `log: ${text}\n`.match(/.{1,7}/gs)) process.stderr.write(piece);
    for (const piece of saying(id, text).match(/.{1,50}/gs)) await out(piece);
  },
};

notePid(process.pid);
for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (method === 'server/discover')
    await out(reply(id, { supportedVersions: ['2026-07-28'], capabilities: { tools: {} } }));
  if (method === 'tools/call') tools[params.name](id, params.arguments);
}
