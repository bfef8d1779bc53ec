import { spawn } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { stringify } from 'yaml';
import { ROOT } from '../test/support/cli.js';
import { call, saying, scopeOf } from '../test/support/scopes.js';

/** The reference server over HTTP, for as long as `work` takes. */
export async function withServer(work) {
  const server = spawn(process.execPath, [`${ROOT}engagements/everything-http/server.mjs`], {
    env: { PORT: '0' },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  try {
    for await (const url of createInterface(server.stdout)) {
      if (!url.startsWith('http://')) continue;
      // Its log would fill the pipe while a timed process blocks this one.
      server.stdout.destroy();
      return await work(url);
    }
  } finally {
    server.kill();
  }
}

export function freshEngagement(dir, parts) {
  rmSync(dir, { recursive: true, force: true });
  mkdirSync(dir);
  writeFileSync(
    join(dir, 'scope.yaml'),
    stringify(scopeOf({ terms: { cases: 2000 }, ...parts }), { aliasDuplicateObjects: false }),
  );
  return dir;
}

export function echoes(dir, url, count) {
  const cases = Array.from({ length: count }, (_, index) => [
    `C-${index + 1}`,
    call('echo', { message: `hello-${index}` }, saying(`Echo: hello-${index}`)),
  ]);
  const path = { transport: 'http', url, protocol: '2025-11-25' };
  return freshEngagement(dir, {
    path,
    operations: ['tools/list', 'tools/call echo'],
    cases: Object.fromEntries(cases),
  });
}
