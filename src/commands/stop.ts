import { resolve } from 'node:path';
import { requireText } from '../common/arguments.js';
import { catchEvpackError } from '../common/errors.js';
import { recordStop, type Stoppable, toStopReport } from '../engagement/halting.js';
import type { Scope } from '../formats/index.js';
import { Redactor } from '../redact/redactor.js';
import { openDraft } from '../scope/read.js';
import { createRedactor, type Environment, Secrets } from '../scope/secrets.js';
import { recallFingerprints } from '../store/fingerprints.js';
import { readLatestScope } from '../store/runs.js';
import type { StopReport } from './run-options.js';

export interface StopOptions {
  reason: string;
  /** Where secrets are read from. The default is process.env. */
  env?: Environment;
}

/** The stored scope's literals and patterns may have been redacted, but it still says where its secrets are. */
function createStoredScopeRedactor(scope: Scope, secrets: Secrets): Redactor {
  const redaction = scope.redaction?.filter(({ env, file }) => (env ?? file) !== undefined);
  try {
    return createRedactor({ ...scope, redaction }, secrets);
  } catch {
    // A secret that is too short must not get in the way of a stop.
    return new Redactor();
  }
}

/** A scope that is half edited must not keep anyone from stopping a run, so the run's own copy stands in. */
function openStoppable(dir: string, env: Environment = process.env): Stoppable {
  try {
    return openDraft(dir, env);
  } catch (error) {
    const scope = readLatestScope(dir);
    if (!scope) throw error;
    const redactor = createStoredScopeRedactor(scope, new Secrets(resolve(dir), env));
    return { dir: resolve(dir), scope, folders: [], redactor };
  }
}

/** Halts testing, in the middle of a run too. */
export async function stop(dir: string, options: StopOptions): Promise<StopReport> {
  const reason = requireText('The reason', options?.reason);
  const engagement = openStoppable(dir, options.env);
  // Damaged fingerprints must not get in the way of a stop.
  catchEvpackError(() => recallFingerprints(dir, engagement.redactor));
  return toStopReport(engagement.dir, recordStop(engagement, { cause: 'requested', reason }));
}
