/** The checks of the token endpoint, and of what the target does with a token that is not for it. */
import type { Comparison, RawCapture } from '../../formats/index.js';
import { isNumber, textAt, toDouble } from '../../json/exact.js';
import { getHeader } from '../../protocol/headers.js';
import { describeOAuthReply, readAccessToken, readOAuthError, readOAuthReply } from '../../protocol/oauth-replies.js';
import { isAccessDenied } from '../../protocol/replies.js';
import { openingMethod } from '../../protocol/revisions.js';
import { type Answer, isHttpRefusal } from '../answer.js';
import type { Answers, Script, ScriptStep } from '../script.js';
import { compareAspect, compareReply } from '../sentences/aspects.js';
import { blocked, notApplicable, unknown, type Verdict } from '../verdict.js';
import { type CheckContext, readNamedRequest } from './check.js';

/** Only for a step that has been answered. */
export const getExchange = (answer: Answer | undefined): RawCapture => answer?.captures.at(-1) as RawCapture;

export const signInStep = (operation: string, signIn: ScriptStep['signIn'], when?: ScriptStep['when']): ScriptStep => ({
  operation,
  signIn,
  when,
  anyAnswer: true,
});

const hasToken = (answer: Answer | undefined): boolean =>
  answer !== undefined && readAccessToken(getExchange(answer)) !== undefined;

const readForm = (answer: Answer | undefined): URLSearchParams => new URLSearchParams(getExchange(answer).request.body);

function isPublicClient(answer: Answer | undefined): boolean {
  const form = readForm(answer);
  const hasHeader = getHeader(getExchange(answer).request.headers, 'authorization') !== undefined;
  return !hasHeader && !form.has('client_secret') && !form.has('client_assertion');
}

/** Redaction gives equal values equal placeholders, so this reads the same in the record. */
function hasRotated(answer: Answer | undefined): boolean {
  const next = textAt(readOAuthReply(getExchange(answer)), 'refresh_token');
  return Boolean(next) && next !== readForm(answer).get('refresh_token');
}

function findFailedRefresh(live: Answers): Verdict | undefined {
  const refused = live.find((answer) => answer && !hasToken(answer));
  if (!refused) return undefined;
  const observed = describeOAuthReply(getExchange(refused));
  return unknown('prerequisite-failed', `The check needs a refresh, which did not succeed (${observed}).`);
}

export function refreshRotation(): Script {
  return {
    steps: [signInStep('refresh the token', { test: 'refresh-rotation', send: 'refresh', token: 'live' })],
    examineEarly: findFailedRefresh,
    examine: ([answer]) => {
      const isNew = hasRotated(answer);
      if (!isNew && !isPublicClient(answer)) {
        const reason = 'The refresh token stays the same, as it may for a client that authenticates itself.';
        return notApplicable('capability-not-offered', reason);
      }
      return [compareAspect('Refresh token', 'a new one', isNew ? 'a new one' : 'no new one', isNew)];
    },
  };
}

/** With these errors the server did not look at the token, as after a restart that has lost the client. */
const NOT_ABOUT_THE_GRANT = ['invalid_client', 'temporarily_unavailable', 'slow_down'];

/** The token is replaced twice, since many servers honour the last one until its successor has been used. */
export function deadRefreshToken({ settings }: CheckContext): Script {
  const request = { test: 'dead-refresh-token', send: 'refresh' } as const;
  const waitMs = isNumber(settings.graceSeconds) ? toDouble(settings.graceSeconds) * 1000 : 0;
  const isReplacedTwice = ([, second]: Answers): boolean => second !== undefined && hasRotated(second);
  return {
    steps: [
      signInStep('refresh the token', { ...request, token: 'live' }),
      signInStep('refresh it again', { ...request, token: 'live' }, ([first]) => hasRotated(first)),
      signInStep(
        'send the first refresh token again, after which a person may have to sign in once more',
        { ...request, token: 'replaced', waitMs },
        isReplacedTwice,
      ),
      signInStep(
        'send a made-up refresh token',
        { ...request, token: 'made-up' },
        (answers) => !isReplacedTwice(answers),
      ),
    ],
    examineEarly: (answers) => findFailedRefresh(answers.slice(0, 2)),
    examine: ([first, , replaced, madeUp]) => {
      if (hasToken(replaced) && !isPublicClient(first)) {
        const reason = 'A replaced refresh token still works, as it may for a client that authenticates itself.';
        return unknown('expectation-unsettled', reason);
      }
      const exchange = getExchange(replaced ?? madeUp);
      const subject = replaced ? 'A refresh token that was replaced twice' : 'A made-up refresh token';
      const isMet = readOAuthError(exchange) === 'invalid_grant' && !hasToken(replaced ?? madeUp);
      const isAboutToken = !NOT_ABOUT_THE_GRANT.includes(readOAuthError(exchange) ?? '');
      return [
        compareReply(subject, 'refused with invalid_grant', describeOAuthReply(exchange), isAboutToken ? isMet : null),
      ];
    },
  };
}

export function wrongVerifier(): Script {
  const operation = 'have a person sign in once more, and redeem that code with a wrong verifier';
  return {
    steps: [signInStep(operation, { test: 'wrong-verifier', send: 'wrong-verifier' })],
    examine: ([answer]) => {
      const exchange = getExchange(answer);
      // Any other refusal, such as one of the client, was not about the verifier.
      const isRefused = ['invalid_grant', 'invalid_request'].includes(readOAuthError(exchange) ?? '');
      const met = hasToken(answer) ? false : isRefused || null;
      return [compareReply('A wrong verifier', 'refused as an invalid grant', describeOAuthReply(exchange), met)];
    },
  };
}

function chooseProtectedRequest(context: CheckContext): ScriptStep {
  const { scopeFacts } = context;
  const named = readNamedRequest(context);
  if (named) return named;
  if (scopeFacts.toolCall) return scopeFacts.toolCall;
  const mayList = scopeFacts.optionalMethods.includes('tools/list');
  return mayList ? { operation: 'tools/list', paginate: false } : { operation: openingMethod(context.protocol) };
}

function compareOtherAudience([issued, , answer]: Answers, isBound: boolean): Comparison[] | Verdict {
  const isForOther = getExchange(issued).isForRequestedResource ?? isBound;
  if (!isAccessDenied(answer?.status) && !isForOther) {
    const reason = `The target did not refuse the token (it gave ${answer?.ending}), but nothing shows that it is for the other resource alone: an authorization server may ignore "resource". If the customer states that this one heeds it, set input.bound to true.`;
    return unknown('expectation-unsettled', reason);
  }
  const observed = answer?.ending ?? '';
  return [
    compareAspect('With that token', 'HTTP 401 or 403', observed, isAccessDenied(answer?.status), { kind: 'status' }),
  ];
}

export function otherAudience(context: CheckContext): Script {
  const resource = textAt(context.settings, 'resource') ?? '';
  const request = { ...chooseProtectedRequest(context), anyAnswer: true, undeclared: true };
  return {
    steps: [
      signInStep(`sign in once more, for a token for ${resource}`, {
        test: 'other-audience',
        send: 'token-for',
        resource,
      }),
      { ...request, token: 'none' },
      { ...request, token: 'invalid', presentsOtherAudience: true },
    ],
    control: request,
    examineEarly: ([issued, anonymous]) => {
      if (!hasToken(issued)) {
        const observed = describeOAuthReply(getExchange(issued));
        return blocked('sign-in-failed', `The authorization server gave no token for ${resource} (${observed}).`);
      }
      if (!anonymous || isHttpRefusal(anonymous)) return undefined;
      const reason = `The server serves ${request.operation} without a token, as it may. Name a protected one in input.operation.`;
      return unknown('no-protected-operation', reason);
    },
    examine: (answers) => compareOtherAudience(answers, context.settings.bound === true),
  };
}
