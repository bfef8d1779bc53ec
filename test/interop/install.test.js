import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { program, ROOT } from '../support/cli.js';
import { scratch } from '../support/engagement.js';

/** A repository with the working tree as its one commit. */
async function repository() {
  const cwd = scratch();
  const { stdout } = await program('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: ROOT,
  });
  for (const file of stdout.split('\0').filter((name) => name && existsSync(ROOT + name)))
    cpSync(ROOT + file, join(cwd, file));
  await program(
    'sh',
    ['-ec', 'git init -q; git add -A; git -c user.name=Test -c user.email=test@example.com commit -qm Test'],
    { cwd },
  );
  return cwd;
}

async function tarball() {
  const cwd = scratch();
  const { stdout } = await program('npm', ['pack', '--silent', `git+file://${await repository()}`], { cwd });
  return join(cwd, stdout.trim().split('\n').at(-1));
}

const CONSUMER = `import { EvpackError, type RunReport, run } from 'evidence-pack';
const report: RunReport = await run('acme', { cases: ['C-01'] });
export const status: 'PASS' | 'FAIL' | 'BLOCKED' | 'UNKNOWN' | 'NOT_APPLICABLE' | undefined = report.results[0]?.status;
export const exit = (error: unknown): number => (error instanceof EvpackError ? error.exitCode : 0);
// @ts-expect-error The types are real, not "any".
await run('acme', { cases: 1 });
`;

test.each([
  ['a tarball', tarball],
  ['a git URL', async () => `git+file://${await repository()}`],
])(
  'installed from %s, the demo, init and the types work in another folder',
  { timeout: 600_000 },
  async (_name, source) => {
    const cwd = scratch();
    writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
    await program('npm', ['install', await source()], { cwd });
    const evpack = async (...args) =>
      JSON.parse((await program(join(cwd, 'node_modules/.bin/evpack'), [...args, '--json'], { cwd })).stdout);
    expect((await evpack('verify', (await evpack('demo')).zip)).ok).toBe(true);
    expect((await evpack('check', (await evpack('init', 'acme')).dir)).ok).toBe(true);
    writeFileSync(join(cwd, 'consumer.ts'), CONSUMER);
    await program(`${ROOT}node_modules/.bin/tsc`, ['--noEmit', '--strict', '--module', 'nodenext', 'consumer.ts'], {
      cwd,
    }).catch(({ stdout }) => expect.fail(stdout));
  },
);
