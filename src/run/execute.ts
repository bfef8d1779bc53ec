/** Takes the selected cases, in order, from the scope to a sealed run. */
import type { Path, RawCapture, Result, Retest, Run } from '../formats/index.js';
import { isScripted, scriptOf } from '../judge/cases.js';
import { judge } from '../judge/judge.js';
import { blocked, notApplicable, unknown, type Verdict } from '../judge/verdict.js';
import type { JudgedAttempt } from '../redact/attempts.js';
import { isPassive, type PlannedCase, pathsOf, recordedCase } from '../scope/plan.js';
import type { Engagement } from '../scope/read.js';
import { type History, usageOf } from '../store/history.js';
import { ledgerOf } from '../store/ledger.js';
import { serial } from '../words.js';
import { CaseAttempt } from './attempts.js';
import { conditionsOf, learnConditions } from './conditions.js';
import { type BrowserPrompt, Connections } from './connections.js';
import { Courier } from './courier.js';
import { type Outcome, Recorder } from './recorder.js';
import type { Workshop } from './workshop.js';

const STOP_POLL_MS = 100;

export interface Execution {
  cases: PlannedCase[];
  targetVersion: string | undefined;
  retest?: Retest;
  signal?: AbortSignal;
  onResult(result: Result): void;
  onBrowser: BrowserPrompt;
}

/** For each case, whether it last passed on each of its paths. */
type Passes = Map<string, Map<string, boolean>>;

function notePass(passes: Passes, id: string, path: string, passed: boolean): void {
  passes.set(id, (passes.get(id) ?? new Map()).set(path, passed));
}

/** On the same path if the earlier case runs there, and otherwise on all of its own. */
function unmetPrerequisite({ after }: PlannedCase, path: Path, passes: Passes): string | undefined {
  return after.find((id) => {
    const byPath = passes.get(id) ?? new Map<string, boolean>();
    return !(byPath.get(path.id) ?? [...byPath.values()].every(Boolean));
  });
}

/** The verdict of a case for which nothing is sent. */
function withoutSending(definition: PlannedCase, path: Path, passes: Passes, courier: Courier): Verdict | undefined {
  if (definition.notApplicable !== undefined) return notApplicable('not-applicable-in-scope', definition.notApplicable);
  if (definition.blocked !== undefined) return blocked('blocked-in-scope', definition.blocked);
  if (!scriptOf(definition, path)) return judge(definition, path, { opening: [], captures: [] });
  const stop = courier.stop();
  if (stop) return blocked('stopped', `Testing was stopped before this case. ${stop.reason}`);
  const unmet = unmetPrerequisite(definition, path, passes);
  if (unmet) return blocked('prerequisite-not-passed', `It comes after ${unmet}, which has not passed.`);
  if (definition.category === 'client' || path.client) {
    return unknown('needs-client', 'A scripted request cannot show that a named client works, so none was sent.');
  }
  return isScripted(definition)
    ? undefined
    : unknown('awaiting-review', 'It has nothing to send; a person has yet to judge it.');
}

async function attemptsAt(definition: PlannedCase, path: Path, workshop: Workshop): Promise<Outcome> {
  const script = scriptOf(definition, path) ?? { steps: [] };
  const attempts: JudgedAttempt[] = [];
  const idsOf = (captures: RawCapture[]): string[] => captures.map(({ id }) => id);
  for (let number = 1; ; number++) {
    const startedAt = new Date().toISOString();
    const { verdict, opening, captures } = await new CaseAttempt(workshop, definition, path, script, number).make();
    if (number === 1 && opening.length + captures.length === 0) return { definition, path, verdict };
    // The observed values can be large, and the record takes them from the redacted captures anyway.
    const comparisons = verdict.comparisons.map((comparison) => ({ ...comparison, expected: '', observed: '' }));
    const endedAt = new Date().toISOString();
    attempts.push({
      number,
      startedAt,
      endedAt,
      ...verdict,
      comparisons,
      opening: idsOf(opening),
      evidence: idsOf(captures),
    });
    const isRepeatable = !captures.some((capture) => workshop.courier.withEffect.has(capture)) && !script.passive;
    const isWorthRepeating =
      verdict.status === 'UNKNOWN' && verdict.reasonCode !== 'awaiting-review' && !workshop.signal.aborted;
    if (!isRepeatable || !isWorthRepeating || number >= definition.limits.attempts)
      return { definition, path, attempts };
  }
}

export async function execute(engagement: Engagement, history: History, execution: Execution): Promise<Run> {
  const { scope } = engagement;
  const { cases, retest } = execution;
  const conditions = conditionsOf(scope, cases, execution.targetVersion);
  const recorder = new Recorder(engagement, {
    format: 1,
    run: serial(history.runs.length + 1),
    engagement: scope.id,
    previousSeal: history.runs.at(-1)?.sealHash ?? null,
    retest,
    startedAt: new Date().toISOString(),
    conditions,
    cases: cases.map(recordedCase),
  });
  const courier = new Courier(engagement, recorder, usageOf(history));
  const workshop: Workshop = {
    engagement,
    courier,
    connections: new Connections(engagement, courier, execution.onBrowser),
    signal: AbortSignal.any([courier.signal, ...(execution.signal ? [execution.signal] : [])]),
    traffic: [],
    listingsLeft: new Map(),
  };
  const watchedPaths = new Set(
    cases.filter((definition) => isPassive(definition, scope)).flatMap(({ paths }) => paths),
  );
  courier.onCapture = (capture) => {
    if (watchedPaths.has(capture.path)) workshop.traffic.push(capture);
    if (learnConditions(conditions, capture)) recorder.note(conditions);
  };
  const passes: Passes = new Map();
  for (const { definition, path, leading, changed, removed } of ledgerOf(scope, history.runs)) {
    if (!removed) notePass(passes, definition.id, path, leading.status === 'PASS' && changed !== 'stale');
  }

  const watch = setInterval(() => courier.stop(), STOP_POLL_MS);
  try {
    for (const [definition, path] of cases.flatMap((each) => pathsOf(each, scope).map((way) => [each, way] as const))) {
      if (execution.signal?.aborted) break;
      const verdict = withoutSending(definition, path, passes, courier);
      const result = recorder.conclude(
        verdict ? { definition, path, verdict } : await attemptsAt(definition, path, workshop),
      );
      notePass(passes, definition.id, path.id, result.status === 'PASS');
      execution.onResult(result);
    }
  } finally {
    clearInterval(watch);
    await workshop.connections.closeAll();
  }
  const state = courier.stop() ? 'stopped' : execution.signal?.aborted ? 'interrupted' : 'finished';
  return recorder.seal(state, conditions);
}
