/** How the scope stands to the agreement today, for the commands that check, test and pack. */
import type { AgreementStanding } from '../commands/status-report.js';
import { toUtcDay } from '../common/dates.js';
import type { Scope } from '../formats/index.js';
import { redactRecord } from '../redact/apply/records.js';
import { type Engagement, type RedactedScope, redactScope, throwRuleTooBroad } from '../scope/read.js';
import { readAgreements, readOffers, readTerms, readTermsFile, type StoredText } from '../store/agreements.js';
import { listTermChanges, mergeAcrossCases, type TermChange } from './term-changes.js';

const MAX_LISTED = 20;

/** The terms of an offer under today's redaction rules, which may remove more than those of its day. */
export function redactTerms(stored: StoredText, engagement: Engagement): RedactedScope {
  const text = readTermsFile(stored).toString();
  return redactScope(engagement, text) ?? throwRuleTooBroad();
}

export function listChangesSinceText(stored: StoredText, engagement: Engagement): TermChange[] {
  const compare = (agreed: Scope, scope: Scope): TermChange[] =>
    listTermChanges({ scope: agreed, sets: stored.offer.sets }, { scope, sets: engagement.sets });
  if (compare(readTerms(stored), engagement.scope).length === 0) return [];
  // A change quotes both sides, so it is worked out again on redacted copies.
  return compare(redactTerms(stored, engagement).scope, (redactScope(engagement) ?? throwRuleTooBroad()).scope);
}

/** In words, each change that the text does not allow. */
export function listDeparturesFrom(stored: StoredText, engagement: Engagement): string[] {
  const changes = mergeAcrossCases(listChangesSinceText(stored, engagement).filter(({ withinTerms }) => !withinTerms));
  const rest = changes.length > MAX_LISTED ? [`${changes.length - MAX_LISTED} more keys have changed`] : [];
  return [...changes.slice(0, MAX_LISTED).map(({ key, summary }) => key + summary), ...rest];
}

export function readAgreementStanding(engagement: Engagement): AgreementStanding | undefined {
  const agreed = readAgreements(engagement.dir).at(-1);
  const offered = readOffers(engagement.dir).at(-1);
  const isOpen = offered !== undefined && offered.offer.terms !== agreed?.offer.terms;
  const awaitsSignature = isOpen && listDeparturesFrom(offered, engagement).length === 0;
  if (!agreed) return offered && { state: 'offered', departures: [], awaitsSignature };
  const { by, reference, at } = redactRecord(agreed.record, engagement.redactor);
  const departures = listDeparturesFrom(agreed, engagement);
  const state = departures.length ? 'departed' : 'agreed';
  return { state, by, reference, at, sha256: agreed.offer.terms, departures, awaitsSignature };
}

export function listAgreementWarnings(engagement: Engagement): string[] {
  const { state, by, at = '', departures = [] } = readAgreementStanding(engagement) ?? {};
  if (state === 'offered')
    return [
      'The scope was written for the customer to sign, and no agreement is recorded. "evpack agree --by" records it.',
    ];
  if (state !== 'departed') return [];
  return [
    ...departures.map((departure) => `The scope departs from the agreement: ${departure}.`),
    `The report will show each departure from what ${by} agreed (recorded on ${toUtcDay(at)}). Put the scope back, or have the new one signed with "evpack agree".`,
  ];
}
