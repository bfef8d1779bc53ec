/** A passive check sends nothing. It examines the traffic that the other cases of the run caused. */
import { pluralize } from '../../common/text.js';
import type { Comparison, RawCapture } from '../../formats/index.js';
import { disturbanceVerdict } from '../disturbances.js';
import type { Script } from '../script.js';
import { buildTrafficSentence } from '../sentences/aspects.js';
import { createComparison, unknown, type Verdict, verdictFromComparisons } from '../verdict.js';

/** With the tool that it is about, if there is one. */
export type Fault = string | { text: string; subject: string };

/** What is wrong with one exchange, or why that cannot be told. Undefined if it has nothing to examine. */
export type Faults = Fault[] | ({ unsettled: string } & Pick<Comparison, 'timedOut'>) | undefined;

interface PassiveCheck {
  expected: string;
  covers(capture: RawCapture): boolean;
  /** Gets all the covered traffic first, since one exchange is often judged in the light of others. */
  examiner(traffic: RawCapture[]): (capture: RawCapture) => Faults;
  /** How to get traffic for it. */
  advice?: string;
}

export const MAX_LISTED_FAULTS = 10;

/** The reply that this request never got might have been the one at fault. */
function hidesReply({ disturbance, role, identity }: RawCapture): boolean {
  if (!disturbance || !['case', 'control', 'catalogue', 'opening', 'sign-in'].includes(role)) return false;
  // These are the server's settled answers to what the scope asks, and would be the same in any run.
  if (disturbance === 'sign-in-required') return identity !== undefined;
  return disturbance !== 'capability-not-declared';
}

function findHiddenReply(traffic: RawCapture[]): Verdict | undefined {
  const repeated = new Set(traffic.map(({ repeats }) => repeats));
  const hidden = traffic.find((capture) => hidesReply(capture) && !repeated.has(capture.id));
  if (!hidden?.disturbance) return undefined;
  const cause = disturbanceVerdict(hidden.disturbance, hidden).reason;
  return unknown(
    'traffic-incomplete',
    `No fault was seen, but ${hidden.case} got no reply to examine (${hidden.id}). ${cause}`,
  );
}

function examineTraffic(check: PassiveCheck, traffic: RawCapture[]): Verdict {
  const { expected, advice = 'Run it together with cases that cause such traffic.' } = check;
  const examine = check.examiner(traffic);
  const examined = traffic
    .map((capture) => ({ id: capture.id, faults: examine(capture) }))
    .filter(({ faults }) => faults);
  const subject = pluralize(examined.length, 'exchange');

  const faulty = examined.flatMap(({ id, faults }) => (Array.isArray(faults) && faults.length ? { id, faults } : []));
  if (faulty.length) {
    const listed = faulty.flatMap(({ id, faults }) =>
      faults.slice(0, MAX_LISTED_FAULTS).map((fault) => `${typeof fault === 'string' ? fault : fault.text} (${id})`),
    );
    const named = faulty.flatMap(({ faults }) =>
      faults.flatMap((each) => (typeof each === 'string' ? [] : each.subject)),
    );
    const facts = named.length ? { subjects: [...new Set(named)] } : {};
    const observed = listed.slice(0, MAX_LISTED_FAULTS).join('; ');
    const sentence = buildTrafficSentence(expected, observed);
    const verdict = verdictFromComparisons([
      createComparison(subject, expected, observed, false, { ...facts, sentence }),
    ]);
    return { ...verdict, decisiveEvidence: faulty.map(({ id }) => id) };
  }
  if (examined.length === 0) return unknown('no-traffic', `This run had no exchange for it to examine. ${advice}`);
  const [doubt] = examined.flatMap(({ id, faults }) => (faults && 'unsettled' in faults ? { ...faults, id } : []));
  if (!doubt) return verdictFromComparisons([createComparison(subject, expected, 'no exception', true)]);
  const observed = `${doubt.unsettled} (${doubt.id})`;
  const sentence = { ...buildTrafficSentence(expected, ''), instead: observed };
  return verdictFromComparisons([
    createComparison(subject, expected, observed, null, { timedOut: doubt.timedOut, sentence }),
  ]);
}

/** `examine` gets the exchanges that were sent and that `isAbout` picks. */
export function trafficScript(
  isAbout: (capture: RawCapture) => boolean,
  examine: (traffic: RawCapture[]) => Verdict,
): Script {
  const isExamined = (capture: RawCapture): boolean => capture.sent && isAbout(capture);
  const passive: Script['passive'] = {
    // A disturbed request is seen together with its repeat, whether or not the check is about such requests.
    covers: (capture) => hidesReply(capture) || capture.repeats !== undefined || isExamined(capture),
    examine: (all) => {
      const verdict = examine(all.filter(isExamined));
      return verdict.status === 'FAIL' ? verdict : (findHiddenReply(all) ?? verdict);
    },
  };
  return { steps: [], passive };
}

export const passiveScript = (check: PassiveCheck): Script =>
  trafficScript(check.covers, (traffic) => examineTraffic(check, traffic));
