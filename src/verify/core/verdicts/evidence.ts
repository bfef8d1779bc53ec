/** A verdict has to rest on all of its own captures, and on no others. Each function gives what is wrong, if anything. */

import { compareIds } from '../../../common/text.js';
import { resultKey } from '../../../formats/ids.js';
import type { Attempt, Obtained, Result, Role, Run } from '../../../formats/index.js';
import { buildScript } from '../../../judge/cases.js';
import { readRequestMethod } from '../../../protocol/replies.js';
import { isStateless, openingMethod } from '../../../protocol/revisions.js';
import { isNeverSent } from '../../../scope/plan.js';
import type { Captures, Label } from '../captures.js';
import { type CaseOnPath, isCutShort } from './results.js';

/** Others, such as the closing of a shared connection, can come after their case was judged. */
const JUDGED_ROLES: Role[] = ['case', 'control', 'probe', 'client-output', 'model', 'suite-output'];
/** A case does not go on until these have ended. */
const AWAITED_ROLES: Role[] = ['opening', 'catalogue', 'sign-in'];
const ORIGINS: Partial<Record<Obtained, Label['origin'][]>> = {
  scripted: [undefined],
  observed: ['observed', undefined],
  imported: ['imported'],
};

export function isJudged({ role, origin }: Pick<Label, 'role' | 'origin'>): boolean {
  const isClientPreparing = origin === 'observed' && (role === 'opening' || role === 'sign-in');
  return JUDGED_ROLES.includes(role) || origin === 'imported' || isClientPreparing;
}

async function findForeignOpening(
  { opening }: Attempt,
  { path }: CaseOnPath,
  captures: Captures,
): Promise<string | undefined> {
  for (const id of opening) {
    const entry = captures.listed.get(id);
    if (entry?.path !== path.id || entry.role === 'closing' || entry.role === 'catalogue') return id;
    // A case that asked for the opening itself lends it to those that follow.
    const lent = isJudged(entry) && (await captures.read(id));
    if (lent && (!isStateless(path.protocol) || readRequestMethod(lent) !== openingMethod(path.protocol))) return id;
  }
  return undefined;
}

/** Whether the attempt cites only evidence of its own. Judging it again on any other would prove nothing. */
export async function findCitationFault(
  result: Result,
  attempt: Attempt,
  caseOnPath: CaseOnPath,
  captures: Captures,
): Promise<string | undefined> {
  const isPassive = buildScript(caseOnPath.definition, caseOnPath.path)?.passive !== undefined;
  const cited = isPassive ? attempt.evidence : result.attempts.flatMap(({ evidence }) => evidence);
  if (new Set(cited).size < cited.length) return 'It cites a capture twice.';
  const foreignId = attempt.evidence.find((id) => {
    const entry = captures.listed.get(id);
    const isOwn = entry?.path === result.path && (isPassive || entry.case === result.case);
    return !isOwn || !ORIGINS[result.obtained]?.includes(entry.origin);
  });
  if (foreignId) return `It rests on ${foreignId}, which is not ${result.obtained} traffic of this case and run.`;
  const opening = await findForeignOpening(attempt, caseOnPath, captures);
  return opening && `It takes ${opening} for its opening, which that is not.`;
}

/** `own` are the case's judged captures, as run.json lists them. Their labels must have been read. */
export function findOmissionFault(result: Result, own: Run['captures'], captures: Captures): string | undefined {
  const cited = new Map(result.attempts.flatMap(({ number, evidence }) => evidence.map((id) => [id, number] as const)));
  if (isCutShort(result)) {
    // Cases run one after another, so only the last can have been cut short.
    const first = own[0]?.id;
    const later =
      first &&
      [...captures.listed.values()].find(
        (each) => each.role === 'case' && resultKey(each) !== resultKey(result) && compareIds(each.id, first) > 0,
      );
    return later ? `It is called interrupted, and the run went on to ${later.case}.` : undefined;
  }
  const omitted = own.find(
    ({ id }) => !cited.has(id) || cited.get(id) !== (captures.labels.get(id)?.attempt ?? cited.get(id)),
  );
  return omitted && `${omitted.id} is one of its exchanges, and is left out of its attempt.`;
}

/** Whether the runner had a reason to send nothing for a case that has a script. */
export function wasHeldBack(
  { reasonCode }: Result,
  { definition, path }: CaseOnPath,
  { state, results }: Run,
): boolean {
  const { category, after = [] } = definition;
  if (isNeverSent(definition) || category === 'client' || path.client) return true;
  if (reasonCode === 'stopped') return state !== 'finished';
  const hasPassed = (id: string): boolean =>
    results.some((each) => each.case === id && each.path === path.id && each.status === 'PASS');
  return reasonCode === 'prerequisite-not-passed' && !after.every(hasPassed);
}

/** An attempt's own time is only its word, so it can add to what is due and never take away. */
function hadEnded(label: Label, attempt: Attempt | undefined, { path }: CaseOnPath): boolean {
  if (isJudged(label) || AWAITED_ROLES.includes(label.role)) return true;
  // Once it has an opening, a passive check closes the servers that it judges.
  return (
    attempt !== undefined &&
    ((path.transport === 'stdio' && attempt.opening.length > 0) || label.endedAt < attempt.endedAt)
  );
}

/** A passive check judges the traffic so far, of the cases that have begun. It is executed if there is any. */
export async function findCoverageFault(
  result: Result,
  caseOnPath: CaseOnPath,
  hasBegun: (id: string) => boolean,
  captures: Captures,
): Promise<string | undefined> {
  const passive = buildScript(caseOnPath.definition, caseOnPath.path)?.passive;
  if (!passive) return undefined;
  if (result.attempts.length > 1 && !caseOnPath.definition.workflow) return 'It is a passive check, and was repeated.';
  const [attempt] = result.attempts;
  const cited = new Set(attempt?.evidence);
  for (const label of captures.labels.values()) {
    if (cited.has(label.id) || label.path !== result.path || label.origin || !hasBegun(label.case)) continue;
    if (label.case === result.case && label.attempt !== attempt?.number) continue;
    const capture = hadEnded(label, attempt, caseOnPath) && (await captures.read(label.id));
    if (capture && passive.covers(capture)) return `${label.id} is traffic that it covers, and is left out.`;
  }
  return undefined;
}
