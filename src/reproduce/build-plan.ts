/** Decides what a finding's script replays, and says what it cannot. */
import { joinList } from '../common/text.js';
import type { RunResult } from '../engagement/deciding-result.js';
import type { LedgerEntry } from '../engagement/ledger.js';
import { resultKey } from '../formats/ids.js';
import type { Attempt, Capture, Finding } from '../formats/index.js';
import { findSentence } from '../judge/first-edition-sentences.js';
import { endSentence } from '../judge/sentences/sentence.js';
import { findLastReply, readRequestMethod } from '../protocol/replies.js';
import { findDecisiveAttempt, listCitedResults, listFindingEntries } from '../report/cited-results.js';
import { findSpots } from '../report/excerpt/spots.js';
import type { ReportFacts } from '../report/facts.js';
import { isAboutListing } from '../requirements/resolve.js';
import { type Trail, traceAttempt, traceCapture } from './exchanges.js';
import { Variables } from './gaps.js';
import type { Plan, PlannedRequest, Replay } from './plan.js';
import { buildReplay } from './replay.js';

/** The recorded exchanges that one replay is built from, or the `obstacle` if there are none. */
interface Source {
  name: string;
  shown: Replay['shows'][number];
  trails: Trail[];
  obstacle?: string;
  attempt?: Attempt;
}

const NOT_ON_THE_WIRE = ['client-output', 'model', 'suite-output', 'attachment'];

function findObstacle({ purpose, role }: Capture): string | undefined {
  if (purpose === 'file') return 'It examines a file, and sends nothing.';
  if (purpose === 'token' || purpose === 'browser' || purpose === 'client-deletion')
    return 'It rests on a sign-in, whose codes and tokens work only once.';
  return NOT_ON_THE_WIRE.includes(role) ? 'It is no exchange with the server.' : undefined;
}

function findResultObstacle({ statement, imported, attempts }: RunResult, report: ReportFacts): string | undefined {
  if (statement) return 'The consultant stated the result, and no request was recorded for it.';
  if (imported?.suite) return `It comes from the conformance suite, which was run as: ${imported.suite.command}`;
  const cited = new Set(attempts.flatMap(({ opening, evidence }) => [...opening, ...evidence]));
  const withdrawn = report.index.withdrawn.flatMap(({ id }) => (id && cited.has(id) ? id : []));
  return withdrawn.length ? `Its evidence was withdrawn in part (${joinList(withdrawn)}).` : undefined;
}

function traceResult(result: RunResult, { judged }: LedgerEntry, report: ReportFacts): Source {
  const attempt = findDecisiveAttempt(result);
  const name = `${resultKey(result)}, run ${result.run}`;
  const obstacle = isAboutListing(judged.requirement)
    ? 'It examines the listing as the scope gives it, and no reply of the server.'
    : findResultObstacle(result, report);
  return {
    name,
    shown: { title: `${name}: ${judged.title}`, recorded: `${result.status}. ${attempt?.reason ?? result.reason}` },
    trails: attempt && !obstacle ? traceAttempt(result, attempt, report) : [],
    obstacle,
    attempt,
  };
}

function traceEvidence(id: string, report: ReportFacts): Source {
  const capture = report.capture(id);
  const trail = capture && traceCapture(capture, report);
  const isWithdrawn = report.index.withdrawn.some((each) => each.id === id);
  const missing = isWithdrawn ? 'It was withdrawn.' : 'It is no exchange with the server.';
  return {
    name: id,
    shown: { title: capture ? `${id}: ${capture.operation}` : id },
    trails: trail ? [trail] : [],
    obstacle: capture ? undefined : missing,
  };
}

/** A failure if the case ever had one, and not the success of its re-test. */
function listSources(finding: Finding, report: ReportFacts): Source[] {
  const entries = listFindingEntries(finding.cases, report.ledger);
  const cited = listCitedResults(entries);
  const failures = cited.filter(({ status }) => status === 'FAIL');
  const results = entries.flatMap((entry) => {
    const own = (failures.length ? failures : cited).filter((result) => entry.results.includes(result));
    const stated = entry.results.findLast(({ statement }) => statement);
    if (own.length || failures.length) return own.map((result) => traceResult(result, entry, report));
    return stated ? traceResult(stated, entry, report) : { name: entry.key, shown: { title: entry.key }, trails: [] };
  });
  const indexed = new Set([...report.index.evidence, ...report.index.withdrawn].map(({ id }) => id));
  // A statement may rest on captures that the case already had.
  const stated = cited.flatMap(({ statement, evidence }) => (statement ? evidence.filter(report.capture) : []));
  const ids = new Set([...stated, ...(finding.evidence ?? []), finding.excerpt?.evidence ?? '']);
  return [...results, ...[...ids].filter((id) => indexed.has(id)).map((id) => traceEvidence(id, report))];
}

function listNotes({ exchanges, definition, path }: Trail): string[] {
  const origin = exchanges.find(({ capture }) => capture.origin)?.capture.origin;
  const client = origin === 'imported' ? 'the client in an imported file' : (path.client?.name ?? 'a client');
  return [
    origin && `These are the requests that ${client} sent. This script does not run that client.`,
    definition?.after.length &&
      `The case ran after ${joinList(definition.after)}, which this script does not repeat. It may need what was done there.`,
    path.ca && `The test trusted the certificate authorities in ${path.ca}. Name such a file in NODE_EXTRA_CA_CERTS.`,
  ].filter((note) => typeof note === 'string');
}

const listIds = ({ exchanges }: Trail): string[] => exchanges.map(({ capture }) => capture.id);

function startReplay(trail: Trail, variables: Variables, { scope }: ReportFacts): Replay {
  const replay = buildReplay(trail, variables, scope);
  return { shows: [], ...replay, notes: [...listNotes(trail), ...replay.notes] };
}

/** Those of the trail's steps that the verdict names, or else the last. Of a client's calls it is always the last. */
function listFailingSteps({ exchanges }: Trail, { decisiveEvidence = [] }: Attempt): Capture[] {
  const steps = exchanges.flatMap(({ capture, isOpening }) => (isOpening || capture.role === 'answer' ? [] : capture));
  const named = steps.filter(({ id }) => decisiveEvidence.includes(id));
  return named.length && !steps[0]?.origin ? named : steps.slice(-1);
}

/** The request that a verdict turns on shows what should have happened, in place of its step's whole expectation. */
function addFailures(replay: Replay, trail: Trail, attempt: Attempt, explained: Set<PlannedRequest>): void {
  const unmet = attempt.comparisons.filter(({ met }) => met === false);
  if (unmet.length === 0) return;
  for (const capture of listFailingSteps(trail, attempt)) {
    const request = replay.requests.find(({ evidence }) => evidence === capture.id);
    if (!request) continue;
    const demands = unmet.map((each) =>
      endSentence(findSentence(each, readRequestMethod(capture) === 'tools/call').should),
    );
    request.expected = [...new Set([...(explained.has(request) ? (request.expected ?? []) : []), ...demands])];
    const [spot] = unmet.flatMap((each) => findSpots(findLastReply([capture]) ?? null, each));
    request.focus ??= spot?.incomplete ?? spot?.keys;
    explained.add(request);
  }
}

export function buildPlan(finding: Finding, report: ReportFacts): Plan {
  const variables = new Variables();
  const notes: string[] = [];
  const explained = new Set<PlannedRequest>();
  const replays = new Map<Trail, Replay>();
  for (const { name, shown, trails, obstacle, attempt } of listSources(finding, report)) {
    const obstacles = trails.map(({ exchanges }) =>
      exchanges.map(({ capture }) => findObstacle(capture)).find(Boolean),
    );
    const usable = trails.filter(
      ({ exchanges }, index) => !obstacles[index] && exchanges.some((each) => !each.isOpening),
    );
    const cause = obstacle ?? obstacles.find(Boolean) ?? 'No request that was sent shows it.';
    if (usable.length === 0) notes.push(`${name} cannot be replayed. ${cause}`);
    for (const trail of usable) {
      // Requirements share their traffic, and a cited capture is often a step of the case. Nothing is sent twice.
      const same = [...replays.keys()].find((other) => listIds(trail).every((id) => listIds(other).includes(id)));
      const replay = replays.get(same ?? trail) ?? startReplay(trail, variables, report);
      if (!replay.shows.includes(shown)) replay.shows.push(shown);
      if (attempt) addFailures(replay, trail, attempt, explained);
      replays.set(same ?? trail, replay);
    }
  }
  const { engagement, delivery, draft, simulated } = report.index;
  return {
    finding: finding.id,
    title: finding.title ?? 'Not yet written',
    source: `${engagement}, ${draft ? 'draft of ' : ''}delivery ${delivery}${simulated ? ' (a simulation)' : ''}`,
    notes: notes.length || replays.size ? notes : ['The finding cites no recorded request.'],
    variables: variables.descriptions,
    replays: [...replays.values()],
  };
}
