/** What a delivery changes of an earlier one. `pack`, `status` and `verify` all work it out here, from the records. */
import { joinList } from '../../common/text.js';
import { resultKey } from '../../formats/ids.js';
import { isSameText } from '../../formats/placeholders.js';
import { at, listAt, textAt } from '../../json/exact.js';
import type { DeliveryChange } from '../../verify/core/report.js';
import { listClauseTexts } from '../amendments.js';
import { isUnchanged } from '../changes.js';
import { compareTexts, type DeliveryPair, type DeliveryRecords, describeDifference } from './change.js';
import { listDecisionChanges } from './decisions.js';
import { listFindingChanges } from './findings.js';

type Texts = Map<string, string | undefined>;

const TEXT_NAMES = new Map([
  ['summary', 'The summary'],
  ['system', 'The description of the system'],
  ['testedBy', 'The name of the tester'],
]);

/** Compares the texts of each key. `describe` names what a key stands for. */
function compareByKey(
  read: (records: DeliveryRecords) => Texts,
  { earlier, later }: DeliveryPair,
  mayQuote: boolean,
  describe: (key: string) => Pick<DeliveryChange, 'kind' | 'subject'> & { name: string },
): DeliveryChange[] {
  const before = read(earlier);
  const after = read(later);
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((key) => {
    const difference = compareTexts(before.get(key), after.get(key), mayQuote);
    if (!difference) return [];
    const { name, ...about } = describe(key);
    return { ...about, ...difference, softens: false, message: describeDifference(name, difference) };
  });
}

/** Items that have no ID cannot be told from reworded ones, so each is either removed or added. */
function compareItems(
  subject: string,
  name: string,
  before: string[],
  after: string[],
  mayQuote: boolean,
): DeliveryChange[] {
  const listMissing = (items: string[], others: string[]): string[] =>
    items.filter((item) => !others.some((other) => isSameText(item, other)));
  const differences = [
    ...listMissing(before, after).flatMap((text) => compareTexts(text, undefined, mayQuote) ?? []),
    ...listMissing(after, before).flatMap((text) => compareTexts(undefined, text) ?? []),
  ];
  return differences.map((each) => ({
    kind: 'review',
    subject,
    ...each,
    softens: false,
    message: describeDifference(name, each),
  }));
}

function listOtherReviewChanges(pair: DeliveryPair): DeliveryChange[] {
  const { earlier, later } = pair;
  const mayQuote = pair.mayQuote('review.json');
  const readTexts = ({ review }: DeliveryRecords): Texts =>
    new Map([...TEXT_NAMES.keys()].map((key) => [key, textAt(review, key)]));
  const readReasons = ({ review }: DeliveryRecords): Texts =>
    new Map(listAt(review, 'corrected').map((each) => [textAt(each, 'case') ?? '', textAt(each, 'reason')]));
  const listLimitations = ({ review }: DeliveryRecords): string[] => listAt(review, 'limitations').map(String);
  return [
    ...compareByKey(readTexts, pair, mayQuote, (subject) => ({
      kind: 'review',
      subject,
      name: TEXT_NAMES.get(subject) ?? subject,
    })),
    ...compareItems('limitations', 'A limitation', listLimitations(earlier), listLimitations(later), mayQuote),
    ...compareByKey(readReasons, pair, mayQuote, (id) => ({
      kind: 'review',
      subject: `corrected.${id}`,
      name: `The reason for correcting ${id}`,
    })),
  ];
}

function listAttachmentChanges({ earlier, later, mayQuote }: DeliveryPair): DeliveryChange[] {
  const list = ({ index }: DeliveryRecords): string[] =>
    index.attachments.map(({ title, sha256 }) => `${title} (SHA-256 ${sha256.slice(0, 12)}…)`);
  const isQuotable = mayQuote('index.json') && mayQuote('review.json');
  return compareItems('attachments', 'An attachment', list(earlier), list(later), isQuotable);
}

/** A case is too long to quote, and a raised time limit should not read like a changed expectation. */
function nameChangedKeys(change: DeliveryChange, pair: DeliveryPair): DeliveryChange {
  const [before, after] = [pair.earlier, pair.later].map(({ scope }) =>
    scope.cases.find(({ id }) => `cases.${id}` === change.subject),
  );
  if (!before || !after) return change;
  const keys = Object.keys({ ...before, ...after }).filter((key) => !isUnchanged(at(before, key), at(after, key)));
  return keys.length
    ? { ...change, message: `In the scope, ${change.subject} was changed in ${joinList(keys)}.` }
    : change;
}

function listScopeChanges(pair: DeliveryPair): DeliveryChange[] {
  const mayQuote = pair.mayQuote('scope.yaml');
  const describe = (key: string) => ({ kind: 'scope', subject: key, name: `In the scope, ${key}` }) as const;
  const changes = compareByKey(({ scope }) => listClauseTexts(scope), pair, mayQuote, describe);
  return changes.map((change) => nameChangedKeys(change, pair));
}

function listResultChanges({ earlier, later }: DeliveryPair): DeliveryChange[] {
  const statuses = new Map(earlier.index.results.map((result) => [resultKey(result), result.status]));
  return later.index.results.flatMap((result) => {
    const subject = resultKey(result);
    const difference = compareTexts(statuses.get(subject), result.status);
    if (!difference) return [];
    const message = `${subject} was ${difference.before ?? 'without a result'}, and is now ${result.status}.`;
    return { kind: 'result', subject, ...difference, softens: false, message };
  });
}

/** Changes that make the report milder, such as a lowered priority, come first. */
export function listDeliveryChanges(earlier: DeliveryRecords, later: DeliveryRecords): DeliveryChange[] {
  const withdrawn = new Set(later.index.withdrawn.map(({ file }) => file));
  const mayQuote = (name: string): boolean => !withdrawn.has(`data/deliveries/${earlier.index.delivery}/${name}`);
  const comparisons = [
    listDecisionChanges,
    listFindingChanges,
    listOtherReviewChanges,
    listAttachmentChanges,
    listScopeChanges,
    listResultChanges,
  ];
  const changes = comparisons.flatMap((list) => list({ earlier, later, mayQuote }));
  return changes.sort((a, b) => Number(b.softens) - Number(a.softens));
}
