/** The checks of redirect URIs. evpack asks the authorization endpoint itself, and follows none of its redirects. */
import type { Comparison } from '../../formats/index.js';
import { textAt } from '../../json/exact.js';
import { getHeader } from '../../protocol/headers.js';
import { describeOAuthReply, isSuccess, readOAuthError, readOAuthReply } from '../../protocol/oauth-replies.js';
import { isRedirect } from '../../protocol/replies.js';
import { withoutQuery } from '../../protocol/urls.js';
import type { Answer } from '../answer.js';
import type { Answers, Script } from '../script.js';
import { compareReply } from '../sentences/aspects.js';
import { unknown, type Verdict } from '../verdict.js';
import type { CheckContext } from './check.js';
import { getExchange, signInStep } from './sign-in-tokens.js';

/** No such host can exist (RFC 2606). */
const UNREGISTERED = 'https://evpack.invalid/callback';

/** `went-on` is a page or a redirect elsewhere. It may be a sign-in page or an error page, and only a contrast tells. */
type Reaction = 'redirected-back' | 'refused' | 'went-on' | 'failed';

function toEndpoint(address: string, base?: string): string | undefined {
  return URL.canParse(address, base) ? withoutQuery(new URL(address, base).href) : undefined;
}

function findLocation(answer: Answer | undefined): string | undefined {
  const location = isRedirect(answer?.status) ? getHeader(answer?.headers, 'location') : undefined;
  return location && toEndpoint(location, getExchange(answer).request.url);
}

function readReaction(answer: Answer | undefined): Reaction | undefined {
  if (!answer) return undefined;
  const { status = 0 } = answer;
  if (status >= 400) return status < 500 ? 'refused' : 'failed';
  const asked = new URL(getExchange(answer).request.url ?? '').searchParams.get('redirect_uri') ?? '';
  const location = findLocation(answer);
  return location !== undefined && location === toEndpoint(asked) ? 'redirected-back' : 'went-on';
}

const isTakenUp = (answer: Answer | undefined): boolean =>
  readReaction(answer) === 'redirected-back' || readReaction(answer) === 'went-on';

function describeReaction(answer: Answer | undefined): string {
  const location = findLocation(answer);
  return location ? `HTTP ${answer?.status} to ${location}` : describeOAuthReply(getExchange(answer));
}

function controlFailed(control: Answer | undefined): Verdict {
  const reason = `The request was refused, but so was one with the identity's own client and redirect URI (${describeReaction(control)}), so the refusal proves nothing.`;
  return unknown('control-failed', reason);
}

function needsPerson(answer: Answer | undefined): Verdict {
  const reason = `The server answered ${describeReaction(answer)}, which neither accepts nor refuses the address. It may check it only after a sign-in: try it in a browser, and use "record".`;
  return unknown('expectation-unsettled', reason);
}

export function unregisteredRedirect(): Script {
  const request = { test: 'unregistered-redirect', send: 'authorization' } as const;
  return {
    steps: [
      signInStep(`ask for authorization with the redirect URI ${UNREGISTERED}`, {
        ...request,
        redirectUri: UNREGISTERED,
      }),
      signInStep('ask with the registered one', request, ([answer]) => readReaction(answer) === 'refused'),
    ],
    examine: ([answer, control]) => {
      if (control && !isTakenUp(control)) return controlFailed(control);
      if (!control && readReaction(answer) !== 'redirected-back') return needsPerson(answer);
      // Not even an error may be sent to such an address (OAuth 2.1, section 4.1.2.1).
      return [
        compareReply(
          `The redirect URI ${UNREGISTERED}`,
          'refused, without a redirect',
          describeReaction(answer),
          Boolean(control),
        ),
      ];
    },
  };
}

function examineRegistration(answer: Answer | undefined, redirectUri: string): Comparison[] | Verdict | undefined {
  const exchange = answer && getExchange(answer);
  if (!exchange || (isSuccess(exchange) && textAt(readOAuthReply(exchange), 'client_id'))) return undefined;
  const observed = describeOAuthReply(exchange);
  if (readOAuthError(exchange) === 'invalid_redirect_uri')
    return [compareReply(`Registering ${redirectUri}`, 'accepted', observed, false)];
  const reason = `The check needs a registration, which was refused (${observed}), perhaps not for its address.`;
  return unknown('prerequisite-failed', reason);
}

export function callbackAccepted({ settings }: CheckContext): Script {
  const redirectUri = textAt(settings, 'redirectUri') ?? '';
  const clientId = textAt(settings, 'clientId');
  const test = 'callback';
  const client = clientId === undefined ? 'just-registered' : { id: clientId };
  const request = { test, send: 'authorization', client } as const;
  const registering =
    clientId === undefined
      ? [
          signInStep(`register a client with the redirect URI ${redirectUri}`, {
            test,
            send: 'registration',
            redirectUri,
          }),
        ]
      : [];
  const findRefusedRegistration = ([first]: Answers): ReturnType<typeof examineRegistration> =>
    registering.length ? examineRegistration(first, redirectUri) : undefined;
  const readCallbackReaction = (answers: Answers): Reaction | undefined => readReaction(answers[registering.length]);
  return {
    steps: [
      ...registering,
      signInStep(
        `ask for authorization with the redirect URI ${redirectUri}`,
        { ...request, redirectUri },
        (answers) => !findRefusedRegistration(answers),
      ),
      signInStep(
        `ask with ${UNREGISTERED}, to see how a refusal looks`,
        { ...request, redirectUri: UNREGISTERED },
        (answers) => readCallbackReaction(answers) === 'went-on',
      ),
      signInStep(
        "ask with the identity's own client and redirect URI",
        { test, send: 'authorization' },
        (answers) => readCallbackReaction(answers) === 'refused',
      ),
    ],
    examine: (answers) => {
      const refusedRegistration = findRefusedRegistration(answers);
      if (refusedRegistration) return refusedRegistration;
      const [answer, contrast, control] = answers.slice(registering.length);
      if (control && !isTakenUp(control)) return controlFailed(control);
      const isAccepted = readReaction(answer) === 'redirected-back' || readReaction(contrast) === 'refused';
      if (!isAccepted && !control) return needsPerson(answer);
      return [compareReply(`The redirect URI ${redirectUri}`, 'accepted', describeReaction(answer), isAccepted)];
    },
  };
}
