import type { Headers, Path } from '../formats/index.js';
import { stringifyJson } from '../json/exact.js';
import type { Probe } from '../judge/script.js';
import { withHeaders } from '../protocol/headers.js';
import { type Intent, intentOf } from '../protocol/intent.js';
import { callOf } from '../protocol/requests.js';

/** What a step would ask for, read as the guard will read it. */
export function intentOfStep(step: Probe, { transport }: Path): Intent {
  if (step.action) return { operations: [], isAnswer: false };
  const headers: Headers | undefined = transport === 'stdio' ? undefined : withHeaders([], step.headers);
  return intentOf(step.body ?? stringifyJson(callOf(step)), headers);
}
