/** A workflow's trials add up over runs, so a result has to carry on the series that was open. */

import { getAccessTerms, getCaseTerms } from '../../../engagement/changes.js';
import { isDeferred } from '../../../engagement/deciding-result.js';
import { resultKey } from '../../../formats/ids.js';
import type { Result, Run, Scope } from '../../../formats/index.js';
import { addTrials, findOpenSeries, toTrials } from '../../../judge/trials.js';
import { holdsPlaceholder } from './redaction.js';
import { type CaseOnPath, isSame } from './results.js';

interface LastResult {
  trials: Result['trials'];
  period: number;
  /** A change to the case, its path or its identities begins a new series. */
  terms: object[];
}

export class Series {
  readonly #last = new Map<string, LastResult>();
  #hasGap = false;

  /** A run that cannot be read may have added to any series. */
  skipUnreadableRun(): void {
    this.#last.clear();
    this.#hasGap = true;
  }

  /** Takes the results in the order of their runs. Gives what is wrong, if anything. */
  checkNext(result: Result, run: Run, { definition, path }: CaseOnPath, scope: Scope): string | undefined {
    if (isDeferred(result) || definition.requirement) return undefined;
    const last = this.#last.get(resultKey(result));
    const period = run.retest?.number ?? 0;
    const terms = [getCaseTerms(definition), getAccessTerms(scope, path.id, definition)];
    this.#last.set(resultKey(result), { trials: result.trials, period, terms });
    const { workflow } = definition;
    if (!workflow || result.attempts.length === 0) return undefined;
    if (!last && this.#hasGap && run.kind && result.trials) return undefined;

    const open = last?.period === period ? findOpenSeries(last.trials, run.kind) : [];
    // Behind a placeholder, the terms may or may not have changed.
    const mustContinue = !holdsPlaceholder(terms) && isSame(last?.terms, terms);
    const starts = mustContinue ? [open] : [open, []];
    const made = toTrials(run.run, result);
    return starts.some((earlier) => isSame(addTrials(workflow, earlier, made), result.trials))
      ? undefined
      : 'Its trials are not those that this run and the earlier ones made.';
  }
}
