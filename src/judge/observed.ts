/** Judges a case on traffic that a client chose to send. */
import type { Case, RawCapture } from '../formats/index.js';
import { at } from '../json/exact.js';
import { methodOf, requestOf } from '../protocol/replies.js';
import { callOf } from '../protocol/requests.js';
import { openingMethod } from '../protocol/revisions.js';
import { callsIn } from '../protocol/traffic.js';
import { counted, listed } from '../words.js';
import { ownStepsOf, scriptOf } from './cases.js';
import { expectedOutcomes } from './expectations.js';
import { type Evidence, judge, progressOf } from './judge.js';
import { hasMembers } from './matches.js';
import { readOpening } from './opening.js';
import type { Probe, Setup } from './script.js';
import { awaitingReview, blocked, unknown, type Verdict, verdictOn, worstOf } from './verdict.js';

type Call = RawCapture[];

export interface Observation {
  verdict: Verdict;
  /** The calls that stand for the case's steps, numbered as if evpack had sent them. */
  steps: RawCapture[];
}

/** The client may add to the case's input. What only a script can do, such as spoiling a token, fits no call. */
function fits(step: Probe, [first]: Call): boolean {
  const { body = '' } = first?.request ?? {};
  if ((step.headers ?? step.meta ?? step.token ?? step.identity) !== undefined) return false;
  if (step.body !== undefined) return step.body === body;
  const request = requestOf(body);
  const { method, params } = callOf(step);
  const given = { arguments: {}, ...(at(request, 'params') as object) };
  return request?.method === method && hasMembers(given, params);
}

function asStep(call: Call, step: number | undefined): Call {
  return call.map((capture) => ({ ...capture, role: step ? 'case' : 'control', step }));
}

/** The last one before the client got down to work. */
function openingOf(calls: Call[], { protocol }: Setup): Call {
  const isOpening = ([first]: Call): boolean => first !== undefined && methodOf(first) === openingMethod(protocol);
  const work = calls.findIndex(([first]) => first?.role === 'case' && first.sent);
  return (work < 0 ? calls : calls.slice(0, work)).findLast(isOpening) ?? [];
}

function withoutTraffic(wanted: string, captures: RawCapture[]): Verdict {
  const failure = captures.find(({ error }) =>
    ['no-connection', 'certificate', 'stopped'].includes(error?.code ?? ''),
  )?.error;
  if (failure) return blocked(failure.code, failure.message);
  const exchanges = captures.filter(({ role }) => role !== 'client-output').length;
  const seen = exchanges
    ? `Among ${counted(exchanges, 'exchange')}, the client sent no ${wanted}.`
    : 'The client never connected.';
  return unknown('no-traffic', seen);
}

function ofSteps(definition: Case, setup: Setup, captures: RawCapture[]): Observation {
  const calls = callsIn(captures);
  const script = scriptOf(definition, setup) ?? { steps: [] };
  const evidence: Evidence = { opening: openingOf(calls, setup), captures: [] };
  if (script.steps.length === 0) {
    const idle = calls.some(([first]) => first?.role === 'case' && first.sent)
      ? undefined
      : withoutTraffic('request', captures);
    const { text } = definition.expect ?? {};
    const settled = text === undefined ? verdictOn([]) : awaitingReview(verdictOn([]), text);
    return { verdict: readOpening(evidence.opening, setup.protocol).refusal ?? idle ?? settled, steps: [] };
  }

  const taken: { position: number; probe: Probe; step?: number; captures: Call }[] = [];
  let missing: Verdict | undefined;
  for (let due = progressOf(script, setup, evidence); due.next; due = progressOf(script, setup, evidence)) {
    const { next: probe, step } = due;
    const after = taken.at(-1)?.position ?? -1;
    const position = calls.findIndex((call, index) => index > after && fits(probe, call));
    if (position < 0) {
      missing = withoutTraffic(
        `${probe.operation ?? 'request'} that fits ${step ? 'the case' : 'the control'}`,
        captures,
      );
      break;
    }
    taken.push({ position, probe, step, captures: asStep(calls[position] ?? [], step) });
    evidence.captures = taken.flatMap((each) => each.captures);
  }
  // A client may repeat a call. Each must meet the expectation, so that a later success hides no failure.
  const repeats = taken.flatMap((own, index) =>
    calls
      .slice(own.position + 1, taken[index + 1]?.position)
      .filter((call) => fits(own.probe, call))
      .map((call) => taken.flatMap((each) => (each === own ? asStep(call, own.step) : each.captures))),
  );
  const judgedOn = (steps: Call): Verdict => {
    const verdict = judge(definition, setup, { ...evidence, captures: steps });
    const ids = steps.slice(-5).map(({ id }) => id);
    return ids.length ? { ...verdict, reason: `Judged on ${listed(ids)}. ${verdict.reason}`.trim() } : verdict;
  };
  return { verdict: worstOf(missing ?? judgedOn(evidence.captures), repeats.map(judgedOn)), steps: evidence.captures };
}

/** An exit code never passes or fails a case. But a good reply that the client could not use is no success. */
function withClientExit(verdict: Verdict, definition: Case, captures: RawCapture[]): Verdict {
  const { exit, error } = captures.find(({ role }) => role === 'client-output') ?? {};
  const wantsSuccess = ownStepsOf(definition).every(({ expect }) => `${expectedOutcomes(expect)}` === 'result');
  if (!exit || !['PASS', 'UNKNOWN'].includes(verdict.status) || (exit.code === 0 && !exit.forced)) return verdict;
  const ending = exit.forced ? error?.message : `The client exited with ${exit.signal ?? `code ${exit.code}`}.`;
  if (verdict.status === 'UNKNOWN') return { ...verdict, reason: `${verdict.reason} ${ending}`.trim() };
  if (!wantsSuccess) return verdict;
  return { ...unknown('client-failed', `Nothing was wrong on the wire. ${ending}`), comparisons: verdict.comparisons };
}

export function observationOf(definition: Case, setup: Setup, captures: RawCapture[]): Observation {
  if (definition.check !== undefined)
    return {
      verdict: unknown('no-traffic', 'A built-in check sends its own requests, on a path without a client.'),
      steps: [],
    };
  const { verdict, steps } = ofSteps({ ...definition, workflow: undefined }, setup, captures);
  return { verdict: withClientExit(verdict, definition, captures), steps };
}

/** Whatever the verdict, the reader learns what the client tried and was refused. */
export function withRefusals(verdict: Verdict, captures: RawCapture[]): Verdict {
  const refused = [
    ...new Set(captures.flatMap(({ error, operation }) => (error?.code === 'outside-scope' ? operation : []))),
  ];
  if (refused.length === 0 || verdict.reasonCode === 'outside-scope') return verdict;
  const names = listed([...refused.slice(0, 5), ...(refused.length > 5 ? ['more'] : [])]);
  return { ...verdict, reason: `${verdict.reason} The guard refused the client's ${names}.`.trim() };
}
