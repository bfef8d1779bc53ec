import { EvpackError } from '../errors.js';
import { outsideDates } from '../scope/permissions.js';
import type { Engagement } from '../scope/read.js';
import { missingSecrets } from '../scope/secrets.js';
import { placeholdersIn } from '../scope/warnings.js';
import { readHalts } from '../store/halts.js';
import { type History, usageOf } from '../store/history.js';
import { listed } from '../words.js';
import { assertNotStopped } from './halting.js';

/** Refuses unless the terms allow testing now. */
export function assertMayTest(engagement: Engagement, history: History): void {
  const { dir, scope } = engagement;
  const placeholders = placeholdersIn(scope).filter((key) => key.startsWith('authorization.'));
  if (placeholders.length) {
    throw new EvpackError(
      'not-authorized',
      `The scope does not yet record a permission to test: fill in ${listed(placeholders)}.`,
    );
  }
  assertNotStopped(dir);
  const late = outsideDates(scope);
  if (late) throw new EvpackError('outside-dates', late);
  const { requests = Infinity } = scope.authorization.limits ?? {};
  // The contact has been told once. Stopping again would only call for another notice and agreement.
  if (usageOf(history).requests >= requests && readHalts(dir).some(({ cause }) => cause === 'request-limit')) {
    throw new EvpackError(
      'limit-reached',
      `All ${requests} requests are used. Agree a higher authorization.limits.requests.`,
    );
  }
  const [missing] = missingSecrets(engagement, true);
  if (missing)
    throw new EvpackError('invalid-input', `${missing} It is to be redacted, so nothing is sent without it.`);
}
