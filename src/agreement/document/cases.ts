/** The clause that lists the cases in plain words. */
import { capitalize, joinList, pluralize, truncate } from '../../common/text.js';
import type { Expectation, Match, Outcome, RequirementSet, Step } from '../../formats/index.js';
import { stringifyJson, textAt } from '../../json/exact.js';
import { isScripted, listCaseSteps } from '../../judge/cases.js';
import { expectedOutcomes } from '../../judge/expected.js';
import { parseOperation } from '../../protocol/operations.js';
import { bold, muted, note, type Text, table } from '../../report/model.js';
import { findSet } from '../../requirements/built-in-sets.js';
import { holdsAtRevision } from '../../requirements/resolve.js';
import { findPermission, hasEffect } from '../../scope/permissions.js';
import { listCasePaths, listCaseSources, type PlannedCase, planCase } from '../../scope/plan.js';
import { listCaseOperations } from '../../scope/step-intent.js';
import { type Clause, leadIn, type OfferFacts } from './facts.js';

const MAX_VALUE_LENGTH = 120;
const MAX_CONDITIONS = 3;

const VERBS = {
  equals: 'is',
  contains: 'contains',
  pattern: 'fits the pattern',
  min: 'is at least',
  max: 'is at most',
  exists: 'is present',
  absent: 'is absent',
};

const OUTCOMES: Record<Outcome, string> = {
  result: 'a successful answer',
  'tool-error': 'an error from the tool',
  'protocol-error': 'a protocol error',
  'http-error': 'a refusal',
  'input-required': 'a request for more input',
};

const TOKENS = { none: ' without credentials', invalid: ' with a made-up token', expired: ' with an expired token' };

function describeAction({ operation = '', body }: Step): string {
  if (body !== undefined) return 'sends a hand-written message';
  const { method, subject } = parseOperation(operation);
  const actions = new Map([
    ['tools/list', 'lists the tools'],
    ['tools/call', `calls the tool ${subject}`],
    ['prompts/get', `fetches the prompt ${subject}`],
    ['resources/read', `reads ${subject}`],
    ['GET', `fetches ${subject}`],
  ]);
  return actions.get(method) ?? `sends ${operation}`;
}

function describeRequest(step: Step): string {
  const values = Object.entries(step.input ?? {}).map(([name, value]) => `${name} = ${stringifyJson(value)}`);
  const input = values.length ? ` with ${truncate(values.join(', '), MAX_VALUE_LENGTH)}` : '';
  return describeAction(step) + input + (step.token ? TOKENS[step.token] : '');
}

function describePath(path: string): string | undefined {
  if (path === '$.result.content[0].text') return 'the text';
  if (!/^\$(\.[A-Za-z_]\w*|\[\d+\])+$/.test(path)) return undefined;
  return path.replace(/^\$(\.result(\.structuredContent)?(?=\.))?\.?/, '');
}

function describeSubject(path: string, each: string | undefined): string | undefined {
  const name = describePath(path);
  if (each === undefined) return name;
  const list = each.endsWith('[*]') ? describePath(each.slice(0, -'[*]'.length)) : undefined;
  return name && list && `${name} of every item in ${list}`;
}

/** Undefined for a match that only its exact form describes well. */
function describeMatch(match: Match): string | undefined {
  const { path, each, in: place = 'reply', some, ...conditions } = match;
  const [[key, value] = [], ...others] = Object.entries(conditions);
  const verb = textAt(VERBS, key ?? '');
  const subject = describeSubject(path, each);
  if (!verb || others.length || some || !subject || !['reply', 'text'].includes(place)) return undefined;
  return `${subject} ${verb}${key === 'exists' || key === 'absent' ? '' : ` ${truncate(stringifyJson(value), MAX_VALUE_LENGTH)}`}`;
}

function describeExpected(expect: Expectation = {}): string {
  const { status, maxDurationMs, match = [], headers = {}, progress } = expect;
  const outcomes = expectedOutcomes(expect).map((outcome) => OUTCOMES[outcome]);
  const told = match.flatMap((each) => describeMatch(each) ?? []).slice(0, MAX_CONDITIONS);
  const untold = match.length - told.length + Object.keys(headers).length + Number(progress !== undefined);
  const rest = `${pluralize(untold, told.length ? 'further condition' : 'condition')} of the terms file`;
  return [
    `Expects ${joinList(outcomes, 'or')}`,
    status === undefined ? '' : ` (HTTP ${joinList([status].flat(), 'or')})`,
    maxDurationMs === undefined ? '' : ` within ${maxDurationMs} ms`,
    told.length ? ` in which ${joinList(told)}` : '',
    untold ? `${told.length ? ', and' : ''} that meets ${rest}.` : '.',
  ].join('');
}

function describeSet(definition: PlannedCase, set: RequirementSet, { terms }: OfferFacts): string[] {
  const paths = listCasePaths(definition, terms);
  const count = set.requirements.filter((each) => paths.some((path) => holdsAtRevision(each, path))).length;
  const caveats = {
    client: 'It predicts from what is known of this client, which is not itself run.',
    directory: 'Meeting them is no approval by the directory.',
  };
  return [
    `Checks the server against ${pluralize(count, 'requirement')} (set ${set.id}, version ${set.version}, from sources read on ${set.readOn}).`,
    set.kind === 'client' || set.kind === 'directory' ? caveats[set.kind] : '',
    ...Object.entries(definition.except ?? {}).map(([id, reason]) => `\nLeft out: ${id} (${reason}).`),
  ];
}

function describeMethod(definition: PlannedCase, facts: OfferFacts): string[] {
  const { workflow, expect, control, check } = definition;
  const set = findSet(facts.sets, definition.requirements);
  if (set) return describeSet(definition, set, facts);
  if (check !== undefined) return [`A standard check of the protocol (${check}).`];
  const steps = listCaseSteps(definition);
  const trials = workflow?.trials ?? 1;
  const judged = [expect, ...(definition.steps ?? []).map((step) => step.expect)].flatMap((each) => each?.text ?? []);
  return [
    workflow ? `Task: ${workflow.task}\nOutcome: ${workflow.outcome}\n` : '',
    workflow ? `${workflow.threshold ?? trials} of ${pluralize(trials, 'trial')} must succeed.` : '',
    expect?.signIn ? 'The client signs in by itself, and the server accepts it.' : '',
    isScripted(definition) ? `${capitalize(steps.map(describeRequest).join(', then '))}.` : '',
    isScripted(definition) ? describeExpected(steps.at(-1)?.expect) : '',
    control ? 'A valid form of the request is then sent, for comparison.' : '',
    judged.length ? `A person judges: ${judged.join('; ')}` : '',
  ];
}

function listRemarks(definition: PlannedCase, { terms }: OfferFacts): string[] {
  const { blocked, notApplicable } = definition;
  const effects = listCasePaths(definition, terms)
    .flatMap((path) => listCaseOperations(definition, path))
    .flatMap((operation) => findPermission(terms, operation) ?? [])
    .filter(hasEffect)
    .map(({ effect }) => (effect === 'chargeable' ? 'Incurs a charge.' : 'Changes data.'));
  return [
    ...new Set(effects),
    ...(blocked === undefined ? [] : [`On hold: ${blocked}`]),
    ...(notApplicable === undefined ? [] : [`Not tested: ${notApplicable}`]),
  ];
}

function buildCaseRow(definition: PlannedCase, facts: OfferFacts, hasOwnTitle: boolean): Text[] {
  const { id, identity, paths, requirements } = definition;
  const set = findSet(facts.sets, requirements);
  const sources = listCaseSources(definition, facts.terms).map(({ title }) => title);
  const method = [...describeMethod(definition, facts), sources.length ? `Rests on: ${joinList(sources)}.` : ''];
  const text = method
    .filter(Boolean)
    .join(' ')
    .replace(/ ?\n ?/g, '\n');
  return [
    id,
    [
      bold(set && !hasOwnTitle ? set.title : definition.title),
      text && `\n${text}`,
      ...listRemarks(definition, facts).map((remark) => ({ ...bold(`\n${remark}`), tone: 'accent' as const })),
    ],
    paths.join(', '),
    identity ?? muted('none'),
  ];
}

export function buildCasesClause(facts: OfferFacts): Clause {
  const { terms } = facts;
  const rows = terms.cases.map((each) => buildCaseRow(planCase(each, terms), facts, each.title !== undefined));
  const isHeld = terms.cases.some(({ blocked }) => blocked !== undefined);
  return {
    title: 'The cases',
    blocks: [
      leadIn(
        `A case is one thing that is tested. ${rows.length === 1 ? 'This case is' : `These ${rows.length} cases are`} agreed, and the report gives a result for each, with its evidence.`,
      ),
      table(['Case', 'What is tested, and how', 'Path', 'Account'], [0.6, 4.6, 0.7, 0.8], rows),
      note(
        `The terms file, which comes with this document, gives each case's exact input, conditions and time limit.${isHeld ? ' A case that is on hold may be run once its obstacle is gone.' : ''}`,
      ),
    ],
  };
}
