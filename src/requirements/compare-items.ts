/** Holds each item of a view to a requirement's `match`. */
import { groupBy } from '../common/group-by.js';
import { joinList, pluralize } from '../common/text.js';
import type { Comparison, Match } from '../formats/index.js';
import { asText, at, stringifyJson } from '../json/exact.js';
import { toRelativePath, withoutRoot } from '../json/place.js';
import { mapWithinTimeLimit } from '../json/time-limit.js';
import { MAX_LISTED_FAULTS } from '../judge/checks/passive.js';
import { describeConditions } from '../judge/conditions.js';
import { compareMatch, describeMatchSubject } from '../judge/matches.js';
import {
  createComparison,
  notApplicable,
  passed,
  unknown,
  type Verdict,
  verdictFromComparisons,
} from '../judge/verdict.js';
import { buildSentence, describeResult, type ItemResult, listDistinct, listFaults } from './describe-items.js';
import type { ResolvedRequirement } from './resolve.js';
import type { Item } from './views/view.js';

/** The members of a probe that only say how it ended. */
const ENDING_PATH = /^\$\.(answer|status|error(\.code)?|result)$/;

const isMissing = ({ met, found }: Comparison): boolean => met === false && found === 0;

/** Names them all, so that the customer does not mend one and then fail on the next. */
function listMissing(item: Item, matches: Match[]): string {
  const missing = matches.map((match) => compareMatch(match, item.value)).filter(isMissing);
  const names = listDistinct(missing.map(({ subject }) => withoutRoot(subject)));
  return `${joinList(names)} ${names.length > 1 ? 'are' : 'is'} missing`;
}

/** The first match that the item does not meet, or failing that, the first that it leaves unsettled. */
function findFault(item: Item, matches: Match[]): Comparison | undefined {
  let unsettled: Comparison | undefined;
  for (const match of matches) {
    const comparison = compareMatch(match, item.value);
    if (comparison.met === false) return comparison;
    if (comparison.met === null) unsettled ??= comparison;
  }
  return unsettled;
}

function toFaultResult(item: Item, fault: Comparison, matches: Match[], wording?: string): ItemResult {
  if (wording === undefined && fault.met === false && item.ending && ENDING_PATH.test(fault.path ?? ''))
    return { item, met: false, observed: `it got ${item.ending}` };
  if (wording !== undefined && fault.met === false) {
    const observed = wording.replace(/\{([\w.]+)\}/g, (_, name: string) => asText(at(item.value, ...name.split('.'))));
    return { item, met: false, observed, path: fault.path };
  }
  if (isMissing(fault)) return { item, met: false, path: fault.path, observed: listMissing(item, matches) };
  // Where the path could select several values, the one at fault says more than the path.
  const location = fault.met === false && /[*?,]/.test(fault.subject) ? fault.location : undefined;
  const member = location ? toRelativePath(location) : withoutRoot(fault.subject);
  const observed = location ? stringifyJson(at(item.value, ...location)) : fault.observed;
  return {
    item,
    met: fault.met,
    timedOut: fault.timedOut,
    path: fault.path,
    observed: `${member || 'it'} is ${observed}`,
  };
}

/** A condition on a member that the item lacks might have held, if there had been an answer. */
function mayBePicked(item: Item, where: Match[]): boolean {
  return where.every((match) => {
    const { met, found } = compareMatch(match, item.value);
    return met !== false || found === 0;
  });
}

export const leaveToPerson = (question: string): Verdict =>
  unknown('awaiting-review', `A person has yet to judge: ${question}`);

export function compareItems(all: Item[], noun: string, { test, effect, harmless }: ResolvedRequirement): Verdict {
  const { where = [], match = [] } = test;
  const missed = all.find((item) => item.verdict && mayBePicked(item, where))?.verdict;
  const results = mapWithinTimeLimit(all, (item): ItemResult | [] => {
    if (item.verdict) return [];
    if (item.unsettled !== undefined) return { item, met: null, observed: item.unsettled };
    const exclusion = findFault(item, where);
    if (exclusion) return exclusion.met === null ? toFaultResult(item, exclusion, where) : [];
    const fault = findFault(item, match);
    return fault ? toFaultResult(item, fault, match, test.observed) : { item, met: true, observed: '' };
  }).flat();
  if (missed && !results.some(({ met }) => met === false)) return missed;
  if (results.length === 0) return notApplicable('not-observed', `There was no ${noun} to which it applies.`);
  if (test.manual !== undefined) return leaveToPerson(test.manual);

  const expected =
    test.expected ?? match.map((each) => `${describeMatchSubject(each)} ${describeConditions(each)}`).join(', ');
  const subject = pluralize(results.length, noun);
  const faults = results.filter(({ met }) => met === false);
  const counts = { noun, total: results.length, faulty: faults.length };
  if (faults.length === 0) {
    const doubt = results.find(({ met }) => met === null);
    return verdictFromComparisons([
      doubt
        ? createComparison(subject, expected, describeResult(doubt), null, {
            timedOut: doubt.timedOut,
            sentence: buildSentence([doubt], counts, test),
          })
        : createComparison(subject, expected, 'no exception', true),
    ]);
  }

  // The same fault in many exchanges is told once.
  const kinds = groupBy(faults, ({ item, observed }) => `${item.subject} ${item.place} ${observed}`);
  const told = [...kinds.values()].slice(0, MAX_LISTED_FAULTS).flatMap((same) => same.slice(0, 1));
  const observed = told.map(describeResult).join('; ');
  const subjects = listDistinct(faults.map(({ item }) => item.subject));
  const evidence = listDistinct(faults.map(({ item }) => item.evidence));
  const facts = { subjects, decisiveEvidence: evidence.length ? evidence : undefined };
  if (harmless) return { ...passed('client-adapts', `It is ${effect} without harm: ${listFaults(faults)}.`), ...facts };
  const [first] = faults;
  const share = results.length > 1 ? `${faults.length} of ${subject}` : subject;
  return {
    ...verdictFromComparisons([
      createComparison(share, expected, observed, false, {
        subjects: subjects.slice(0, MAX_LISTED_FAULTS),
        path: first?.item.place && !first.item.ending ? `$.${first.item.place}` : first?.path,
        sentence: buildSentence(faults, counts, test),
      }),
    ]),
    ...facts,
  };
}
