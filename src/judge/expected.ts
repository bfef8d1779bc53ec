/** What an expectation implies, once its defaults are filled in. */
import type { Expectation, Outcome, Step } from '../formats/index.js';
import { isAccessDenied } from '../protocol/replies.js';

export function expectedStatuses({ status }: Expectation = {}): number[] {
  return [status ?? []].flat();
}

export function expectedOutcomes(expect: Expectation = {}): Outcome[] {
  if (expect.outcome) return [expect.outcome].flat();
  if (expect.errorCode !== undefined) return ['protocol-error'];
  return expectedStatuses(expect).some((status) => status >= 300) ? ['http-error'] : ['result'];
}

export function expectsOnly(expect: Expectation | undefined, outcome: Outcome): boolean {
  const outcomes = expectedOutcomes(expect);
  return outcomes.length === 1 && outcomes[0] === outcome;
}

/** The statuses with which these steps expect the identity itself, and not a spoilt token, to be turned away. */
export function listExpectedChallenges(steps: Step[]): number[] {
  const statuses = steps.flatMap(({ token, expect }) => (token === undefined ? expectedStatuses(expect) : []));
  return statuses.filter(isAccessDenied);
}
