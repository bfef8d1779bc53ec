import { requireFilledIn } from '../common/arguments.js';
import { invalidInput } from '../common/errors.js';
import { redactRecord } from '../redact/apply/records.js';
import { openDraft } from '../scope/read.js';
import type { Environment } from '../scope/secrets.js';
import { recallFingerprints } from '../store/fingerprints.js';
import { appendHalt, findStopInForce } from '../store/halts.js';

export interface ResumeOptions {
  agreedBy: string;
  reference: string;
  env?: Environment;
}

/** Records the agreement to go on after a stop. */
export async function resume(dir: string, options: ResumeOptions): Promise<{ halt: string }> {
  const agreedBy = requireFilledIn('Who agreed', options?.agreedBy);
  const reference = requireFilledIn('The reference', options.reference);
  const { redactor } = openDraft(dir, options.env);
  if (!findStopInForce(dir)) throw invalidInput('Testing is not stopped, so there is nothing to resume.');
  recallFingerprints(dir, redactor);
  return { halt: appendHalt(dir, redactRecord({ kind: 'resume' as const, agreedBy, reference }, redactor)).halt };
}
