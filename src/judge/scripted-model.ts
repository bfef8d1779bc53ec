/** What an attempt with the scripted model adds to the verdict on a client's traffic. */
import { truncate } from '../common/text.js';
import type { RawCapture } from '../formats/index.js';
import { textAt } from '../json/exact.js';
import { findClientVersion, findPreset, hasScriptedModel } from '../presets/index.js';
import { parseOperation } from '../protocol/operations.js';
import { findLastReply } from '../protocol/replies.js';
import { readAnswer } from './answer.js';
import { ClientView, type Pairing } from './client-view.js';
import { expectedOutcomes } from './expected.js';
import { isModelCapture, type ModelTurn } from './model-turns.js';
import type { ScriptStep, Setup } from './script.js';
import { blocked, createComparison, failed, isVerdict, unknown, type Verdict } from './verdict.js';

/** The step for which the client has sent nothing yet. A control has no number. */
export interface DueStep {
  scriptStep: ScriptStep;
  step?: number;
}

/** Under `observe` a person runs the path's client, with a model of their own. */
export function hadScriptedModel(setup: Setup, captures: RawCapture[]): boolean {
  return hasScriptedModel(setup) && captures.some((each) => each.role === 'client-output' || isModelCapture(each));
}

export function readClientView(setup: Setup, captures: RawCapture[]): ClientView | undefined {
  const agent = findPreset(setup)?.agent;
  return agent && hadScriptedModel(setup, captures) ? new ClientView(captures, agent) : undefined;
}

export function findCalledTool({ scriptStep }: DueStep): string | undefined {
  const { method, subject } = parseOperation(scriptStep.operation ?? '');
  return method === 'tools/call' ? subject : undefined;
}

const unreadable = (reason: string): Verdict => unknown('client-view-unreadable', reason);

/** Why the view cannot be trusted. A tool must not be called missing because we misread the client. */
function findViewFault(view: ClientView, setup: Setup, captures: RawCapture[]): Verdict | undefined {
  const error = captures.find((each) => isModelCapture(each) && each.error)?.error;
  if (error) return error.code === 'undecodable' ? unreadable(error.message) : unknown(error.code, error.message);
  const isTried = findPreset(setup)?.versions.includes(findClientVersion(setup) ?? '');
  const refusal = captures.find((each) => each.role === 'case' && each.error?.code === 'outside-scope')?.error;
  for (const turn of view.turns) {
    // A client may give a server up because the guard refused one of its listings.
    if (refusal && turn.tools.length === 0) return blocked('outside-scope', refusal.message);
    const { tools, strays } = view.pair(turn);
    if (strays[0])
      return unreadable(`The model was offered ${strays[0].name} (${turn.id}), which fits no listed tool.`);
    if (tools.length > 0 && turn.tools.length === 0 && !isTried)
      return unreadable(`No tool was found in the model's request (${turn.id}), and this version was never tried.`);
  }
  return undefined;
}

/** A listing that failed, or never ended, says nothing of what the client would offer. */
function findListingFault({ listing }: Pairing, setup: Setup): Verdict | undefined {
  if (listing.length === 0) return unknown('no-traffic', 'The client did not list the tools, so it offered none.');
  const answer = readAnswer(listing, { operation: 'tools/list', paginate: false }, setup);
  if (isVerdict(answer) && answer.status !== 'FAIL') return answer;
  if (!isVerdict(answer) && answer.outcomes.includes('result')) return undefined;
  const cause = isVerdict(answer) ? answer.reason : `It got ${answer.ending}.`;
  return unknown('prerequisite-failed', `The client could not list the tools, so it offered none. ${cause}`);
}

function explainUnoffered(view: ClientView, turn: ModelTurn, due: DueStep, tool: string): Verdict {
  const { tools, listing } = view.pair(turn);
  const listed = tools.find(({ name }) => name === tool);
  if (listed?.isAmbiguous)
    return unreadable(
      `The client offers ${tool} and another tool in forms that cannot be told apart, so neither was called.`,
    );
  const isPartial = textAt(findLastReply(listing), 'result', 'nextCursor') !== undefined;
  const unlisted = isPartial ? 'is on no page of the listing that the client read' : "is not in the server's listing";
  const reason = `${tool} ${listed ? 'was listed, and the client did not offer it to its model' : unlisted}, so it cannot be called.`;
  // A case that expects a refusal is about the server's answer, and there was none.
  if (!expectedOutcomes(due.scriptStep.expect).includes('result') || due.step === undefined)
    return unknown('no-traffic', reason);
  return {
    ...failed('tool-not-offered', reason),
    comparisons: [createComparison(`The tool ${tool}`, 'offered to the model', 'not offered', false)],
    subjects: [tool],
    decisiveEvidence: [...listing.map(({ id }) => id), turn.id],
  };
}

/** Why the client never sent the call that is due. */
function explainUnsent(view: ClientView, due: DueStep, setup: Setup): Verdict | undefined {
  const tool = findCalledTool(due);
  const last = view.turns.at(-1);
  if (tool === undefined || !last) return undefined;
  const asking = view.turns.find(({ asked }) => asked !== undefined && asked.step === due.step);
  if (asking) {
    const told = view.findOutput(asking)?.text;
    const detail = told === undefined ? '' : ` It told the model: ${truncate(told, 300)}`;
    return unknown(
      'call-not-sent',
      `The model asked for ${tool}, and the client did not send the call as asked.${detail}`,
    );
  }
  const isOffered = view.pair(last).tools.some((each) => each.name === tool && each.offered && !each.isAmbiguous);
  if (isOffered || last.asked) return undefined;
  return findListingFault(view.pair(last), setup) ?? explainUnoffered(view, last, due, tool);
}

/** A client that gives up before it asks its model says why only in its log. */
function withLoggedError(verdict: Verdict, captures: RawCapture[]): Verdict {
  const { stderr = '' } = captures.find(({ role }) => role === 'client-output') ?? {};
  const line = stderr.split('\n').findLast((each) => /\berror\b/i.test(each));
  return line ? { ...verdict, reason: `${verdict.reason} The client logged: ${truncate(line.trim(), 300)}` } : verdict;
}

export function withScriptedModel(
  onWire: Verdict,
  view: ClientView,
  due: DueStep | undefined,
  setup: Setup,
  captures: RawCapture[],
): Verdict {
  const fault = findViewFault(view, setup, captures);
  let verdict = onWire;
  if (fault && onWire.status !== 'BLOCKED') verdict = fault;
  else if (due && onWire.reasonCode === 'no-traffic') verdict = explainUnsent(view, due, setup) ?? onWire;
  else if (onWire.status === 'PASS' && (view.turns.length === 0 || view.turns.at(-1)?.asked))
    verdict = unknown(
      'client-failed',
      'Nothing was wrong on the wire, and the client handed nothing of it to its model.',
    );
  if (view.turns.length === 0 && !fault && verdict.status === 'UNKNOWN') return withLoggedError(verdict, captures);
  return { ...verdict, clientView: fault ? undefined : view.listTools() };
}
