// Times `evpack redact` beside secretlint, and against itself on ten times the input. Whole processes, in turns.
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { harOfSize } from '../test/support/har.js';

const MB = 1_000_000;
const ROUNDS = 3;
const cwd = mkdtempSync(join(tmpdir(), 'evpack-bench-'));
const SECRET = randomBytes(24).toString('base64url');
// Both programs must report this, or they did not read to the end.
const CANARY = `ghp_${randomBytes(18).toString('hex')}`;

// secretlint slows down with each finding, and does not find the second kind.
const TOKENS = {
  'A GitHub token': (random) => `ghp_${random.replace(/[_-]/g, 'a').slice(0, 36)}`,
  'An opaque token': (random) => random,
};

const repeated = (unit) => (size) => unit.repeat(Math.ceil(size / unit.length));
const INPUTS = {
  HAR: harOfSize,
  'HAR on one line': (size) => JSON.stringify(JSON.parse(harOfSize(size))),
  'One base64 word': (size) => randomBytes(size * 0.75).toString('base64'),
  'Near misses of the declared secret': repeated(`${SECRET.slice(0, -1)} ${SECRET.slice(1)} `),
  'Near misses of tokens and keys': repeated('eyJhbGciOi-ghp_short-sk-abc -----BEGIN PRIVATE KEY----- AKIA12 '),
  'Near misses of positions': repeated('token=&password:"" a://b:c Bearer x --secret - <password>'),
  Escapes: repeated('%2525\\\\\\\\&amp;amp;'),
};

function write(name, text) {
  // Inside the last string, so that JSON stays valid.
  const end = text.startsWith('{') ? text.lastIndexOf('"') : text.length;
  writeFileSync(join(cwd, name), `${text.slice(0, end)} ${CANARY} ${text.slice(end)}`);
  return name;
}

function seconds(script, args, hasFinished) {
  const start = performance.now();
  const result = spawnSync(process.execPath, [resolve(script), ...args], { cwd, env: { SECRET }, maxBuffer: 2 ** 30 });
  const elapsed = (performance.now() - start) / 1000;
  if (!hasFinished(result)) throw new Error(`${script} ${args.join(' ')} did not do its job: ${result.stderr}`);
  return elapsed;
}

const evpack = (file) => () =>
  seconds(
    'dist/cli.js',
    ['redact', file, '--secret-env', 'SECRET'],
    ({ status, stdout }) => status === 0 && !stdout.includes(CANARY),
  );
const secretlint = (file) => () =>
  seconds('node_modules/secretlint/bin/secretlint.js', [file], ({ stdout }) => stdout.includes('GITHUB_TOKEN'));

function medians(...timers) {
  const rounds = Array.from({ length: ROUNDS }, () => timers.map((time) => time()));
  return timers.map((_, index) => rounds.map((round) => round[index]).sort((a, b) => a - b)[ROUNDS >> 1]);
}

try {
  writeFileSync(
    join(cwd, '.secretlintrc.json'),
    JSON.stringify({ rules: [{ id: '@secretlint/secretlint-rule-preset-recommend' }] }),
  );
  console.log(`Node ${process.versions.node}, ${cpus().length} x ${cpus()[0].model}; median of ${ROUNDS}\n`);
  console.log('| 20 MB HAR, each request with | evpack | secretlint |\n| --- | --- | --- |');
  for (const [name, tokenOf] of Object.entries(TOKENS)) {
    const har = write('large.har', harOfSize(20 * MB, tokenOf));
    const [ours, peer] = medians(evpack(har), secretlint(har));
    console.log(`| ${name} | ${ours.toFixed(2)} s | ${peer.toFixed(2)} s |`);
  }
  console.log('\n| Input | 2 MB | 20 MB | Ratio, less start-up |\n| --- | --- | --- | --- |');
  for (const [name, make] of Object.entries(INPUTS)) {
    const [idle, small, large] = medians(...[0, 2, 20].map((size) => evpack(write(`${size}.txt`, make(size * MB)))));
    console.log(
      `| ${name} | ${small.toFixed(2)} s | ${large.toFixed(2)} s | ${((large - idle) / (small - idle)).toFixed(1)} |`,
    );
  }
} finally {
  rmSync(cwd, { recursive: true });
}
