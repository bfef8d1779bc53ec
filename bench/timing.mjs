import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, ROOT } from '../test/support/cli.js';

export const ROUNDS = Number(process.env.ROUNDS ?? 3);

/** Runs a whole process. It must do its job, or the time would mean nothing. */
export function timed(file, args, { hasFinished = ({ status }) => status === 0, ...options } = {}) {
  const start = performance.now();
  const result = spawnSync(file, args, { maxBuffer: 2 ** 30, ...options });
  const seconds = (performance.now() - start) / 1000;
  if (result.error || !hasFinished(result))
    throw new Error(
      `${file} ${args.join(' ')} did not do its job: ${result.error ?? `${result.stderr}${result.stdout}`.slice(-2000)}`,
    );
  return { seconds, stdout: result.stdout };
}

export const evpack = (args, options) => timed(process.execPath, [CLI, ...args], options).seconds;

/** Also gives the peak of resident memory. */
export function weighed(args, cwd) {
  const PEAK_FILE = join(cwd, 'peak');
  const { seconds } = timed(process.execPath, ['--require', `${ROOT}bench/peak.cjs`, CLI, ...args], {
    env: { ...process.env, PEAK_FILE },
  });
  return { seconds, megabytes: Math.round(Number(readFileSync(PEAK_FILE, 'utf8')) / 1024) };
}

export const medianOf = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** The timers take turns, so that a busy moment falls on all alike. */
export const inTurns = (timers, count) => Array.from({ length: count }, () => timers.map((time) => time()));

export function medians(timers, count = ROUNDS) {
  const rounds = inTurns(timers, count);
  return timers.map((_, index) => medianOf(rounds.map((round) => round[index])));
}

export const inSeconds = (seconds) => `${seconds.toFixed(2)} s`;
export const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);

export function header(...titles) {
  console.log();
  row(...titles);
  row(...titles.map(() => '---'));
}
