/** A set's case stands as its requirements do, whichever run settled each of them. */
import type { Result } from '../formats/index.js';
import type { Verdict } from '../judge/verdict.js';
import type { PlannedRequirement } from '../requirements/plan.js';
import { concludeSet, type RequirementStanding } from '../requirements/set-verdict.js';
import { findDeciding, findVerdictBeforeRun, type RunResult } from './deciding-result.js';

interface SetStanding extends Pick<Verdict, 'status' | 'reasonCode' | 'reason'> {
  requirements: RequirementStanding[];
}

/** `listResults` gives a requirement's results so far, oldest first. */
export function deriveSetStanding(
  planned: PlannedRequirement[],
  listResults: (id: string) => RunResult[],
): SetStanding {
  const requirements = planned.map((definition): RequirementStanding => {
    const deciding: Pick<Result, 'status' | 'reasonCode'> & { run?: string } =
      findDeciding(listResults(definition.id)) ?? findVerdictBeforeRun(definition);
    const { id, level } = definition.requirement;
    return { id, level, status: deciding.status, reasonCode: deciding.reasonCode, run: deciding.run };
  });
  const { status, reasonCode, reason } = concludeSet(requirements);
  return { status, reasonCode, reason, requirements };
}
