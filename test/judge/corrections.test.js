import { expect, test } from 'vitest';
import { judgeAttempt } from '../../dist/judge/attempt.js';
import { CORRECTIONS, EDITION, getRulesOfRun, isCorrected, runEdition } from '../../dist/judge/corrections.js';
import { formatVerdict } from '../../dist/judge/verdict.js';
import { RELEASED, readAttempt, readAttempts } from '../released/copies.js';
import { addCorrection } from '../support/corrections.js';
import { recordOf } from '../support/engagement.js';

const runOf = (edition) => ({ rules: { edition, sets: [] } });

test.each(Object.entries(CORRECTIONS))('%s belongs to an edition that exists, and says what changed', (_, row) => {
  expect(row.edition).toBeGreaterThan(1);
  expect(row.edition).toBeLessThanOrEqual(EDITION);
  expect(row.summary).toMatch(/^\S.*\.$/);
});

test('a run that names no edition was judged by the first, without any correction', () => {
  expect(runEdition({})).toBe(1);
  expect(getRulesOfRun({})).toEqual({ without: Object.keys(CORRECTIONS) });
});

test("a run of today's edition has every correction", () => {
  expect(getRulesOfRun(runOf(EDITION))).toEqual({ without: [] });
  expect(Object.keys(CORRECTIONS).filter((id) => !isCorrected({}, id))).toEqual([]);
});

test('a run lacks only the corrections of later editions', () => {
  addCorrection('next', EDITION + 1);
  addCorrection('after-next', EDITION + 2);
  expect(getRulesOfRun(runOf(EDITION)).without).toEqual(['next', 'after-next']);
  const rules = getRulesOfRun(runOf(EDITION + 1));
  expect(['supported-versions', 'next', 'after-next'].map((id) => isCorrected(rules, id))).toEqual([true, true, false]);
});

// A change to the judge that lacks its row in the table fails here.
test.each(['misjudged', 'not-taken-up'])('the rules of the first edition give each verdict that %s holds', (name) => {
  const results = recordOf(`${RELEASED}/${name}`).results.filter(({ attempts }) => attempts.length);
  expect(results.length).toBeGreaterThan(15);
  for (const result of results) {
    const { run, attempt, definition, setup, evidence } = readAttempt(name, result.case);
    const verdict = judgeAttempt(definition, { ...setup, ...getRulesOfRun(run) }, evidence);
    expect(formatVerdict(verdict), result.case).toBe(formatVerdict(attempt));
  }
});

test.each([
  { name: 'stops-and-routes', edition: 1, count: 15 },
  { name: 'requirement-sets', edition: 2, count: 343 },
  { name: 'sign-ins', edition: 2, count: 27 },
  { name: 'agreed-history', edition: 2, count: 19 },
])('the rules of edition $edition give each verdict that $name holds', ({ name, edition, count }) => {
  const attempts = readAttempts(name);
  for (const { run, result, attempt, definition, setup, evidence } of attempts) {
    const place = `${result.case} on ${result.path} in run ${run.run}`;
    expect(runEdition(run), place).toBe(edition);
    const verdict = judgeAttempt(definition, { ...setup, ...getRulesOfRun(run) }, evidence);
    expect(formatVerdict(verdict), place).toBe(formatVerdict(attempt));
  }
  expect(attempts).toHaveLength(count);
});
