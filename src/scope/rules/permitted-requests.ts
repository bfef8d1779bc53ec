/** Whether the authorization permits what a case would send. */

import type { Case, Path, Scope } from '../../formats/index.js';
import { buildScript, listCaseSteps } from '../../judge/cases.js';
import { findPageUrl } from '../../judge/plain-steps.js';
import { findReferences } from '../../judge/saved-values.js';
import type { ScriptStep } from '../../judge/script.js';
import { formatOperation, type Operation, parseOperation } from '../../protocol/operations.js';
import { parseHttpUrl } from '../../protocol/urls.js';
import type { Place } from '../../yaml/shape.js';
import { findClosest } from '../../yaml/violations.js';
import {
  describeEndpointToAdd,
  findPermission,
  isHousekeeping,
  isOrdinarySignIn,
  listPermittedOperations,
  listPermittedOrigins,
} from '../permissions.js';
import { hasRequest } from '../plan.js';
import { toStepIntent } from '../step-intent.js';
import { type Mistakes, mistake } from './mistakes.js';

function isPermitted(operation: Operation, path: Path, scope: Scope): boolean {
  if (isHousekeeping(operation, path) || isOrdinarySignIn(operation, scope) || findPermission(scope, operation))
    return true;
  // A name that comes from a saved value is left to the guard, which sees it once it is known.
  const isComputed = findReferences(operation.subject).length > 0;
  return isComputed && listPermittedOperations(scope).some((each) => parseOperation(each).method === operation.method);
}

/** Where a step of the script is written, within its case. */
function locateStep(definition: Case, step: ScriptStep, index: number | 'control'): Place {
  if (definition.check !== undefined) return ['check'];
  const key = step.body === undefined ? 'operation' : 'body';
  if (index === 'control') return ['control', key];
  const ownSteps = listCaseSteps(definition).length;
  if (index >= ownSteps) return ['workflow', 'readBack', index - ownSteps, key];
  return definition.steps ? ['steps', index, key] : [key];
}

function* requestRules(place: Place, step: ScriptStep, path: Path, scope: Scope): Mistakes {
  if (!hasRequest(step)) return;
  const { operations, ambiguity, isAnswer } = toStepIntent(step, path);
  if (ambiguity || isAnswer) {
    const message = `The guard cannot tell what this request asks for: ${ambiguity ?? 'it is a reply'}.`;
    yield mistake('operation-not-permitted', place, message, 'Write it so that it can be read only one way.');
  }
  for (const text of operations.filter((operation) => !isPermitted(operation, path, scope)).map(formatOperation)) {
    const closest = findClosest(text, listPermittedOperations(scope));
    const remedy = `Agree it and add it to authorization.operations${closest ? `, which has "${closest}"` : ''}.`;
    yield mistake('operation-not-permitted', place, `The operation "${text}" is not permitted.`, remedy);
  }
  const url = findReferences(step.operation ?? '').length ? undefined : parseHttpUrl(findPageUrl(step));
  if (url && !listPermittedOrigins(scope).has(url.origin)) {
    const message = `${url.origin} is not a permitted endpoint.`;
    yield mistake('endpoint-not-permitted', place, message, describeEndpointToAdd(url.origin));
  }
}

export function* permittedRequestRules(place: Place, definition: Case, path: Path, scope: Scope): Mistakes {
  const { steps = [], control } = buildScript(definition, path) ?? {};
  for (const [index, step] of steps.entries()) {
    yield* requestRules([...place, ...locateStep(definition, step, index)], step, path, scope);
  }
  if (control) yield* requestRules([...place, ...locateStep(definition, control, 'control')], control, path, scope);
}
