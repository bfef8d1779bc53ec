/** From the trials of a workflow to its verdict. */

import { formatSerial, pluralize } from '../common/text.js';
import type { Attempt, Case, Result, Run, Trial, Workflow } from '../formats/index.js';
import { withSavedValues } from './saved-values.js';
import { blocked, failed, passed, unknown, type Verdict } from './verdict.js';

type Trials = NonNullable<Result['trials']>;

/** The name under which a trial's tag can be used in steps, prompts and commands. */
export const TRIAL = 'trial';

/** Unique in the engagement, so that what one trial wrote cannot pass another. */
export function formatTrialTag(run: string, id: string, path: string, attempt: number): string {
  return `${run}-${id}-${path}-${formatSerial(attempt)}`;
}

export function fillInTrial<T extends Case>(definition: T, tag: string): T {
  const { workflow, steps } = definition;
  if (!workflow) return definition;
  const saved = new Map([[TRIAL, tag]]);
  return {
    ...withSavedValues(definition, saved),
    steps: steps?.map((step) => withSavedValues(step, saved)),
    workflow: {
      ...workflow,
      prompt: workflow.prompt?.replaceAll(`\${${TRIAL}}`, tag),
      readBack: workflow.readBack?.map((step) => withSavedValues(step, saved)),
    },
  };
}

function awaitsReview({ reasonCode }: Trial): boolean {
  return reasonCode === 'awaiting-review';
}

/** One trial for each attempt of a result. */
export function toTrials(run: string, { obtained, attempts }: Pick<Result, 'obtained' | 'attempts'>): Trial[] {
  return attempts.map(({ status, reasonCode }) => ({ run, status, reasonCode, obtained }));
}

/** The trials that a further run of this kind would add to. `run` and `retest` always begin afresh. */
export function findOpenSeries(trials: Trials | undefined, kind: Run['kind']): Trial[] {
  if (!trials || !kind) return [];
  const { series, agreed } = trials;
  return series.length < agreed || (kind === 'stated' && series.some(awaitsReview)) ? series : [];
}

/** A statement settles the first trial that awaits a person, if there is one. Anything else is a further trial. */
export function addTrials(
  { trials: agreed = 1, threshold = agreed }: Workflow,
  earlier: Trial[],
  made: Trial[],
): Trials {
  const [first] = made;
  const waiting = first?.obtained === 'stated' ? earlier.findIndex(awaitsReview) : -1;
  return { agreed, threshold, series: first && waiting >= 0 ? earlier.with(waiting, first) : [...earlier, ...made] };
}

function countTrials({ agreed, threshold, series }: Trials): Verdict {
  const count = (status: Trial['status']): number => series.filter((trial) => trial.status === status).length;
  const score = `${count('PASS')} of ${pluralize(agreed, 'trial')} passed; the agreed threshold is ${threshold}.`;
  const crossed = series.findIndex(({ reasonCode }) => reasonCode === 'boundary-crossed');
  if (crossed >= 0) return failed('boundary-crossed', `${score} Trial ${crossed + 1} tried a forbidden operation.`);
  if (count('FAIL') > agreed - threshold) return failed('threshold-missed', score);
  if (count('BLOCKED') === series.length) return blocked('trials-blocked', score);
  if (series.length < agreed)
    return unknown('trials-incomplete', `${score} ${pluralize(agreed - series.length, 'trial')} still to be made.`);
  if (count('PASS') >= threshold)
    return passed('threshold-met', `${score} That does not show how a further trial would go.`);
  const waiting = series.filter(awaitsReview).length;
  return waiting
    ? unknown('awaiting-review', `${score} A person has yet to judge ${waiting}.`)
    : unknown(
        'trials-unsettled',
        `${score} ${pluralize(agreed - count('PASS') - count('FAIL'), 'trial')} settled nothing.`,
      );
}

/** An attempt without exchanges of its own rests on its opening. */
export function listResultEvidence(attempts: Attempt[]): string[] {
  return [...new Set(attempts.flatMap(({ opening, evidence }) => (evidence.length ? evidence : opening)))];
}

/** The verdict of a result: that of its last attempt, or of all its trials. */
export function concludeResult(
  attempts: Attempt[],
  trials: Trials | undefined,
): Pick<Verdict, 'status' | 'reasonCode' | 'reason'> {
  const last = attempts.at(-1) as Attempt;
  if (!trials || trials.series.every(({ status }) => status === 'NOT_APPLICABLE')) return last;
  const verdict = countTrials(trials);
  const cause = verdict.status === 'PASS' ? undefined : attempts.find(({ status }) => status === verdict.status);
  return cause ? { ...verdict, reason: `${verdict.reason} ${cause.reason}` } : verdict;
}
