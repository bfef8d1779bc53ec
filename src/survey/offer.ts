/** Lists what a server offers, as far as it declares it and the scope permits asking. */

import { type RequestContext, withRole } from '../client/request-context.js';
import { sendStep } from '../client/steps.js';
import type { RawCapture, SurveyFindings } from '../formats/index.js';
import { at, isObject, type Json, listAt, textAt } from '../json/exact.js';
import { declaresCapability, readOpening } from '../judge/opening.js';
import { METHOD_NOT_FOUND } from '../protocol/error-codes.js';
import { findRequiredCapability, LISTINGS } from '../protocol/operations.js';
import { findLastReply, readResult } from '../protocol/replies.js';
import type { RunContext } from '../run/run-context.js';
import { findPermission } from '../scope/permissions.js';
import { wasDenied } from './openings.js';

const NAME_KEYS = { tools: 'name', prompts: 'name', resources: 'uri', resourceTemplates: 'uriTemplate' };
type Member = keyof typeof NAME_KEYS;

export interface Offer extends Pick<SurveyFindings, Member | 'capabilities' | 'notes'> {
  /** The reply to a listing that asked for a sign-in. */
  challenge?: RawCapture;
  /** The listings that the server declares and the scope does not permit. */
  unpermitted: string[];
}

export function createEmptyOffer(): Offer {
  return { capabilities: [], tools: [], prompts: [], resources: [], resourceTemplates: [], notes: [], unpermitted: [] };
}

/** Why a listing is not whole, if it is not. */
function describeShortfall(captures: RawCapture[], lastPage: Json | undefined, member: Member): string | undefined {
  const { error, response } = captures.at(-1) ?? {};
  const reply = findLastReply(captures);
  if (error) return error.message;
  // A server with resources need not know templates.
  if (member === 'resourceTemplates' && at(reply, 'error', 'code') === METHOD_NOT_FOUND) return undefined;
  if (at(reply, 'error')) return `The server answered with the error "${textAt(reply, 'error', 'message')}".`;
  if ((response?.status ?? 0) >= 300) return `The server answered with HTTP ${response?.status}.`;
  if (!Array.isArray(at(lastPage, member))) return `The reply holds no list of ${member}.`;
  return textAt(lastPage, 'nextCursor') === undefined ? undefined : 'There are further pages.';
}

/** Throws MissingCredential and SignInFailure. */
export async function listOffer(runContext: RunContext, caller: RequestContext): Promise<Offer> {
  const { connections, engagement, signal } = runContext;
  const { path } = caller;
  const offer = createEmptyOffer();
  const connection = await connections.create(caller, {});
  await connection.open(caller);
  const { result, refusal } = readOpening(connection.opening, path);
  const capabilities = at(result, 'capabilities');
  offer.capabilities = Object.keys(isObject(capabilities) ? capabilities : {}).filter((name) =>
    declaresCapability(result, name, {}),
  );
  if (refusal) offer.notes.push(`Nothing was listed. ${refusal.reason}`);
  for (const [method, member] of refusal ? [] : (LISTINGS as ReadonlyMap<string, Member>)) {
    // Without an opening, the server has declared nothing.
    const isDeclared = path.discover === false || offer.capabilities.includes(findRequiredCapability(method) ?? '');
    if (!isDeclared || signal.aborted || offer.challenge) continue;
    if (!findPermission(engagement.scope, { method })) {
      offer.unpermitted.push(method);
      offer.notes.push(`The scope does not permit ${method}, so it was not sent.`);
      continue;
    }
    const context: RequestContext = { ...withRole(caller, 'catalogue'), captures: [] };
    await sendStep(connection, context, { operation: method });
    const captures = context.captures.filter(({ role }) => role === 'catalogue');
    const pages = captures.map(readResult);
    const items = pages.flatMap((page) => listAt(page, member));
    offer[member] = [...new Set(items.flatMap((item) => textAt(item, NAME_KEYS[member]) ?? []))];
    if (wasDenied(captures.at(-1))) offer.challenge = captures.at(-1);
    const shortfall = describeShortfall(captures, pages.at(-1), member);
    if (shortfall) offer.notes.push(`${method} gave no whole listing. ${shortfall}`);
  }
  await connections.close(connection);
  return offer;
}
