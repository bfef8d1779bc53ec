/** What the comparisons of two deliveries share. */
import type { EvidenceIndex, Review, Scope } from '../../formats/index.js';
import { isSameText } from '../../formats/placeholders.js';
import type { JsonObject } from '../../json/exact.js';
import type { DeliveryChange } from '../../verify/core/report.js';

/** The records of one delivery, as they were delivered. The verifier has not validated the review. */
export interface DeliveryRecords {
  review: Review | JsonObject;
  scope: Scope;
  index: Pick<EvidenceIndex, 'delivery' | 'results' | 'attachments' | 'withdrawn'>;
}

export interface DeliveryPair {
  earlier: DeliveryRecords;
  later: DeliveryRecords;
  /** False if the later delivery withdraws this file of the earlier one. It may hold a secret, so its words stay out. */
  mayQuote(file: 'review.json' | 'scope.yaml' | 'index.json'): boolean;
}

type Difference = Pick<DeliveryChange, 'action' | 'before' | 'after'>;

/** Undefined if the two are the same. */
export function compareTexts(
  before: string | undefined,
  after: string | undefined,
  mayQuote = true,
): Difference | undefined {
  if (before === undefined) return after === undefined ? undefined : { action: 'added', after };
  const quoted = mayQuote ? { before } : {};
  if (after === undefined) return { action: 'removed', ...quoted };
  return isSameText(before, after) ? undefined : { action: 'changed', ...quoted, after };
}

const MAX_BRIEF_LENGTH = 60;

/** Whether its texts fit in a sentence. One that has been withdrawn does not. */
export function isBrief({ action, before, after }: Difference): boolean {
  const texts = { added: [after], removed: [before], changed: [before, after] }[action];
  return texts.every((text) => text !== undefined && text.length <= MAX_BRIEF_LENGTH && !text.trim().includes('\n'));
}

/** Such as "The summary was changed." Longer texts are left to `before` and `after`. */
export function describeDifference(name: string, difference: Difference): string {
  const { action, before, after } = difference;
  if (!isBrief(difference)) return `${name} was ${action}.`;
  const lead = action === 'changed' ? `changed from "${before?.trim()}" to` : `${action}:`;
  const last = (after ?? before ?? '').trim();
  return `${name} was ${lead} "${last}"${/[.?!]$/.test(last) ? '' : '.'}`;
}

/** Undefined for an empty list, which says no more than none. The order means nothing. */
export const formatIds = (ids: unknown[] = []): string | undefined => ids.map(String).sort().join(', ') || undefined;
