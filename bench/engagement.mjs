// A whole job beside the tools that it replaces, the start-up, and growth with the number of cases.
import { cpSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../test/support/cli.js';
import { echoes, withServer } from './fixtures.mjs';
import { evpack, header, inSeconds, inTurns, medianOf, medians, ROUNDS, row, timed, weighed } from './timing.mjs';
import { typstOf } from './typst.mjs';

const CASES = 20;
const INSPECTOR = `${ROOT}node_modules/@modelcontextprotocol/inspector-cli/build/cli.js`;

function chromium(html, pdf, cwd) {
  const quiet = [
    '--disable-gpu',
    '--disable-quic',
    '--no-first-run',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
  ];
  const args = [
    '--headless',
    ...quiet,
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    `--user-data-dir=${join(cwd, 'profile')}`,
  ];
  rmSync(pdf, { force: true });
  return timed('chromium', [...args, `--print-to-pdf=${pdf}`, pathToFileURL(html).href], {
    hasFinished: () => statSync(pdf).size > 10_000,
  }).seconds;
}

function byHand(url, html, cwd) {
  const folder = join(cwd, 'by-hand');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  let sum = 0;
  for (let index = 0; index < CASES; index++) {
    const args = [
      INSPECTOR,
      '--cli',
      url,
      '--method',
      'tools/call',
      '--tool-name',
      'echo',
      '--tool-arg',
      `message=hello-${index}`,
    ];
    // It looks for its own package.json from the folder that it is started in.
    const { seconds, stdout } = timed(process.execPath, args, {
      cwd: join(INSPECTOR, '..'),
      hasFinished: (result) => result.stdout.includes(`Echo: hello-${index}`),
    });
    writeFileSync(join(folder, `${index}.json`), stdout);
    sum += seconds;
  }
  sum += chromium(html, join(folder, 'report.pdf'), cwd);
  return sum + timed('sh', ['-c', 'sha256sum * > ../sums && zip -q pack.zip * ../sums'], { cwd: folder }).seconds;
}

export const job = (cwd) =>
  withServer(cwd, (url) => {
    const [dir, html, source] = ['job', 'report.html', 'report.typ'].map((name) => join(cwd, name));
    const whole = () =>
      evpack(['run', echoes(dir, url, CASES), '--strict']) +
      evpack(['pack', dir]) +
      evpack(['verify', join(dir, 'deliveries/001/job-001.zip')]);
    whole();
    cpSync(join(dir, 'deliveries/001/job-001.html'), html);
    writeFileSync(source, typstOf(readFileSync(html, 'utf8')));
    // Its first start makes a profile, which a consultant's browser would have already.
    chromium(html, join(cwd, 'report.pdf'), cwd);
    const [ours, peer] = medians([whole, () => byHand(url, html, cwd)], ROUNDS + 2);
    const [pack, printed, typeset] = medians(
      [
        () => evpack(['run', echoes(dir, url, CASES), '--strict']) && evpack(['pack', dir]),
        () => chromium(html, join(cwd, 'report.pdf'), cwd),
        () =>
          timed('typst', [
            'compile',
            '--ignore-system-fonts',
            '--font-path',
            `${ROOT}node_modules/@expo-google-fonts/inter/400Regular`,
            source,
          ]).seconds,
      ],
      ROUNDS * 3,
    );
    header('Work', 'evpack', 'Peer', 'Peer / evpack');
    const line = (work, own, other) => row(work, inSeconds(own), inSeconds(other), (other / own).toFixed(1));
    line('20 cases: run, pack, verify; against Inspector, Chromium, sha256sum, zip', ours, peer);
    line('pack of 20 cases; against Chromium', pack, printed);
    line('pack of 20 cases; against Typst', pack, typeset);
  });

export function startUp(cwd) {
  const dir = echoes(join(cwd, 'job'), 'http://127.0.0.1:9/mcp', CASES);
  const rounds = inTurns(
    [() => timed(process.execPath, ['-e', '0']).seconds, () => evpack(['--help']), () => evpack(['check', dir])],
    ROUNDS * 7,
  );
  header('Command', 'Beyond `node -e 0`');
  for (const [index, name] of ['--help', 'check of 20 cases'].entries())
    row(name, `${Math.round(medianOf(rounds.map(([idle, ...times]) => times[index] - idle)) * 1000)} ms`);
}

export const growth = (cwd) =>
  withServer(cwd, (url) => {
    const peaks = new Map();
    const timers = [200, 2000].flatMap((count) =>
      ['run', 'pack'].map((command) => () => {
        const dir = join(cwd, 'job');
        const { seconds, megabytes } = weighed(
          command === 'run' ? ['run', echoes(dir, url, count), '--strict'] : ['pack', dir],
          cwd,
        );
        peaks.set(command, Math.max(peaks.get(command) ?? 0, megabytes));
        return seconds;
      }),
    );
    const times = medians(timers);
    header('Command', '200 cases', '2,000 cases', 'Ratio', 'Peak memory');
    for (const [index, command] of ['run', 'pack'].entries())
      row(
        command,
        inSeconds(times[index]),
        inSeconds(times[index + 2]),
        (times[index + 2] / times[index]).toFixed(1),
        `${peaks.get(command)} MB`,
      );
  });
