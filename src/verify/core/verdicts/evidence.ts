/** A verdict has to rest on all of its own captures, and on no others. Each function gives what is wrong, if anything. */
import type { Attempt, Obtained, Result, Role, Run } from '../../../formats/index.js';
import { scriptOf } from '../../../judge/cases.js';
import { methodOf } from '../../../protocol/replies.js';
import { openingMethod } from '../../../protocol/revisions.js';
import { byNumber } from '../../../words.js';
import type { Captures, Label } from '../captures.js';
import { isCutShort, keyOf, type Setting } from './results.js';

/** Others, such as the closing of a shared connection, can come after their case was judged. */
const JUDGED_ROLES: Role[] = ['case', 'control', 'client-output', 'suite-output'];
const ORIGINS: Partial<Record<Obtained, Label['origin'][]>> = {
  scripted: [undefined],
  observed: ['observed', undefined],
  imported: ['imported'],
};

export function isJudged({ role, origin }: Pick<Label, 'role' | 'origin'>): boolean {
  return JUDGED_ROLES.includes(role) || origin === 'imported' || (origin === 'observed' && role === 'opening');
}

async function foreignOpening(
  { opening }: Attempt,
  { path }: Setting,
  captures: Captures,
): Promise<string | undefined> {
  for (const id of opening) {
    const entry = captures.listed.get(id);
    if (entry?.path !== path.id) return id;
    // A case that asked for the opening itself lends it to those that follow.
    const lent = isJudged(entry) && (await captures.readOpening(id));
    if (lent && methodOf(lent) !== openingMethod(path.protocol)) return id;
  }
  return undefined;
}

/** Before the attempt is judged again. */
export async function faultOfCitations(
  result: Result,
  attempt: Attempt,
  setting: Setting,
  captures: Captures,
): Promise<string | undefined> {
  const isPassive = scriptOf(setting.definition, setting.path)?.passive !== undefined;
  if (new Set(attempt.evidence).size < attempt.evidence.length) return 'It cites a capture twice.';
  const foreign = attempt.evidence.find((id) => {
    const entry = captures.listed.get(id);
    const isOwn = entry?.path === result.path && (isPassive || entry.case === result.case);
    return !isOwn || !ORIGINS[result.obtained]?.includes(entry.origin);
  });
  if (foreign) return `It rests on ${foreign}, which is not ${result.obtained} traffic of this case and run.`;
  const opening = await foreignOpening(attempt, setting, captures);
  return opening && `It takes ${opening} for its opening, which that is not.`;
}

/** `own` are the case's judged captures, as run.json lists them. Their labels must have been read. */
export function faultOfOmission(result: Result, own: Run['captures'], captures: Captures): string | undefined {
  const cited = new Map(result.attempts.flatMap(({ number, evidence }) => evidence.map((id) => [id, number] as const)));
  if (isCutShort(result)) {
    // Cases run one after another, so only the last can have been cut short.
    const first = own[0]?.id;
    const later =
      first &&
      [...captures.listed.values()].find(
        (each) => each.role === 'case' && keyOf(each) !== keyOf(result) && byNumber(each.id, first) > 0,
      );
    return later ? `It is called interrupted, and the run went on to ${later.case}.` : undefined;
  }
  const omitted = own.find(
    ({ id }) => !cited.has(id) || cited.get(id) !== (captures.labels.get(id)?.attempt ?? cited.get(id)),
  );
  return omitted && `${omitted.id} is one of its exchanges, and is left out of its attempt.`;
}

/** A passive check judges the traffic of the cases that ran before it, which `earlier` names. */
export async function faultOfCoverage(
  result: Result,
  setting: Setting,
  earlier: Set<string>,
  captures: Captures,
): Promise<string | undefined> {
  const passive = scriptOf(setting.definition, setting.path)?.passive;
  const [attempt] = result.attempts;
  if (!passive || !attempt || result.obtained !== 'scripted') return undefined;
  const cited = new Set(attempt.evidence);
  for (const label of captures.labels.values()) {
    if (cited.has(label.id) || label.path !== result.path || label.origin || !earlier.has(label.case)) continue;
    const capture = (isJudged(label) || label.endedAt < attempt.endedAt) && (await captures.read(label.id));
    if (capture && passive.covers(capture)) return `${label.id} is traffic that it covers, and is left out.`;
  }
  return undefined;
}
