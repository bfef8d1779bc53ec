import { readOptionalText, requireFilledIn } from '../common/arguments.js';
import { toUtcDay } from '../common/dates.js';
import { invalidInput } from '../common/errors.js';
import { isTodo } from '../common/text.js';
import { type Engagement, openEngagement } from '../scope/read.js';
import type { Environment } from '../scope/secrets.js';
import { listSetWarnings } from '../scope/set-preview.js';
import { findFilesToSend, readAgreements } from '../store/agreements.js';
import { recallFingerprints } from '../store/fingerprints.js';
import { listRecoveryWarnings, withHistory } from '../store/history.js';

export interface AgreeOptions {
  /** Who agreed. With it and `reference`, the agreement is recorded. Without, the text is only written. */
  by?: string;
  /** The contract or message that records it. */
  reference?: string;
  /** The path of the signed copy, which is kept and delivered. */
  signed?: string;
  /** The hash that the signed copy shows, or its first 8 digits or more. It settles which text was signed. */
  sha256?: string;
  env?: Environment;
}

export interface AgreeReport {
  /** The absolute path of the PDF to sign. */
  pdf: string;
  /** The absolute path of the file that holds the same terms as JSON. */
  terms: string;
  /** The hash of what is agreed, which the PDF prints. It is that of the `terms` file, not of the PDF. */
  sha256: string;
  /** The number of the record, such as "001", if this text has been agreed. */
  agreement?: string;
  warnings: string[];
}

function readStatement({ by, reference, signed, sha256 }: AgreeOptions) {
  if ((by ?? reference ?? signed ?? sha256) === undefined) return undefined;
  if (sha256 !== undefined && !/^[0-9a-f]{8,64}$/i.test(String(sha256).trim()))
    throw invalidInput('The hash (--sha256) has to be 8 to 64 hexadecimal digits, as the PDF prints them.');
  return {
    by: requireFilledIn('Who agreed (--by)', by),
    reference: requireFilledIn('The reference (--reference)', reference),
    signed: readOptionalText('The signed file (--signed)', signed),
    sha256,
  };
}

/** What is better put right before the customer signs than after. */
function listOfferWarnings({ scope, sets }: Engagement): string[] {
  const untitled = scope.cases
    .filter(({ title = '' }) => isTodo(title))
    .map(({ id }) => `The title of ${id} still says TODO.`);
  const question = scope.decision === undefined ? ['The scope has no "decision", so the text names no question.'] : [];
  const { until } = scope.authorization;
  const dates = until < toUtcDay(new Date()) ? [`The last day of testing, ${until}, has already passed.`] : [];
  return [...question, ...dates, ...untitled, ...listSetWarnings(scope, sets)];
}

/** Writes the scope as a PDF for the customer to sign or, with `by` and `reference`, records that it was agreed. */
export async function agree(dir: string, options: AgreeOptions = {}): Promise<AgreeReport> {
  const statement = readStatement(options);
  const engagement = openEngagement(dir, options.env);
  // Loaded here, so that importing the library does not load the PDF writer.
  const { writeOffer } = await import('../agreement/offers.js');
  const { recordAgreement } = await import('../agreement/record.js');
  return withHistory(engagement.dir, async (history) => {
    recallFingerprints(engagement.dir, engagement.redactor);
    const recorded = statement && recordAgreement(engagement, history, statement);
    const offer = recorded?.record.offer ?? writeOffer(engagement).offer;
    const last = readAgreements(engagement.dir).at(-1)?.record;
    return {
      ...findFilesToSend(engagement.dir, offer, engagement.scope.id),
      sha256: offer.terms,
      agreement: last?.offer.terms === offer.terms ? last.agreement : undefined,
      warnings: [...listRecoveryWarnings(history), ...(recorded?.warnings ?? listOfferWarnings(engagement))],
    };
  });
}
