/** A request that got no final answer may have taken effect, so one with an effect is never sent again unasked. */
import type { Path, RawCapture, ReasonCode, Scope } from '../formats/index.js';
import { findReferences } from '../judge/saved-values.js';
import { isHeadless } from '../presets/index.js';
import { findPermission, hasEffect, toPermission } from '../scope/permissions.js';
import type { PlannedCase } from '../scope/plan.js';
import { listCaseOperations } from '../scope/step-intent.js';
import { isExecuted } from './deciding-result.js';
import type { LedgerEntry } from './ledger.js';

const UNFINISHED: ReasonCode[] = [
  'interrupted',
  'timeout',
  'dropped',
  'too-large',
  'too-deep',
  'withheld',
  'task-unfinished',
  'round-limit',
  'gateway-error',
  'rate-limited',
  'session-ended',
];

/**
 * Whether the last step that was sent had an effect and no final answer. The reason code does not always show it, as
 * when that step is a control, or when the server cannot be reached to follow a task up.
 */
export function endsWithUnknownEffect(captures: RawCapture[], hadEffect: (capture: RawCapture) => boolean): boolean {
  const steps = captures.filter(({ role }) => role === 'case' || role === 'control');
  const last = steps.at(-1);
  if (!last || (!last.error && !last.disturbance)) return false;
  const sent = steps.filter(
    (each) => each.role === last.role && each.step === last.step && each.sent && hadEffect(each),
  );
  return sent.some(
    ({ disturbance }) => disturbance !== 'sign-in-required' && disturbance !== 'capability-not-declared',
  );
}

/** The case's last execution, if a request of its own was left without a final answer there. */
export function findUnfinishedResult({ results }: LedgerEntry): { run: string; reasonCode: ReasonCode } | undefined {
  const last = results.findLast(isExecuted);
  if (!last) return undefined;
  // A workflow's result has a code of its own, and any of its trials may be the one.
  const unfinished = last.attempts.filter(
    ({ reasonCode, effectUnknown }) => effectUnknown || UNFINISHED.includes(reasonCode),
  );
  const attempt = unfinished.findLast((each) => last.trials || each === last.attempts.at(-1));
  // An attempt without evidence of its own got no further than the opening.
  if (attempt && (attempt.evidence.length > 0 || attempt.reasonCode === 'interrupted'))
    return { run: last.run, reasonCode: attempt.reasonCode };
  return last.reasonCode === 'interrupted' ? last : undefined;
}

export function mayHaveEffect(definition: PlannedCase, path: Path, scope: Scope): boolean {
  const isAnyPermitted = scope.authorization.operations.map(toPermission).some(hasEffect);
  if (isHeadless(path)) return isAnyPermitted;
  return listCaseOperations(definition, path).some((operation) => {
    const permission = findPermission(scope, operation);
    return (permission && hasEffect(permission)) || (isAnyPermitted && findReferences(operation).length > 0);
  });
}
