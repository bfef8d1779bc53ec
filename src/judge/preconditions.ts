/** The reasons for which an expectation cannot be put to the server, or its answer says nothing of the expectation. */
import { pluralize } from '../common/text.js';
import type { RawCapture } from '../formats/index.js';
import { isEqualJson } from '../json/compare.js';
import { asText, at, stringifyJson, textAt } from '../json/exact.js';
import { METHOD_NOT_FOUND, UNSUPPORTED_VERSION, URL_ELICITATION_REQUIRED } from '../protocol/error-codes.js';
import { getHeader } from '../protocol/headers.js';
import { findRequiredCapability, INPUT_METHODS, parseOperation } from '../protocol/operations.js';
import { isAccessDenied, isRedirect, parseRequest } from '../protocol/replies.js';
import { openingMethod } from '../protocol/revisions.js';
import { type Answer, redirectVerdict } from './answer.js';
import { isCorrected } from './corrections.js';
import { readUptake } from './disturbances.js';
import { expectedOutcomes, expectedStatuses, expectsOnly } from './expected.js';
import {
  declaresCapability,
  findRevisionMismatch,
  noEndpointVerdict,
  type Opening,
  refusedOpeningVerdict,
} from './opening.js';
import { isPlainStep } from './plain-steps.js';
import type { Script, ScriptStep, Setup } from './script.js';
import { blocked, notApplicable, unknown, type Verdict } from './verdict.js';

const stepMethod = ({ operation = '' }: ScriptStep): string => parseOperation(operation).method;

export function isOpeningStep(step: ScriptStep, { protocol }: Setup): boolean {
  return step.body === undefined && stepMethod(step) === openingMethod(protocol);
}

export function expectsHttpErrors(steps: ScriptStep[]): boolean {
  return steps.length > 0 && steps.every(({ expect }) => expectedOutcomes(expect).includes('http-error'));
}

/** A server that turns an opening away can still be asked the case's own request, to see it turned away too. */
function testsRefusal({ steps }: Script, { status = 0, captures }: Opening): boolean {
  const isAnonymous = captures.every(({ identity }) => identity === undefined);
  const isAboutSignIn = ({ expect, token, action }: ScriptStep): boolean => {
    const statuses = expectedStatuses(expect);
    if (token !== undefined || action === 'metadata' || statuses.includes(status)) return true;
    if (!isAnonymous) return false;
    if (statuses.length) return statuses.some(isAccessDenied);
    return expectsOnly(expect, 'http-error');
  };
  return isAccessDenied(status) && steps.length > 0 && steps.every(isAboutSignIn);
}

/** The verdict that the opening alone gives, before any step is sent. */
export function judgeOpening(script: Script, opening: Opening, setup: Setup): Verdict | undefined {
  const settled = script.examineOpening?.(opening);
  if (settled) return settled;
  if (opening.refusal) return testsRefusal(script, opening) ? undefined : opening.refusal;
  if (opening.result === undefined) return undefined;
  const missing = script.steps
    .filter(({ undeclared, expect }) => !undeclared && ![expect?.errorCode].flat().includes(METHOD_NOT_FOUND))
    .map((step) => findRequiredCapability(stepMethod(step)))
    .find((capability) => capability && !declaresCapability(opening.result, capability, setup));
  return missing ? notApplicable('capability-not-offered', `The server does not offer ${missing}.`) : undefined;
}

function findFailedOpeningStep(step: ScriptStep, answer: Answer, setup: Setup): Verdict | undefined {
  const isUnposted = answer.captures.every(({ transport, request }) => transport === 'sse' && request.method === 'GET');
  if (isUnposted && isOpeningStep(step, setup) && answer.status === 200 && isCorrected(setup, 'not-taken-up'))
    return noEndpointVerdict();
  const choosesVersion = /protocol-?version/i.test(stringifyJson([step.input, step.meta, step.headers, step.body]));
  if (choosesVersion || !(isOpeningStep(step, setup) || at(answer.reply, 'error', 'code') === UNSUPPORTED_VERSION))
    return undefined;
  const wantsResult = !step.anyAnswer && expectedOutcomes(step.expect).includes('result');
  const isRefused = wantsResult && !answer.outcomes.includes('result') && !isRedirect(answer.status);
  return (
    findRevisionMismatch(answer, setup.protocol) ??
    (isRefused ? refusedOpeningVerdict(answer, setup.protocol) : undefined)
  );
}

/** The first edition knew of one disturbance, and only in this form. */
function findEndedSession(step: ScriptStep, { status, captures, reply }: Answer): Verdict | undefined {
  const isInSession = getHeader(captures.at(-1)?.request.headers, 'mcp-session-id') !== undefined;
  const isAsked = step.anyAnswer || step.headers || expectedStatuses(step.expect).includes(404);
  if (status !== 404 || !isInSession || isAsked || (reply?.id ?? null) !== null) return undefined;
  return unknown('session-ended', 'The server had ended the session (HTTP 404), so the request was not taken up.');
}

function findUnansweredInput(step: ScriptStep, { outcomes, reply, captures }: Answer): Verdict | undefined {
  if (!outcomes.includes('input-required') || expectedOutcomes(step.expect).includes('input-required'))
    return undefined;
  for (const [key, request] of Object.entries(at(reply, 'result', 'inputRequests') ?? {})) {
    const method = textAt(request, 'method');
    if (!at(step.answers, key) && !at(step.answers, method ?? ''))
      return blocked('no-answer', `The server asked for "${key}" (${method}), and the case gives no answer.`);
  }
  return unknown('round-limit', `The server still asks for input after ${pluralize(captures.length - 1, 'round')}.`);
}

/** Before 2026-07-28 the server asks with a request of its own. If we turn that down, the error that follows is ours. */
function findDeclinedInput(step: ScriptStep, answer: Answer, replies: RawCapture[]): Verdict | undefined {
  if (answer.outcomes.includes('result')) return undefined;
  const code = at(answer.reply, 'error', 'code');
  if (code === URL_ELICITATION_REQUIRED && ![step.expect?.errorCode].flat().includes(code))
    return blocked(
      'no-answer',
      'The server wants a person to visit a URL first (code -32042), which evpack does not do.',
    );
  const lost = readUptake(replies, {}).captures.find(({ error, response }) => error || (response?.status ?? 0) >= 300);
  if (lost) return unknown('dropped', `Our ${lost.operation} did not reach the server (${lost.id}).`);
  const declinedIds = replies
    .map(({ request }) => parseRequest(request.body))
    .filter((reply) => reply?.error !== undefined)
    .map((reply) => reply?.id);
  const asked = answer.messages.find(
    ({ id, method }) => INPUT_METHODS.has(asText(method)) && declinedIds.some((each) => isEqualJson(each, id)),
  );
  return asked && blocked('no-answer', `The server asked for ${asked.method}, and the case gives no answer.`);
}

/** `replies` are our answers to the server's own requests during the step. */
export function findInconclusiveAnswer(
  step: ScriptStep,
  answer: Answer,
  replies: RawCapture[],
  setup: Setup,
  opening: Opening,
): Verdict | undefined {
  // A redirect is how an authorization server answers.
  if (step.signIn) return undefined;
  const { status, outcomes } = answer;
  const failedOpening = findFailedOpeningStep(step, answer, setup);
  if (failedOpening) return failedOpening;
  if (isRedirect(status) && !expectedStatuses(step.expect).includes(status ?? 0)) return redirectVerdict(answer);
  const disturbed = isCorrected(setup, 'not-taken-up')
    ? findDeclinedInput(step, answer, replies)
    : findEndedSession(step, answer);
  if (disturbed) return disturbed;
  // Without an opening, another refusal may only mean that there is no session.
  const needsSession = !isPlainStep(step) && (step.action !== 'metadata' || !isCorrected(setup, 'protected-operation'));
  if (opening.refusal && needsSession && status !== opening.status && outcomes.includes('http-error'))
    return opening.refusal;
  return step.params ? undefined : findUnansweredInput(step, answer);
}
