/** A tool's annotations and mirrored headers are needed before it is called, if the scope lets us ask. */

import type { JsonObject } from '../json/exact.js';
import { listExpectedChallenges } from '../judge/expected.js';
import { advanceScript } from '../judge/judge.js';
import { readOpening } from '../judge/opening.js';
import type { Script, ScriptStep } from '../judge/script.js';
import type { RunContext } from '../run/run-context.js';
import { findPermission } from '../scope/permissions.js';
import { DEFAULT_LIMITS } from '../scope/plan.js';
import { MissingCredential } from '../scope/secrets.js';
import { toStepIntent } from '../scope/step-intent.js';
import { type RequestContext, toIdentityKey, withRole } from './request-context.js';
import { SignInFailure } from './sign-in/method.js';
import { sendStep } from './steps.js';

const MAX_TRIES = 4;
/** The other tries are left for a later case, by when the trouble may have passed. */
const MAX_TRIES_AT_ONCE = 2;
const MAX_PAGES = 100;

/** `settled` means that the listing is whole, or that asking again would not help. */
async function listTools(
  caseContext: RequestContext,
  listing: ScriptStep,
  capabilities: JsonObject,
  challenges: number[],
  { connections, sender }: RunContext,
): Promise<'settled' | 'failed' | 'postponed'> {
  const { path, identity, limits, waitLimits } = caseContext;
  const connection = await connections.getShared(caseContext, capabilities);
  if (connection.opening.length === 0) await connection.open(caseContext, challenges);
  const first = caseContext.captures.length;
  const judgeListing = (): ReturnType<typeof advanceScript> => {
    const captures = caseContext.captures.slice(first).filter(({ role }) => role === 'catalogue');
    return advanceScript({ steps: [listing] }, path, {
      opening: connection.opening,
      captures: captures.map((each) => ({ ...each, role: 'case', step: 1 })),
    });
  };
  // An opening that may work later must not use up the tries. The pool bounds how often it is tried again.
  if (!judgeListing().next) return readOpening(connection.opening, path).isTransient ? 'postponed' : 'settled';
  await connection.access.credentials(caseContext);
  // A case's own tight limits must not hide a tool's annotations.
  const context = {
    ...caseContext,
    step: undefined,
    scriptStep: undefined,
    limits: { ...limits, pages: MAX_PAGES },
    waitLimits: { ...waitLimits, maxBytes: Math.max(waitLimits.maxBytes, DEFAULT_LIMITS.replyBytes) },
  };
  await sendStep(connection, withRole(context, 'catalogue'), listing);
  const { status, reasonCode } = judgeListing().verdict ?? {};
  if (status === 'PASS') sender.toolCache.noteWholeListing(path, identity);
  if (reasonCode === 'session-ended') await connections.discard(connection);
  const { response, disturbance } = caseContext.captures.at(-1) ?? {};
  return status === 'UNKNOWN' || disturbance || (response?.status ?? 0) >= 500 ? 'failed' : 'settled';
}

export async function listToolsBeforeCalls(
  { steps, control }: Script,
  context: RequestContext,
  capabilities: JsonObject,
  runContext: RunContext,
): Promise<void> {
  const { engagement, sender, listingsLeft } = runContext;
  const { path } = context;
  if (!findPermission(engagement.scope, { method: 'tools/list' })) return;
  for (const step of [...steps, ...(control ? [control] : [])]) {
    const identity = step.identity ?? context.identity;
    const key = toIdentityKey(path, identity);
    const listing: ScriptStep = {
      operation: 'tools/list',
      // These steps are sent even to a server that declares no tools.
      undeclared: step.undeclared || step.body !== undefined,
      expect: { match: [{ path: '$.result.tools', schema: { type: 'array' } }] },
    };
    const isUnlisted = (): boolean =>
      toStepIntent(step, path).operations.some(
        ({ method, subject }) => method === 'tools/call' && !sender.toolCache.find(path, subject),
      );
    for (let tries = 0; tries < MAX_TRIES_AT_ONCE; tries++) {
      const triesLeft = listingsLeft.get(key) ?? MAX_TRIES;
      if (triesLeft === 0 || !isUnlisted()) break;
      try {
        const outcome = await listTools(
          { ...context, identity },
          listing,
          capabilities,
          listExpectedChallenges([step]),
          runContext,
        );
        if (outcome === 'postponed') break;
        listingsLeft.set(key, outcome === 'settled' ? 0 : triesLeft - 1);
      } catch (error) {
        // Whoever cannot sign in cannot call the tool either, and the step itself will say so.
        if (error instanceof MissingCredential || error instanceof SignInFailure) break;
        throw error;
      }
    }
  }
}
