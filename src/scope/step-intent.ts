import type { Headers, Path } from '../formats/index.js';
import { stringifyJson } from '../json/exact.js';
import { buildScript } from '../judge/cases.js';
import { findPageUrl } from '../judge/plain-steps.js';
import type { JudgedCase, ScriptStep } from '../judge/script.js';
import { withHeaders } from '../protocol/headers.js';
import { type Intent, readIntent } from '../protocol/intent.js';
import { type Operation, PLAIN_GET, REGISTER, SIGN_IN } from '../protocol/operations.js';
import { toCall } from '../protocol/requests.js';

/** What a step would ask for, read as the guard will read it. */
export function toStepIntent(step: ScriptStep, { transport }: Path): Intent {
  if (step.action || step.file !== undefined) return { operations: [], isAnswer: false };
  if (step.signIn) {
    const registering = step.signIn.send === 'registration' ? [REGISTER] : [];
    return { operations: [{ method: SIGN_IN, subject: step.signIn.test }, ...registering], isAnswer: false };
  }
  const url = findPageUrl(step);
  if (url !== undefined) return { operations: [{ method: PLAIN_GET, subject: url }], isAnswer: false };
  const headers: Headers | undefined = transport === 'stdio' ? undefined : withHeaders([], step.headers);
  return readIntent(step.body ?? stringifyJson(toCall(step)), headers);
}

/** Everything that a case may ask for on a path, with its control and what a workflow reads back. */
export function listCaseOperations(definition: JudgedCase, path: Path): Operation[] {
  const { steps = [], control } = buildScript(definition, path) ?? {};
  return [...steps, ...(control ? [control] : [])].flatMap((step) => toStepIntent(step, path).operations);
}
