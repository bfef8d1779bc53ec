import { randomBytes } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { parse, stringify } from 'yaml';
import { succeed } from './cli.js';
import { scopeOf } from './scopes.js';

export * from './scopes.js';

export function scratch() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'evpack-')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

export const newSecret = () => `s${randomBytes(18).toString('base64url')}9Z`;

export function engagement(parts) {
  const dir = scratch();
  writeFileSync(join(dir, 'scope.yaml'), stringify(scopeOf(parts), { aliasDuplicateObjects: false }));
  return dir;
}

export function edit(dir, file, change) {
  const value = parse(readFileSync(join(dir, file), 'utf8'));
  change(value);
  writeFileSync(join(dir, file), stringify(value));
}

export const writeReview = (dir, review) =>
  writeFileSync(join(dir, 'review.yaml'), stringify({ format: 1, ...review }));

export const finding = (id, cases, rest) => ({
  id,
  cases,
  title: `Finding ${id}`,
  priority: 'low',
  observed: 'It failed.',
  impact: 'Little.',
  recommendation: 'Fix it.',
  acceptance: 'It passes.',
  ...rest,
});

export const readJson = (...parts) => JSON.parse(readFileSync(join(...parts), 'utf8'));
export const recordOf = (dir, run = '001') => readJson(dir, 'runs', run, 'run.json');

export function capturesOf(dir, run = '001') {
  const folder = join(dir, 'runs', run, 'captures');
  return readdirSync(folder)
    .sort()
    .map((name) => readJson(folder, name));
}

/** Every file below a folder, by its relative path. */
export function filesIn(dir) {
  const entries = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => join(entry.parentPath, entry.name));
  return new Map(paths.sort().map((path) => [path.slice(dir.length + 1), readFileSync(path)]));
}

/** Writes a scope and runs it. */
export async function ran(parts, options) {
  const dir = engagement(parts);
  const report = await succeed(['run', dir], options);
  const result = (id) => report.results.find((each) => each.case === id);
  return { dir, report, result, results: report.results, captures: capturesOf(dir) };
}
