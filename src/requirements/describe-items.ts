/** Puts into words the items of a view that fall short of a requirement. */

import { groupBy } from '../common/group-by.js';
import { joinAtMost, joinList, truncate } from '../common/text.js';
import type { Comparison } from '../formats/index.js';
import { MAX_LISTED_FAULTS } from '../judge/checks/passive.js';
import { describeDemands } from '../judge/conditions.js';
import { describeMatchSubject } from '../judge/matches.js';
import { buildItemsSentence } from '../judge/sentences/aspects.js';
import type { Sentence } from '../judge/sentences/sentence.js';
import { isCredentialName } from '../protocol/credential-names.js';
import type { ResolvedRequirement } from './resolve.js';
import type { Item } from './views/view.js';

const MAX_NAMES = 4;
const MAX_FAULT_LENGTH = 160;

export interface ItemResult extends Pick<Comparison, 'met' | 'timedOut' | 'path'> {
  item: Item;
  observed: string;
}

export const listDistinct = (values: (string | undefined)[]): string[] => [
  ...new Set(values.flatMap((each) => each ?? [])),
];

export function describeResult({ item, observed }: ItemResult): string {
  const where = [item.subject, item.place && `at ${item.place}`].filter(Boolean).join(' ');
  // After a name such as get_token, a colon would make the redactor take the next word for a secret.
  const separator = isCredentialName(where.split(/[ /]/).at(-1) ?? '') ? ',' : ':';
  const fault = truncate(where ? `${where}${separator} ${observed}` : observed, MAX_FAULT_LENGTH);
  return item.evidence ? `${fault} (${item.evidence})` : fault;
}

/** For a sentence: the items that have the same fault, and that fault. */
function describeFault(same: [ItemResult, ...ItemResult[]]): string {
  const [{ item, observed }] = same;
  const toName = ({ item: { subject, place } }: ItemResult): string =>
    truncate([subject, place].filter(Boolean).join(item.ending ? ' with ' : ' at '), MAX_FAULT_LENGTH);
  const all = listDistinct(same.map(toName)).filter(Boolean);
  const names = joinAtMost(all, MAX_NAMES);
  const fault = truncate(observed, MAX_FAULT_LENGTH);
  const evidence = item.evidence ? ` (${item.evidence})` : '';
  if (item.ending) return `for the ${all.length > 1 ? 'probes' : 'probe'} ${names}, ${fault}${evidence}`;
  return names ? `${names} (${fault}${item.evidence ? `, in ${item.evidence}` : ''})` : fault + evidence;
}

export function listFaults(results: ItemResult[]): string {
  const kinds = [...groupBy(results, ({ observed }) => observed).values()];
  return kinds.slice(0, MAX_LISTED_FAULTS).map(describeFault).join('; ');
}

export function buildSentence(
  results: ItemResult[],
  counts: { noun: string; total: number; faulty: number },
  { expected, match = [] }: ResolvedRequirement['test'],
): Sentence {
  const faults = listFaults(results);
  const [first] = results;
  const sentence = buildItemsSentence(counts, expected ?? '', faults);
  if (first?.met === null) sentence.instead = `that could not be told for ${faults}`;
  if (first?.item.ending) sentence.instead = faults;
  // A set need not put what it expects into words.
  const demands = match.map((each) =>
    describeDemands({ place: describeMatchSubject(each) }, each).replace(/^\w/, (letter) => letter.toLowerCase()),
  );
  if (expected === undefined)
    sentence.should = `In ${counts.total > 1 ? 'every' : 'the'} ${counts.noun}, ${joinList(demands)}`;
  else if (first?.item.ending) sentence.should = `The server should have given ${expected}`;
  return sentence;
}
