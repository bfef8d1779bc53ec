/** Picks the recorded exchanges that lead to a result or to a capture: an opening, the earlier steps, then the request. */
import { compareIds } from '../common/text.js';
import { runOfEvidenceId, toScopeCaseId } from '../formats/ids.js';
import type { Attempt, Capture, Path, Result, Scope } from '../formats/index.js';
import { buildScript } from '../judge/cases.js';
import { getRulesOfRun } from '../judge/corrections.js';
import { judgeObserved } from '../judge/observed.js';
import type { Script, ScriptStep, Setup } from '../judge/script.js';
import { fillInTrial, formatTrialTag } from '../judge/trials.js';
import { getHeader, readSessionId } from '../protocol/headers.js';
import { isRedirect, readRequestMethod } from '../protocol/replies.js';
import { groupIntoCalls } from '../protocol/traffic.js';
import type { ReportFacts } from '../report/facts.js';
import { planRequirements } from '../requirements/plan.js';
import { type PlannedCase, planCase } from '../scope/plan.js';

type Records = Pick<ReportFacts, 'runs' | 'capture' | 'scopeOfRun'>;

/** A case on a path, as one run had them. */
export interface Setting {
  scope: Scope;
  path: Path;
  setup: Setup;
  definition?: PlannedCase;
  script?: Script;
}

export interface Exchange {
  capture: Capture;
  /** The step of the case that it stands for. */
  step?: ScriptStep;
  isOpening?: boolean;
}

/** The exchanges of a case, in order, with the setting that they were made in. */
export interface Trail extends Setting {
  exchanges: Exchange[];
}

const OWN_ROLES = ['case', 'control', 'listening', 'answer'];

const readCaptures = (ids: string[], records: Records): Capture[] => ids.flatMap((id) => records.capture(id) ?? []);

function findSetting(
  run: string,
  { case: id, path: pathId, attempt }: Pick<Capture, 'case' | 'path' | 'attempt'>,
  records: Records,
): Setting | undefined {
  const record = records.runs[Number(run) - 1];
  const scope = records.scopeOfRun(run);
  const path = scope.paths.find((each) => each.id === pathId);
  if (!record || !path) return undefined;
  const setup = { ...path, ...getRulesOfRun(record) };
  const written = scope.cases.find((each) => each.id === toScopeCaseId(id));
  if (!written) return { scope, path, setup };
  const planned = planCase(written, scope);
  const requirement = planRequirements(planned, path, scope, record.rules?.sets).find((each) => each.id === id);
  const definition = fillInTrial(requirement ?? planned, formatTrialTag(run, id, pathId, attempt));
  return { scope, path, setup, definition, script: buildScript(definition, setup) };
}

function findOwnAttempt(capture: Capture, { runs }: Records): Attempt | undefined {
  const { results = [], requirementResults = [] } = runs[Number(runOfEvidenceId(capture.id)) - 1] ?? {};
  const result = [...results, ...requirementResults].find(
    (each) => each.case === capture.case && each.path === capture.path,
  );
  return result?.attempts.find(({ number }) => number === capture.attempt);
}

export const isStreamOpening = ({ transport, request, purpose }: Capture): boolean =>
  transport === 'sse' && request.method === 'GET' && !purpose;

const asksToOpen = (capture: Capture): boolean =>
  ['initialize', 'server/discover'].includes(readRequestMethod(capture) ?? '');

const isSameCaller = (a: Capture, b: Capture): boolean => a.identity === b.identity && a.origin === b.origin;

/** The last opening before this exchange that can be its own. */
function searchOpening(capture: Capture, records: Records): Capture[] {
  const entries = records.runs[Number(runOfEvidenceId(capture.id)) - 1]?.captures ?? [];
  const session = getHeader(capture.request.headers, 'mcp-session-id');
  const found: Capture[] = [];
  for (const { id, role, path } of entries.toReversed()) {
    const each = role === 'opening' && path === capture.path && compareIds(id, capture.id) < 0 && records.capture(id);
    if (!each || !isSameCaller(each, capture) || (session !== undefined && readSessionId(each) !== session)) continue;
    found.unshift(each);
    if (capture.transport === 'sse' ? isStreamOpening(each) : asksToOpen(each)) return found;
  }
  return [];
}

function listOpenings(exchanges: Exchange[], attempt: Attempt | undefined, records: Records): Capture[] {
  const messages = exchanges.filter(({ capture, step }) => !capture.purpose && !step?.onSecondConnection);
  const recorded = readCaptures(attempt?.opening ?? [], records);
  return messages.flatMap(({ capture }, index) => {
    if (messages.findIndex((each) => isSameCaller(each.capture, capture)) < index) return [];
    const own = recorded.filter((each) => isSameCaller(each, capture) && compareIds(each.id, capture.id) < 0);
    if (own.length && !capture.origin) return own;
    const opensItself = capture.transport === 'sse' ? isStreamOpening(capture) : asksToOpen(capture);
    return opensItself ? [] : searchOpening(capture, records);
  });
}

/** A request that was redirected or disturbed, and then sent again, must not take effect twice. */
function isSuperseded({ capture }: Exchange, index: number, all: Exchange[]): boolean {
  const next = all[index + 1]?.capture;
  const wasFollowed =
    isRedirect(capture.response?.status) &&
    next?.role === capture.role &&
    next.step === capture.step &&
    next.request.body === capture.request.body &&
    next.request.url !== capture.request.url;
  return wasFollowed || all.some((each) => each.capture.repeats === capture.id);
}

function buildTrail(captures: Capture[], attempt: Attempt | undefined, setting: Setting, records: Records): Trail {
  const { script } = setting;
  const exchanges = captures.map((capture): Exchange => {
    if (capture.role === 'control') return { capture, step: script?.control };
    return { capture, step: capture.role === 'case' ? script?.steps[(capture.step ?? 0) - 1] : undefined };
  });
  const openings = listOpenings(exchanges, attempt, records).map((capture) => ({ capture, isOpening: true }));
  const distinct = new Map([...openings, ...exchanges].map((each) => [each.capture.id, each]));
  const ordered = [...distinct.values()].sort((a, b) => compareIds(a.capture.id, b.capture.id));
  const replayed = ordered.filter(
    (exchange, index) => exchange.capture.sent && !isSuperseded(exchange, index, ordered),
  );
  return { ...setting, exchanges: replayed };
}

/** A client sends what it likes, so only the calls that stand for the case's steps count, if it has steps. */
function pickClientCalls(
  seen: Capture[],
  { decisiveEvidence = [] }: Attempt,
  { definition, setup }: Setting,
): Capture[] {
  const steps = definition ? judgeObserved(definition, setup, seen).steps : [];
  const numbered = new Map(steps.map((each) => [each.id, each]));
  const calls = seen
    .filter(({ role }) => role === 'case')
    .map((capture) => ({ ...capture, ...numbered.get(capture.id) }));
  // Where the client repeated a call, the verdict names the one that failed.
  const decisive = calls.filter(({ id }) => decisiveEvidence.includes(id));
  const choices = [
    decisive,
    calls.filter(({ id }) => numbered.has(id)),
    calls,
    seen.filter(({ role }) => role === 'opening'),
  ];
  return choices.find((choice) => choice.length > 0) ?? [];
}

/** The exchanges of the same attempt that lead up to this one. */
export function traceCapture(capture: Capture, records: Records): Trail | undefined {
  const setting = findSetting(runOfEvidenceId(capture.id), capture, records);
  if (!setting) return undefined;
  const attempt = findOwnAttempt(capture, records);
  const isOwn = (each: Capture): boolean => each.case === capture.case && each.origin === capture.origin;
  const all = setting.script?.passive ? [] : readCaptures(attempt?.evidence ?? [], records).filter(isOwn);
  const earlier = all.filter(({ id, role }) => OWN_ROLES.includes(role) && compareIds(id, capture.id) < 0);
  const call = capture.origin && groupIntoCalls([...earlier, capture]).find((each) => each.includes(capture));
  const leadUp = capture.origin ? earlier.filter((each) => call?.includes(each)) : earlier;
  const answers = all.filter(({ role }) => role === 'answer');
  const isStep = ['case', 'control', 'listening'].includes(capture.role);
  return buildTrail([...(isStep ? [...leadUp, ...answers] : []), capture], attempt, setting, records);
}

/** A passive check rests on other cases' exchanges, and each that is at fault has a trail of its own. */
export function traceAttempt(result: Result & { run: string }, attempt: Attempt, records: Records): Trail[] {
  const sender = { case: result.sharesTrafficOf ?? result.case, path: result.path, attempt: attempt.number };
  const setting = findSetting(result.run, sender, records);
  if (!setting) return [];
  if (setting.script?.passive)
    return readCaptures((attempt.decisiveEvidence ?? []).slice(0, 3), records).flatMap(
      (capture) => traceCapture(capture, records) ?? [],
    );
  const all = readCaptures(attempt.evidence, records);
  const seen = all.filter(({ origin }) => origin);
  const own = all.filter(({ role, origin }) => (origin ? role === 'answer' : OWN_ROLES.includes(role)));
  const picked = [...(seen.length ? pickClientCalls(seen, attempt, setting) : []), ...own];
  return [buildTrail(picked.length ? picked : readCaptures(attempt.opening, records), attempt, setting, records)];
}
