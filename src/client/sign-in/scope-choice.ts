/** Which OAuth scopes to ask for: at first, and after the target has found them too few. */
import type { Oauth, RawCapture, SignInRecord } from '../../formats/index.js';
import { type JsonObject, listAt, textAt, tryParseJson } from '../../json/exact.js';
import { expectedOutcomes } from '../../judge/expected.js';
import { readChallengeParameter, splitScopes } from '../../protocol/headers.js';
import type { RequestContext } from '../request-context.js';

export interface ScopeChoice extends Pick<SignInRecord, 'scopes' | 'scopesFrom'> {
  /** Those that the resource's metadata lists. */
  supported: string[];
}

export function chooseScopes(
  { scopes }: Oauth,
  challenge: RawCapture | undefined,
  resourceMetadata: JsonObject | undefined,
): ScopeChoice {
  const supported = listAt(resourceMetadata, 'scopes_supported').filter((scope) => typeof scope === 'string');
  if (scopes) return { scopes, scopesFrom: 'identity', supported };
  const challenged = splitScopes(readChallengeParameter(challenge, 'scope'));
  if (challenged.length) return { scopes: challenged, scopesFrom: 'challenge', supported };
  return { scopes: supported, scopesFrom: 'metadata', supported };
}

/** More scopes would let through the very request that the case wants to see refused. */
function testsDenial({ scriptStep, role, comparesIdentities }: RequestContext): boolean {
  if (role !== 'case' || !scriptStep || scriptStep.isBuiltIn) return false;
  const outcomes = expectedOutcomes(scriptStep.expect);
  return outcomes.includes('http-error') || (comparesIdentities === true && !outcomes.includes('result'));
}

/** The scopes that a refused request needs. None if it was refused for another reason, or has to stay refused. */
export function findNeededScopes(
  { scopesFrom, supported }: ScopeChoice,
  context: RequestContext,
  refusal: RawCapture,
): string[] {
  // An identity that lists its scopes has asked for all of them from the start.
  if (scopesFrom === 'identity' || testsDenial(context)) return [];
  const error = readChallengeParameter(refusal, 'error') ?? textAt(tryParseJson(refusal.response?.body ?? ''), 'error');
  if (error !== 'insufficient_scope') return [];
  const challenged = splitScopes(readChallengeParameter(refusal, 'scope'));
  return challenged.length ? challenged : supported;
}

export function includesAll(scopes: string[], needed: string[]): boolean {
  return needed.every((scope) => scopes.includes(scope));
}
