/** Finds the revisions that a server speaks, by opening a connection at each. */
import type { RequestContext } from '../client/request-context.js';
import type { Path, RawCapture, Revision, Scope } from '../formats/index.js';
import { type Opening, readOpening } from '../judge/opening.js';
import { isAccessDenied } from '../protocol/replies.js';
import { listRevisions, openingMethod } from '../protocol/revisions.js';
import type { RunContext } from '../run/run-context.js';
import { findPermission, isHousekeeping } from '../scope/permissions.js';

interface OpeningsFound {
  /** Oldest first. */
  revisions: Revision[];
  /** The reply that asked for a sign-in. No further revision was tried after it. */
  challenge?: RawCapture;
  /** The server gave an answer to at least one opening. */
  hasAnswered: boolean;
  /** Every opening was refused as if the address served the other HTTP transport. */
  suggestsOtherTransport: boolean;
  notes: string[];
}

/** Nothing is listening, or nothing may be sent, so another revision would fare no better. */
const FINAL_ERRORS = ['no-connection', 'certificate', 'outside-scope', 'stopped', 'interrupted', 'withheld'];
/** A server may pass over a method that it does not know, so one silence says little. */
const MAX_SILENCES = 2;

export const wasDenied = (capture: RawCapture | undefined): boolean => isAccessDenied(capture?.response?.status);

export function maySend(method: string, path: Path, scope: Scope): boolean {
  return isHousekeeping({ method }, path) || findPermission(scope, { method }) !== undefined;
}

/** The revisions whose opening the scope does not permit, since it has chosen one that opens in another way. */
export function listUnpermittedRevisions(path: Path, scope: Scope): Revision[] {
  return listRevisions(path.transport).filter((revision) => !maySend(openingMethod(revision), path, scope));
}

/** The scope's own revision stands if the server speaks it, or if it has no opening that could show that. */
export function isRevisionSettled(path: Path, spoken: Revision[]): boolean {
  return !path.lacksProtocol && (spoken.includes(path.protocol) || path.discover === false);
}

async function tryOpening({ connections }: RunContext, caller: RequestContext): Promise<Opening> {
  const connection = await connections.create(caller, {});
  // Signing in may take a person minutes, so it comes before the opening's deadline is set.
  await connection.access.credentials(caller);
  const context = { ...connection.toOpeningContext(caller, 'opening'), captures: [] };
  if (await connection.start(context))
    await connection.call(context, { method: openingMethod(context.path.protocol), params: {} });
  await connections.close(connection);
  return readOpening(context.captures, context.path);
}

/** Throws MissingCredential and SignInFailure. */
export async function findRevisions(runContext: RunContext, context: RequestContext): Promise<OpeningsFound> {
  const { path } = context;
  const unpermitted = listUnpermittedRevisions(path, runContext.engagement.scope);
  const openings = new Map<Revision, Opening>();
  let silences = 0;
  let challenge: RawCapture | undefined;
  for (const protocol of listRevisions(path.transport).toReversed()) {
    if (unpermitted.includes(protocol) || (path.discover === false && protocol === path.protocol)) continue;
    const opening = await tryOpening(runContext, { ...context, path: { ...path, protocol } });
    openings.set(protocol, opening);
    const last = opening.captures.at(-1);
    if (wasDenied(last)) challenge = last;
    if (last?.error?.code === 'timeout') silences++;
    const isHopeless = FINAL_ERRORS.includes(last?.error?.code ?? '') || silences >= MAX_SILENCES;
    if (challenge || isHopeless || runContext.signal.aborted) break;
  }
  return { ...summarizeOpenings(openings, challenge !== undefined), challenge };
}

/** A refusal shows that the server lacks a revision. A timeout or a gateway's error shows nothing. */
function isAnswered({ refusal, status = 0 }: Opening): boolean {
  return !refusal || (['revision-mismatch', 'opening-refused'].includes(refusal.reasonCode) && status < 500);
}

function summarizeOpenings(openings: Map<Revision, Opening>, isChallenged: boolean): Omit<OpeningsFound, 'challenge'> {
  const all = [...openings];
  const revisions = all.flatMap(([revision, { result, refusal }]) => (result && !refusal ? revision : [])).sort();
  const unsettled = all.filter(([, opening]) => !isAnswered(opening));
  const explained = revisions.length || isChallenged ? unsettled : all.slice(-1);
  return {
    revisions,
    hasAnswered: all.length > unsettled.length,
    suggestsOtherTransport:
      all.length > 0 &&
      !isChallenged &&
      all.every(([, { status = 0, refusal }]) => refusal && [400, 404, 405].includes(status)),
    notes: explained.flatMap(([revision, { refusal }]) => (refusal ? `At ${revision}: ${refusal.reason}` : [])),
  };
}
