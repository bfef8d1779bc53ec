/** (case, captures) -> verdict. Pure, so that anyone who holds the captures can judge again. */

import type { Comparison, RawCapture, ReasonCode, Role } from '../formats/index.js';
import { at, stringifyJson } from '../json/exact.js';
import { selectNodes } from '../json/query.js';
import { isStateless } from '../protocol/revisions.js';
import { findVerdictWithoutScript } from '../requirements/script.js';
import { type Answer, isHttpRefusal, readAnswer, readContent, toMissingAnswer } from './answer.js';
import { buildScript } from './cases.js';
import { withRequirement } from './checks/index.js';
import type { ClientView } from './client-view.js';
import { isCorrected } from './corrections.js';
import { confirmsSessionLoss, disturbanceVerdict, readUptake } from './disturbances.js';
import { compareAnswer, type ViewReader } from './expectations.js';
import { expectedOutcomes } from './expected.js';
import { compareValues } from './matches.js';
import { type Opening, readOpening } from './opening.js';
import { findInconclusiveAnswer, isOpeningStep, judgeOpening } from './preconditions.js';
import { type SavedValues, withSavedValues } from './saved-values.js';
import type { Answers, JudgedCase, Script, ScriptStep, Setup } from './script.js';
import { compareAspect } from './sentences/aspects.js';
import { withPrefix } from './sentences/sentence.js';
import {
  awaitingReview,
  blocked,
  createComparison,
  isVerdict,
  notApplicable,
  unknown,
  type Verdict,
  verdictFromComparisons,
} from './verdict.js';

export interface Evidence {
  /** The opening of the connection that the attempt used. */
  opening: RawCapture[];
  /** The attempt's own exchanges; for a passive check, the traffic that it covers. */
  captures: RawCapture[];
  /** What the client handed to the scripted model, if there was one. */
  view?: ClientView;
}

/** How far a script has got: a verdict, or the step that is due. A control has no number. */
type ScriptProgress = { verdict: Verdict; next?: undefined } | { next: ScriptStep; step?: number; verdict?: undefined };

/** These concern the run or the session, so the steps that follow would fare no better. */
const ENDS_ANY_SCRIPT: ReasonCode[] = ['stopped', 'interrupted', 'session-ended', 'rate-limited'];

const NOT_SENT = 'Not every request of the case was sent.';

/** A step without an answer: the verdict also depends on how far the case had got. */
function explainUnanswered(verdict: Verdict, step: ScriptStep, setup: Setup, { captures }: Evidence): Verdict {
  if (verdict.reasonCode === 'exited' && isOpeningStep(step, setup))
    return blocked('opening-failed', `The opening failed. ${verdict.reason}`);
  const hasBegun = captures.some(({ role, sent }) => role === 'case' && sent);
  if (verdict.reasonCode === 'stopped' && hasBegun)
    return unknown('interrupted', `The case had begun. ${verdict.reason}`);
  return verdict;
}

/** A check fails only for its own requirement, and not for a request that it merely needs. */
function findFailedPrerequisite(step: ScriptStep, answer: Answer | Verdict, setup: Setup): Verdict | undefined {
  if (!step.isPrerequisite || !isCorrected(setup, 'own-requirement')) return undefined;
  const isUsable = ({ outcomes }: Answer): boolean =>
    expectedOutcomes(step.expect).some((each) => outcomes.includes(each));
  const hasFailed = isVerdict(answer) ? answer.status === 'FAIL' : !isUsable(answer);
  if (!hasFailed) return undefined;
  const cause = isVerdict(answer) ? answer.reason : `It got ${answer.ending}.`;
  return unknown('prerequisite-failed', `The check needs ${step.operation}, which did not succeed. ${cause}`);
}

function compareStep(
  step: ScriptStep,
  answer: Answer,
  setup: Setup,
  saved: SavedValues,
  readView: ViewReader,
): Comparison[] {
  const comparisons = step.anyAnswer ? [] : compareAnswer(step, answer, readView);
  const resultType = isStateless(setup.protocol) ? at(answer.reply, 'result', 'resultType') : undefined;
  const isOwnConcern = !step.isBuiltIn || !isCorrected(setup, 'own-requirement');
  if (isOwnConcern && resultType !== undefined && resultType !== 'complete' && resultType !== 'input_required') {
    const path = '$.result.resultType';
    const expected = 'a type that was negotiated';
    const observed = stringifyJson(resultType);
    const sentence = {
      should: "The result's type should have been one that was negotiated",
      instead: `it was ${observed}`,
    };
    comparisons.push(createComparison(path, expected, observed, false, { kind: 'match', path, found: 1, sentence }));
  }
  for (const [name, path] of Object.entries(step.save ?? {})) {
    const find = (): ReturnType<typeof selectNodes> => {
      const nodes = selectNodes(path, readContent(answer) ?? null);
      if (nodes[0]) saved.set(name, nodes[0].value);
      return nodes;
    };
    comparisons.push(compareValues(`${path} (saved as ${name})`, { kind: 'match', path }, { count: 1 }, find));
  }
  return comparisons;
}

function withControl(verdict: Verdict, control: ScriptStep, captures: RawCapture[], setup: Setup): Verdict {
  const answer = readAnswer(captures, control, setup);
  // The runner answers a lost session with a new one, so that cause has to stay visible.
  if (isVerdict(answer) && answer.reasonCode === 'session-ended') return answer;
  const succeeded =
    !isVerdict(answer) && (control.anyAnswer ? !isHttpRefusal(answer) : answer.outcomes.includes('result'));
  const observed = isVerdict(answer) ? answer.reason : answer.ending;
  const comparisons = [...verdict.comparisons, compareAspect('Control request', 'result', observed, succeeded || null)];
  if (succeeded) return { ...verdict, comparisons };
  const reason = `The request was refused, but the control request did not succeed, so the refusal proves nothing. Control: ${observed}`;
  return { ...unknown('control-failed', reason), comparisons };
}

/** What the server sends on a standing stream cannot be missed, or found absent, if that stream was not there. */
function findLostStream(step: ScriptStep, { captures }: Evidence): Verdict | undefined {
  if (!step.expect?.match?.some((match) => match.in === 'messages')) return undefined;
  const listening = captures.filter(({ role, origin }) => role === 'listening' && !origin);
  const error = listening.at(-1)?.error;
  return (
    readUptake(listening, {}).verdict ?? (error && unknown(error.code, `The standing stream failed. ${error.message}`))
  );
}

function judgeAnswer(
  script: Script,
  step: ScriptStep,
  number: number,
  setup: Setup,
  evidence: Evidence,
  opening: Opening,
): Answer | Verdict {
  const ofStep = (role: Role): RawCapture[] =>
    evidence.captures.filter((capture) => capture.role === role && capture.step === number);
  const answer = readAnswer(ofStep('case'), step, setup, ofStep('listening'));
  if (isVerdict(answer))
    return findFailedPrerequisite(step, answer, setup) ?? explainUnanswered(answer, step, setup, evidence);
  return (
    script.examineOpeningStep?.(answer) ??
    findInconclusiveAnswer(step, answer, ofStep('answer'), setup, opening) ??
    findFailedPrerequisite(step, answer, setup) ??
    findLostStream(step, evidence) ??
    answer
  );
}

/** Goes through the script as far as the captures reach. The runner sends whatever is due, and asks again. */
export function advanceScript(script: Script, setup: Setup, evidence: Evidence): ScriptProgress {
  const opening = readOpening(evidence.opening, setup);
  const settled = judgeOpening(script, opening, setup) ?? script.passive?.examine(evidence.captures);
  if (settled) return { verdict: settled };

  const saved: SavedValues = new Map();
  const answers: Answers = [];
  const comparisons: Comparison[] = [];
  for (const [index, written] of script.steps.entries()) {
    if (written.when?.(answers, opening) === false) continue;
    const step = { ...withSavedValues(written, saved), ...written.resolve?.(answers, opening) };
    const number = index + 1;
    const captures = evidence.captures.filter((capture) => capture.role === 'case' && capture.step === number);
    if (captures.length === 0) return { next: step, step: number };

    const prefix = script.steps.length > 1 ? `Step ${number}: ` : '';
    const endWith = (verdict: Verdict): ScriptProgress => ({
      verdict: { ...verdict, reason: prefix + verdict.reason, comparisons: [...comparisons, ...verdict.comparisons] },
    });
    const judged = judgeAnswer(script, step, number, setup, evidence, opening);
    if (isVerdict(judged) && (!step.mayGoUnanswered || ENDS_ANY_SCRIPT.includes(judged.reasonCode)))
      return endWith(judged);
    const answer = isVerdict(judged) ? toMissingAnswer(judged, captures) : judged;
    answers[index] = answer;
    const early = script.examineEarly?.(answers);
    if (early) return endWith(early);
    for (const each of compareStep(step, answer, setup, saved, () => evidence.view?.readForStep(number)))
      comparisons.push(withPrefix(each, prefix));
    if (comparisons.some(({ met }) => !met)) return { verdict: verdictFromComparisons(comparisons) };
  }

  const examined = script.examine?.(answers, opening) ?? [];
  const verdict = Array.isArray(examined) ? verdictFromComparisons([...comparisons, ...examined]) : examined;
  const written = script.chooseControl?.(answers) ?? script.control;
  if (verdict.status !== 'PASS' || !written) return { verdict };
  const control = withSavedValues(written, saved);
  const captures = evidence.captures.filter(({ role }) => role === 'control');
  return captures.length ? { verdict: withControl(verdict, control, captures, setup) } : { next: control };
}

/** After a refusal that may have been about the session, the runner probes the session. */
function judgeProbes({ captures }: Evidence): Verdict | undefined {
  const probes = captures.filter(({ role }) => role === 'probe');
  const refused = captures.findLast(({ role }) => role === 'case' || role === 'control');
  if (!refused || probes.length === 0) return undefined;
  if (probes.some((probe) => confirmsSessionLoss(probe, refused))) return disturbanceVerdict('session-ended', refused);
  return readUptake(probes, {}).verdict;
}

/** A script without steps rests on the opening, which a failed sign-in never lets happen. */
function judgeIfNothingAsked(script: Script, setup: Setup, { opening, captures }: Evidence): Verdict | undefined {
  const hasAsked = opening.length > 0 || captures.some(({ role }) => role === 'case');
  if (hasAsked || script.passive || !isCorrected(setup, 'not-taken-up')) return undefined;
  return unknown('not-run', NOT_SENT);
}

export function judge(definition: JudgedCase, setup: Setup, evidence: Evidence): Verdict {
  const { requirement } = definition;
  const script = buildScript(definition, setup);
  if (!script) {
    const reason = `The check does not apply to revision ${setup.protocol} over ${setup.transport}.`;
    const stated = requirement && findVerdictWithoutScript(requirement, definition.input ?? {}, setup);
    return stated ?? notApplicable('outside-revision', reason);
  }
  const verdict =
    (script.passive ? undefined : judgeProbes(evidence)) ??
    judgeIfNothingAsked(script, setup, evidence) ??
    advanceScript(script, setup, evidence).verdict ??
    unknown('not-run', NOT_SENT);
  // A set cannot ask for the traffic that each of its passive requirements is about, so its absence leaves nothing open.
  if (requirement && verdict.reasonCode === 'no-traffic')
    return notApplicable('not-observed', 'This run had no exchange to which it applies.');
  if (requirement) return verdict;
  if (definition.check !== undefined) return withRequirement(verdict, definition.check, setup);
  const questions = script.steps.flatMap(({ expect }) => expect?.text ?? []);
  return verdict.status === 'PASS' && questions.length ? awaitingReview(verdict, questions.join('; ')) : verdict;
}
