// Times `evpack redact` beside secretlint, and against itself on ten times the input.
import { randomBytes } from 'node:crypto';
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../test/support/cli.js';
import { harOfSize } from '../test/support/har.js';
import { evpack, header, inSeconds, medians, ROUNDS, row, timed } from './timing.mjs';

const MB = 1_000_000;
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

function write(cwd, name, text) {
  // Inside the last string, so that JSON stays valid.
  const end = text.startsWith('{') ? text.lastIndexOf('"') : text.length;
  writeFileSync(join(cwd, name), `${text.slice(0, end)} ${CANARY} ${text.slice(end)}`);
  return name;
}

const isRedacted = (copy) => copy.includes('[REDACTED-') && !copy.includes(CANARY);

export function redaction(cwd) {
  const options = { cwd, env: { SECRET } };
  const output = join(cwd, 'redacted');
  const ours = (file) => () => {
    const descriptor = openSync(output, 'w');
    try {
      return evpack(['redact', file, '--secret-env', 'SECRET'], {
        ...options,
        stdio: ['ignore', descriptor, 'pipe'],
        hasFinished: ({ status }) => status === 0 && isRedacted(readFileSync(output)),
      });
    } finally {
      closeSync(descriptor);
    }
  };
  const secretlint = (file) => () =>
    timed(process.execPath, [`${ROOT}node_modules/secretlint/bin/secretlint.js`, file], {
      ...options,
      hasFinished: ({ stdout }) => stdout.includes('GITHUB_TOKEN'),
    }).seconds;
  writeFileSync(
    join(cwd, '.secretlintrc.json'),
    JSON.stringify({ rules: [{ id: '@secretlint/secretlint-rule-preset-recommend' }] }),
  );
  header('20 MB HAR, each request with', 'evpack', 'secretlint');
  for (const [name, tokenOf] of Object.entries(TOKENS)) {
    const har = write(cwd, 'large.har', harOfSize(20 * MB, tokenOf));
    row(name, ...medians([ours(har), secretlint(har)], ROUNDS * 7).map(inSeconds));
  }
  header('Input', '2 MB', '20 MB', 'Ratio, less start-up');
  for (const [name, make] of Object.entries(INPUTS)) {
    const [idle, small, large] = medians([0, 2, 20].map((size) => ours(write(cwd, `${size}.txt`, make(size * MB)))));
    row(name, inSeconds(small), inSeconds(large), ((large - idle) / (small - idle)).toFixed(1));
  }
}
