// `verify` of 500 MB beside unzip and sha256sum. Captures are parsed and judged again; attachments are only hashed.
import { randomBytes, randomInt } from 'node:crypto';
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { call, saying } from '../test/support/scopes.js';
import { freshEngagement } from './fixtures.mjs';
import { evpack, header, inSeconds, medians, row, timed, weighed } from './timing.mjs';

const MB = 1_000_000;
const SERVER = `
const text = require('node:fs').readFileSync('log.txt', 'utf8');
require('node:readline').createInterface(process.stdin).on('line', (line) => {
  const { id, method } = JSON.parse(line);
  const result = method === 'tools/call' ? { content: [{ type: 'text', text }] } : { supportedVersions: ['2026-07-28'], capabilities: { tools: {} } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
});`;

function logOfSize(size) {
  const words = Array.from({ length: 500 }, () =>
    Array.from(randomBytes(randomInt(3, 9)), (byte) => String.fromCharCode(97 + (byte % 26))).join(''),
  );
  const line = () => `${randomInt(1e6)} INFO ${Array.from({ length: 9 }, () => words[randomInt(500)]).join(' ')}\n`;
  return Array.from({ length: size / 50 }, line)
    .join('')
    .slice(0, size);
}

function packOf(cwd, replies, attachments) {
  const cases = Array.from({ length: replies }, (_, index) => [`C-${index + 1}`, call('log', {}, saying('INFO'))]);
  const path = { transport: 'stdio', command: [process.execPath, 'server.cjs'], protocol: '2026-07-28' };
  const dir = freshEngagement(join(cwd, 'job'), {
    path,
    operations: ['tools/call log'],
    cases: Object.fromEntries(cases),
  });
  const log = logOfSize(MB);
  writeFileSync(join(dir, 'server.cjs'), SERVER);
  writeFileSync(join(dir, 'log.txt'), log);
  writeFileSync(join(dir, 'server.log'), log.repeat(50));
  const attached = Array.from({ length: attachments }, (_, index) => ({
    file: 'server.log',
    title: `Log ${index + 1}`,
  }));
  writeFileSync(join(dir, 'review.json'), JSON.stringify({ format: 1, attachments: attached }));
  evpack(['run', dir, '--strict']);
  evpack(['pack', dir]);
  return join(dir, 'deliveries/001/job-001.zip');
}

export function largePacks(cwd) {
  header('500 MB pack, mostly of', 'ZIP', 'verify', 'unzip, sha256sum -c', 'Peer / evpack', 'Peak memory');
  for (const [name, replies, attachments] of [
    ['Attached logs', 20, 9],
    ['Captures', 430, 0],
  ]) {
    const zip = packOf(cwd, replies, attachments);
    let peak = 0;
    const [ours, peer] = medians([
      () => {
        const { seconds, megabytes } = weighed(['verify', zip], cwd);
        peak = Math.max(peak, megabytes);
        return seconds;
      },
      () =>
        rmSync(join(cwd, 'job-001'), { recursive: true, force: true }) ??
        timed('sh', ['-c', 'unzip -q "$0" && cd job-001 && sha256sum --quiet -c manifest-sha256.txt', zip], { cwd })
          .seconds,
    ]);
    row(
      name,
      `${Math.round(statSync(zip).size / MB)} MB`,
      inSeconds(ours),
      inSeconds(peer),
      (peer / ours).toFixed(1),
      `${peak} MB`,
    );
  }
}
