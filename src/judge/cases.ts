import type { Case, Control, Step } from '../formats/index.js';
import { findCheck, fits } from './checks/index.js';
import type { Probe, Script, Setup } from './script.js';

export function stepOf(definition: Case): Step {
  const { operation, input, headers, meta, body, token, answers, task, paginate, expect } = definition;
  return { operation, input, headers, meta, body, token, answers, task, paginate, expect };
}

export function isScripted({ check, steps, operation, body }: Case): boolean {
  return [check, steps, operation, body].some((part) => part !== undefined);
}

/** Without what a workflow reads back. */
export function ownStepsOf(definition: Case): Step[] {
  return definition.steps ?? (isScripted(definition) ? [stepOf(definition)] : []);
}

function controlOf(refused: Step, control: Control): Probe {
  const { expect: _expect, save: _save, token, ...request } = refused;
  const replaced = control.operation === undefined ? {} : { body: undefined };
  return { ...request, ...replaced, token: control.identity === undefined ? token : undefined, ...control };
}

/** Undefined for a built-in check that is not made for this revision or transport. */
export function scriptOf(definition: Case, setup: Setup): Script | undefined {
  if (definition.check !== undefined) {
    const check = findCheck(definition.check);
    const context = { ...setup, settings: definition.input ?? {}, identity: definition.identity };
    return check && fits(check, setup) ? check.script(context) : undefined;
  }
  const steps = [...ownStepsOf(definition), ...(definition.workflow?.readBack ?? [])];
  // On a shared stream, leftover errors about an unreadable body would answer the next case.
  const ownConnection = setup.transport !== 'http' && steps.some(({ body }) => body !== undefined);
  return { steps, ownConnection, control: definition.control && controlOf(steps.at(-1) ?? {}, definition.control) };
}
