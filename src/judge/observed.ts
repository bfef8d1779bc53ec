/** Judges a case on traffic that a client chose to send. */

import { groupBy } from '../common/group-by.js';
import { joinList, pluralize } from '../common/text.js';
import type { Case, Disturbance, RawCapture } from '../formats/index.js';
import { at, textAt } from '../json/exact.js';
import { UNSUPPORTED_VERSION } from '../protocol/error-codes.js';
import { getHeader } from '../protocol/headers.js';
import { findLastReply, isRedirect, parseRequest, parseRequests, readRequestMethod } from '../protocol/replies.js';
import { toCall } from '../protocol/requests.js';
import { isStateless, META, openingMethod } from '../protocol/revisions.js';
import { groupIntoCalls } from '../protocol/traffic.js';
import { buildScript, listCaseSteps } from './cases.js';
import { judgeClientSignIn } from './client-sign-in.js';
import type { ClientView } from './client-view.js';
import { hasMembers } from './conditions.js';
import { isCorrected } from './corrections.js';
import { findDisturbance, withoutRepeated } from './disturbances.js';
import { expectsOnly } from './expected.js';
import { advanceScript, type Evidence, judge } from './judge.js';
import { readOpening } from './opening.js';
import type { Script, ScriptStep, Setup } from './script.js';
import { type DueStep, readClientView, withScriptedModel } from './scripted-model.js';
import { awaitingReview, blocked, pickWorstVerdict, unknown, type Verdict, verdictFromComparisons } from './verdict.js';

/** A request with its redirects, pages, rounds and polls. */
type Call = RawCapture[];

const isWork = ([first]: Call): boolean => first?.role === 'case' && first.sent;

interface JudgedObservation {
  verdict: Verdict;
  /** The calls that stand for the case's steps, numbered as if evpack had sent them. */
  steps: RawCapture[];
  /** The first step for which the client has sent nothing, if all before it went well. */
  due?: DueStep;
  view?: ClientView;
}

/** The client may add to the case's input. What only a script can do, such as spoiling a token, fits no call. */
function fitsStep(step: ScriptStep, [first]: Call, request = parseRequest(first?.request.body ?? '')): boolean {
  if ((step.headers ?? step.meta ?? step.token ?? step.identity) !== undefined) return false;
  if (step.body !== undefined) return step.body === first?.request.body;
  const { method, params } = toCall(step);
  const given = { arguments: {}, ...(at(request, 'params') as object) };
  return request?.method === method && hasMembers(given, params);
}

function toObservedStep(call: Call, step: number | undefined): Call {
  return call.map((capture) => ({ ...capture, role: step ? 'case' : 'control', step }));
}

/** The last one before the client got down to work. */
function findOpening(calls: Call[], { protocol }: Setup): Call {
  const isOpening = ([first]: Call): boolean =>
    first !== undefined && readRequestMethod(first) === openingMethod(protocol);
  const work = calls.findIndex(isWork);
  return (work < 0 ? calls : calls.slice(0, work)).findLast(isOpening) ?? [];
}

/** Each call of a client can be at a revision of its own. */
function findClientRevisionMismatch(calls: Call[], { protocol }: Setup): Verdict | undefined {
  const hasWorked = calls.some(isWork);
  const spoken = calls.flatMap((call) => {
    const { request, role, sent } = call[0] as RawCapture;
    const reply = findLastReply(call);
    const { method, params } = parseRequest(request.body) ?? {};
    if (method === 'initialize' && !sent)
      return isStateless(protocol) && !hasWorked ? textAt(params, 'protocolVersion') : undefined;
    if (method === 'initialize') return textAt(reply, 'result', 'protocolVersion');
    // A client may try one revision, be turned down, and go on at another.
    if (role !== 'case' || !sent || at(reply, 'error', 'code') === UNSUPPORTED_VERSION) return undefined;
    return textAt(params, '_meta', `${META}protocolVersion`) ?? getHeader(request.headers, 'mcp-protocol-version');
  });
  const other = spoken.find((revision) => revision !== undefined && revision !== protocol);
  return other === undefined
    ? undefined
    : blocked('revision-mismatch', `The scope chooses revision ${protocol}; the client's traffic is at ${other}.`);
}

function missingTrafficVerdict(wanted: string, captures: RawCapture[]): Verdict {
  const failure = captures
    .flatMap(({ error }) => error ?? [])
    .find(({ code }) => code === 'no-connection' || code === 'certificate' || code === 'stopped');
  if (failure) return blocked(failure.code, failure.message);
  const exchanges = captures.filter(({ role }) => role !== 'client-output' && role !== 'model').length;
  const seen = exchanges
    ? `Among ${pluralize(exchanges, 'exchange')}, the client sent no ${wanted}.`
    : 'The client never connected.';
  return unknown('no-traffic', seen);
}

function judgeWithoutSteps(definition: Case, setup: Setup, calls: Call[], captures: RawCapture[]): Verdict {
  const { text, signIn } = definition.expect ?? {};
  if (!signIn) {
    const { refusal } = readOpening(findOpening(calls, setup), setup);
    if (refusal) return refusal;
    if (!calls.some(isWork)) return missingTrafficVerdict('request', captures);
  }
  const verdict = verdictFromComparisons([]);
  return text === undefined ? verdict : awaitingReview(verdict, text);
}

interface MatchedStep extends DueStep {
  /** Of its call, among all the client's calls. */
  position: number;
  captures: Call;
}

/** Gives each step in turn the next call that fits it. `due` is the step for which there is none. */
function matchSteps(
  script: Script,
  setup: Setup,
  calls: Call[],
  evidence: Omit<Evidence, 'captures'>,
): { matched: MatchedStep[]; due?: DueStep } {
  const matched: MatchedStep[] = [];
  while (true) {
    const progress = advanceScript(script, setup, { ...evidence, captures: matched.flatMap((each) => each.captures) });
    if (!progress.next) return { matched };
    const { next: scriptStep, step } = progress;
    const after = matched.at(-1)?.position ?? -1;
    const position = calls.findIndex((call, index) => index > after && fitsStep(scriptStep, call));
    if (position < 0) return { matched, due: { scriptStep, step } };
    matched.push({ position, scriptStep, step, captures: toObservedStep(calls[position] ?? [], step) });
  }
}

/** For each call that repeats a step, the captures of all steps with that call in the step's place. */
function listRepeats(calls: Call[], matched: MatchedStep[]): RawCapture[][] {
  return calls.flatMap((call, position) => {
    if (matched.some((each) => each.position === position)) return [];
    const fitting = matched.filter(({ scriptStep }) => fitsStep(scriptStep, call));
    const own = fitting.findLast((each) => each.position < position) ?? fitting[0];
    return own ? [matched.flatMap((each) => (each === own ? toObservedStep(call, own.step) : each.captures))] : [];
  });
}

function listBatchVerdicts(calls: Call[], script: Script): Verdict[] {
  return calls.flatMap((call) => {
    const [{ id, request }] = call as [RawCapture];
    const isHidden = parseRequests(request.body)
      .slice(1)
      .some((each) => script.steps.some((step) => fitsStep(step, call, each)));
    return isHidden
      ? unknown('batched', `The client sent the request inside a batch (${id}), of which only the first is judged.`)
      : [];
  });
}

function withJudgedCaptures(verdict: Verdict, captures: RawCapture[]): Verdict {
  if (captures.length === 0) return verdict;
  const ids = captures.map(({ id }) => id);
  const reason = `Judged on ${joinList(ids.slice(-5))}. ${verdict.reason}`.trim();
  return { ...verdict, decisiveEvidence: ids, reason };
}

const describeDueRequest = ({ scriptStep, step }: DueStep): string =>
  `${scriptStep.operation ?? 'request'} that fits ${step ? 'the case' : 'the control'}`;

function judgeCalls(definition: Case, setup: Setup, captures: RawCapture[], view?: ClientView): JudgedObservation {
  const calls = groupIntoCalls(captures, { readsBareEventIds: isCorrected(setup, 'resumed-stream') });
  const mismatch = findClientRevisionMismatch(calls, setup);
  if (mismatch) return { verdict: mismatch, steps: [] };
  const script = buildScript(definition, setup);
  if (!script?.steps.length) return { verdict: judgeWithoutSteps(definition, setup, calls, captures), steps: [] };

  const opening = findOpening(calls, setup);
  const judgeOn = (steps: RawCapture[]): Verdict =>
    withJudgedCaptures(judge(definition, setup, { opening, view, captures: steps }), steps);
  const { matched, due } = matchSteps(script, setup, calls, { opening, view });
  const steps = matched.flatMap((each) => each.captures);
  const first = due ? missingTrafficVerdict(describeDueRequest(due), captures) : judgeOn(steps);
  // A client may repeat a call. Each must meet the expectation, so that a later success hides no failure.
  const repeats = listRepeats(calls, matched).map(judgeOn);
  return { verdict: pickWorstVerdict(first, [...repeats, ...listBatchVerdicts(calls, script)]), steps, due };
}

/** An exit code never passes or fails a case. But a good reply that the client could not use is no success. */
function withClientExit(verdict: Verdict, definition: Case, captures: RawCapture[]): Verdict {
  const { exit, error } = captures.find(({ role }) => role === 'client-output') ?? {};
  const wantsSuccess = listCaseSteps(definition).every(({ expect }) => expectsOnly(expect, 'result'));
  if (!exit || !['PASS', 'UNKNOWN'].includes(verdict.status) || (exit.code === 0 && !exit.forced)) return verdict;
  const ending = exit.forced ? error?.message : `The client exited with ${exit.signal ?? `code ${exit.code}`}.`;
  if (verdict.status === 'UNKNOWN') return { ...verdict, reason: `${verdict.reason} ${ending}`.trim() };
  if (!wantsSuccess) return verdict;
  const { comparisons, clientView } = verdict;
  return { ...unknown('client-failed', `Nothing was wrong on the wire. ${ending}`), comparisons, clientView };
}

/** A client that is challenged or turned away asks again, and only the request that the server took up counts. */
function withoutClientRepeats(definition: Case, setup: Setup, captures: RawCapture[]): RawCapture[] {
  if (!isCorrected(setup, 'not-taken-up')) return captures;
  const steps = [{}, ...listCaseSteps(definition)];
  const disturbed = new Set(captures.filter((capture) => steps.every((step) => findDisturbance(capture, step))));
  // A redirect that led to a disturbance goes with it, or it would pass for a call that ended there.
  const nextByBody = new Map<string, RawCapture>();
  for (const capture of disturbed.size ? captures.toReversed() : []) {
    const next = nextByBody.get(capture.request.body);
    if (next && disturbed.has(next) && isRedirect(capture.response?.status)) disturbed.add(capture);
    nextByBody.set(capture.request.body, capture);
  }
  return withoutRepeated(captures, (capture) => disturbed.has(capture));
}

const REPEAT_CAUSES: Record<Disturbance, string> = {
  'rate-limited': 'a rate limit',
  'gateway-error': "a gateway's error",
  'no-connection': 'a failed connection',
  dropped: 'a dropped connection',
  'session-ended': 'a lost session',
  'sign-in-required': 'a sign-in challenge',
  'capability-not-declared': 'a refusal for a missing capability',
};

function noteRepeats(verdict: Verdict, repeated: RawCapture[]): Verdict {
  const byCause = groupBy(repeated, (capture) => findDisturbance(capture));
  const causes = [...byCause].flatMap(([cause, [{ id, response }]]) =>
    cause ? `${REPEAT_CAUSES[cause]} (${response?.status ? `HTTP ${response.status} in ` : ''}${id})` : [],
  );
  if (causes.length === 0) return verdict;
  return { ...verdict, reason: `${verdict.reason} The client asked again after ${joinList(causes)}.`.trim() };
}

/** The calls are judged only once the client has signed in, and nothing is judged at another revision. */
function withSignIn(onCalls: Verdict, captures: RawCapture[]): Verdict {
  if (onCalls.reasonCode === 'revision-mismatch') return onCalls;
  const signIn = judgeClientSignIn(captures);
  if (signIn.status !== 'PASS') return signIn;
  return {
    ...onCalls,
    reason: `${signIn.reason} ${onCalls.reason}`.trim(),
    comparisons: [...signIn.comparisons, ...onCalls.comparisons],
    decisiveEvidence: [...new Set([signIn, onCalls].flatMap(({ decisiveEvidence = [] }) => decisiveEvidence))],
  };
}

export function judgeObserved(definition: Case, setup: Setup, captures: RawCapture[]): JudgedObservation {
  if (definition.check !== undefined)
    return {
      verdict: unknown('no-traffic', 'A built-in check sends its own requests, on a path without a client.'),
      steps: [],
    };
  const counted = new Set(withoutClientRepeats(definition, setup, captures));
  const view = readClientView(setup, [...counted]);
  const { verdict: onWire, steps, due } = judgeCalls({ ...definition, workflow: undefined }, setup, [...counted], view);
  const verdict = view ? withScriptedModel(onWire, view, due, setup, [...counted]) : onWire;
  const repeated = captures.filter((capture) => !counted.has(capture));
  const whole = definition.expect?.signIn ? withSignIn(verdict, captures) : verdict;
  return { verdict: withClientExit(noteRepeats(whole, repeated), definition, captures), steps, due, view };
}

/** Whatever the verdict, the reader learns what the client tried and was refused. */
export function withRefusals(verdict: Verdict, captures: RawCapture[]): Verdict {
  const refused = [
    ...new Set(captures.flatMap(({ error, operation }) => (error?.code === 'outside-scope' ? operation : []))),
  ];
  if (refused.length === 0 || verdict.reasonCode === 'outside-scope') return verdict;
  const names = joinList([...refused.slice(0, 5), ...(refused.length > 5 ? ['more'] : [])]);
  return { ...verdict, reason: `${verdict.reason} The guard refused the client's ${names}.`.trim() };
}
