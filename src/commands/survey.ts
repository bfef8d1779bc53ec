import { listAgreementWarnings } from '../agreement/standing.js';
import { findSignInMethods } from '../client/sign-in/methods.js';
import { invalidInput } from '../common/errors.js';
import { joinList } from '../common/text.js';
import { assertMayTest } from '../engagement/admission.js';
import { SURVEY_CASE } from '../formats/ids.js';
import type { Path, PathConditions, Scope } from '../formats/index.js';
import { type RunContext, withRunContext } from '../run/run-context.js';
import { findStopReport, listRunWarnings } from '../run/run-report.js';
import { type PlannedCase, planCase } from '../scope/plan.js';
import { openDraft } from '../scope/read.js';
import { isSameServer } from '../scope/revision-choice.js';
import { listIds } from '../scope/rules/mistakes.js';
import { recallFingerprints } from '../store/fingerprints.js';
import { withHistory } from '../store/history.js';
import { listScopeLines } from '../survey/scope-lines.js';
import { PathSurvey } from '../survey/survey-path.js';
import { didYouMean } from '../yaml/violations.js';
import type { SurveyedPath, SurveyOptions, SurveyReport } from './survey-options.js';

const MAX_PAGES = 100;

interface Target {
  path: Path;
  /** The client sends on behalf of a case, and this takes its place. */
  standIn: PlannedCase;
  /** The listings that the scope kept the survey from sending. */
  operations: string[];
}

function assertKnown(noun: string, id: string | undefined, known: string[]): void {
  if (id !== undefined && !known.includes(id))
    throw invalidInput(`The scope has no ${noun} "${id}". ${didYouMean(id, known)}`);
}

function choosePaths({ paths }: Scope, asked: string | undefined): Path[] {
  if (asked !== undefined) return paths.filter(({ id }) => id === asked);
  const ownFirst = paths.toSorted((a, b) => Number(a.client !== undefined) - Number(b.client !== undefined));
  return paths.filter((path) => !path.client || ownFirst.find((other) => isSameServer(path, other)) === path);
}

function planTarget(path: Path, scope: Scope, asked: string | undefined): Target {
  const suited = listIds(scope.identities?.filter((each) => findSignInMethods(each, path.transport).length > 0));
  if (asked !== undefined && !suited.includes(asked))
    throw invalidInput(
      `The identity ${asked} has no way to sign in on the path ${path.id}. Name another path with --path.`,
    );
  const identity = asked ?? suited.find((id) => id === scope.defaults?.identity) ?? suited[0];
  const limits = { pages: MAX_PAGES, ...scope.defaults?.limits };
  return { path, standIn: planCase({ id: SURVEY_CASE, paths: [path.id], identity, limits }, scope), operations: [] };
}

async function surveyTarget(target: Target, runContext: RunContext): Promise<void> {
  const { conditions, recorder } = runContext;
  const pathSurvey = new PathSurvey(runContext, target.standIn, target.path);
  await pathSurvey.make();
  target.operations = pathSurvey.unpermittedListings;
  const { transport, protocol: revision } = pathSurvey.path;
  const { findings } = pathSurvey;
  const agreedRevision = findings.revisions.includes(revision) ? revision : 'unknown';
  const recorded = conditions.paths.find(({ path }) => path === target.path.id) as PathConditions;
  Object.assign(recorded, { transport, revision, agreedRevision, survey: findings });
  recorder.note(conditions);
}

/** From the sealed record, so that nothing is given out that was redacted. */
function toSurveyedPath(
  conditions: PathConditions,
  { path, standIn, operations }: Target,
  scope: Scope,
): SurveyedPath | [] {
  const { endpoint, transport, serverName: name, serverVersion: version, survey: findings } = conditions;
  if (!findings) return [];
  return {
    path: path.id,
    endpoint,
    transport,
    server: name === 'unknown' ? undefined : { name, version },
    proposal: findings.revisions.at(-1),
    ...findings,
    lines: listScopeLines({ ...conditions, survey: findings }, { path, identity: standIn.identity, operations }, scope),
  };
}

/** A named client's path is not surveyed itself, and may have been drafted at a revision that the server lacks. */
function listClientWarnings(surveyed: SurveyedPath[], { paths }: Scope): string[] {
  return surveyed.flatMap(({ path: id, revisions, notes }) => {
    const own = paths.find((path) => path.id === id) as Path;
    const isWhole = revisions.length > 0 && notes.length === 0;
    return paths
      .filter((path) => isWhole && path.client && isSameServer(path, own) && !revisions.includes(path.protocol))
      .map(
        (path) =>
          `The path ${path.id} needs a revision that its client and the server share. The server speaks ${joinList(revisions)}.`,
      );
  });
}

/**
 * Finds which revisions each path's server speaks, how it signs in and what it offers, and appends that as a run.
 * It calls no tool and gives no verdict. A stop in the middle is reported in `stop`, not thrown.
 */
export async function survey(dir: string, options: SurveyOptions = {}): Promise<SurveyReport> {
  const engagement = openDraft(dir, options.env);
  const { scope } = engagement;
  assertKnown('path', options.path, listIds(scope.paths));
  assertKnown('identity', options.identity, listIds(scope.identities));
  const targets = choosePaths(scope, options.path).map((path) => planTarget(path, scope, options.identity));
  return withHistory(engagement.dir, async (history) => {
    assertMayTest(engagement, history);
    options.signal?.throwIfAborted();
    recallFingerprints(engagement.dir, engagement.redactor);
    const cases = targets.map(({ standIn }) => standIn);
    const plan = { cases, kind: 'survey', targetVersion: scope.target.version } as const;
    const record = await withRunContext(engagement, history, plan, options, async (runContext) => {
      for (const [done, target] of targets.entries()) {
        if (runContext.signal.aborted) return;
        options.onProgress?.({ step: `Surveying ${target.path.id}`, done, total: targets.length });
        await surveyTarget(target, runContext);
      }
    });
    const paths = targets.flatMap((target) =>
      toSurveyedPath(
        record.conditions.paths.find(({ path }) => path === target.path.id) as PathConditions,
        target,
        scope,
      ),
    );
    return {
      run: record.run,
      state: record.state,
      paths,
      requests: record.usage.requests,
      stop: findStopReport(engagement.dir, record),
      warnings: [
        ...listAgreementWarnings(engagement),
        ...listRunWarnings(record, history),
        ...listClientWarnings(paths, scope),
      ],
    };
  });
}
