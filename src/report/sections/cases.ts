import type { Attempt, Comparison, Step } from '../../formats/index.js';
import { stringifyJson } from '../../json/exact.js';
import { isScripted } from '../../judge/cases.js';
import { findCheck, requirementOf, SPECIFICATION_DATE } from '../../judge/checks/index.js';
import { describeExpectation } from '../../judge/expectations.js';
import { describeOperation, describeStep, type PlannedCase, pathsOf } from '../../scope/plan.js';
import type { RunResult, Standing } from '../../store/ledger.js';
import { counted, shortened } from '../../words.js';
import { anchors, byCase, links, type ReportFacts, statusSpan, timeOf, varies } from '../facts.js';
import { type Block, code, facts, heading, joined, muted, note, type Span, type Text, table } from '../model.js';

// More columns than this would leave no room for the titles.
const PATHS_IN_A_TABLE = 3;
const MOST_EVIDENCE = 12;

function remarksOn(standing: Standing, report: ReportFacts): string[] {
  const remarks = [
    varies(standing, report) && 'varying',
    standing.changed === 'rerun' && 'definition changed after it first ran',
    standing.changed === 'stale' && 'definition changed after it last ran',
    standing.moved === true && 'path or identity changed after it last ran',
    standing.removed && 'removed from the scope after it ran',
  ];
  return remarks.filter((remark) => remark !== false);
}

export function outcomesSection(report: ReportFacts): Block[] {
  const paths = [...new Set(report.ledger.map(({ path }) => path))];
  const tables: Block[] = [];
  for (let start = 0; start < paths.length; start += PATHS_IN_A_TABLE) {
    const columns = paths.slice(start, start + PATHS_IN_A_TABLE);
    const rows = byCase(report.ledger).map((standings): Text[] => [
      links('case', [standings[0].definition.id]),
      standings[0].judged.title,
      ...columns.map((path) => {
        const standing = standings.find((each) => each.path === path);
        if (!standing) return muted('no result');
        return [
          statusSpan(standing.leading.status),
          ...remarksOn(standing, report).map((remark) => muted(`\n${remark}`)),
        ];
      }),
    ]);
    tables.push(
      table(['Case', 'Title', ...columns], [0.8, 6.8 - 1.42 * columns.length, ...columns.map(() => 1.42)], rows),
    );
  }
  return [
    heading(1, 'Outcomes'),
    ...tables,
    note('The latest verdict of each case on each path. "No result" means that the case was not meant for that path.'),
  ];
}

export function evidenceLinks(ids: string[]): Span[] {
  const rest = ids.length - MOST_EVIDENCE;
  return [
    ...links('evidence', ids.slice(0, MOST_EVIDENCE)),
    ...(rest > 0 ? [muted(` and ${rest} more, listed in run.json`)] : []),
  ];
}

export function comparisonTable(comparisons: Comparison[]): Block {
  const rows = comparisons.map(({ subject, expected, observed, met }): Text[] => [
    subject,
    code(expected),
    code(observed),
    met === null ? muted('unsettled') : met ? 'yes' : { text: 'no', style: 'bold', tone: 'FAIL' },
  ]);
  return table(['Expectation', 'Expected', 'Observed', 'Met'], [1.8, 1.9, 2.7, 0.7], rows);
}

function requestFacts(step: Step): [string, Text | false][] {
  const { input = {}, body, headers, meta, token } = step;
  const json = (value: object | undefined): Span | false =>
    value !== undefined && code(shortened(stringifyJson(value), 1500));
  return [
    ['Input', body === undefined ? json(input) : code(shortened(body, 1500))],
    ['Changed headers', json(headers)],
    ['Changed metadata', json(meta)],
    ['Token', token ?? false],
    ['Expected', describeExpectation(step.expect).join('\n')],
  ];
}

function whatIsSent(definition: PlannedCase, { scope }: ReportFacts): [string, Text | false][] {
  const check = findCheck(definition.check);
  if (check) {
    const revisions = [...new Set(pathsOf(definition, scope).map(({ protocol }) => protocol))];
    const requirements = revisions.map((revision): Text => {
      const { level, url } = requirementOf(check, revision);
      return [`${level} in `, { text: url, url }];
    });
    return [
      ['Operation', describeOperation(definition)],
      ['Expected', check.title],
      ['Requirement', joined([...requirements, muted(`As the specification stood on ${SPECIFICATION_DATE}`)], '\n')],
    ];
  }
  if (!isScripted(definition)) return [['Expected', definition.expect?.text ?? false]];
  const { steps = [definition], control } = definition;
  const sent = steps.flatMap((step, index): [string, Text | false][] => [
    [definition.steps ? `Step ${index + 1}` : 'Operation', code(describeStep(step))],
    ...requestFacts(step),
  ]);
  return [
    ...sent,
    ['Control', control !== undefined && ['The same, but with ', code(stringifyJson(control)), '; must succeed']],
  ];
}

function attemptRows(
  path: string,
  result: Partial<RunResult> & Pick<RunResult, 'status' | 'reason' | 'evidence'>,
): Text[][] {
  const { run, attempts = [] } = result;
  const row = ({ status, reason, evidence }: Pick<Attempt, 'status' | 'reason' | 'evidence'>, when: Text): Text[] => [
    [path, muted(run ? `\nrun ${run}` : '')],
    when,
    statusSpan(status),
    [reason, ...(evidence.length ? ['\n', ...evidenceLinks(evidence)] : [])],
  ];
  if (attempts.length === 0) return [row(result, muted(result.obtained === 'scripted' ? 'unknown' : 'not executed'))];
  return attempts.map((attempt) => {
    const evidence = attempt.evidence.length ? attempt.evidence : attempt.opening;
    const reason = attempt.recomputable
      ? attempt.reason
      : `${attempt.reason} The redacted captures alone do not show this.`;
    return row({ ...attempt, reason, evidence }, [
      timeOf(attempt.startedAt),
      muted(attempts.length > 1 ? `\nattempt ${attempt.number}` : ''),
    ]);
  });
}

function caseBlocks(standings: [Standing, ...Standing[]], report: ReportFacts): Block[] {
  const definition = standings[0].judged;
  const { id, title, category, source, identity, prerequisite, evidence, limits } = definition;
  const rows = standings.flatMap(({ path, results, leading }) =>
    (results.length ? results : [leading]).flatMap((result) => attemptRows(path, result)),
  );
  const remarks = [...new Set(standings.flatMap((standing) => remarksOn(standing, report)))];
  const written = report.scope.cases.find((each) => each.id === id);
  const stated = (text: string, isWritten: unknown): Text => [
    text,
    muted(isWritten ? ' (recorded, not enforced)' : ''),
  ];
  return [
    heading(2, `${id}  ${title}`, anchors.case(id)),
    facts([
      [
        'Category',
        [category, source && `source ${source}`, identity && `identity ${identity}`].filter(Boolean).join('; '),
      ],
      ['Prerequisite', stated(prerequisite, written?.prerequisite)],
      ...whatIsSent(definition, report),
      ['Evidence required', stated(evidence, written?.evidence)],
      ['Stop limit', isScripted(definition) && `${limits.timeoutMs} ms; ${counted(limits.attempts, 'attempt')}`],
      ['Note', remarks.length > 0 && `${remarks.join('; ')}. It is shown as it last ran; each run keeps its own copy.`],
    ]),
    table(['Path', 'Time (UTC)', 'Status', 'Reason and evidence'], [0.9, 1.5, 1.3, 3.4], rows),
  ];
}

export function casesSection(report: ReportFacts): Block[] {
  return [
    heading(1, 'Cases'),
    ...byCase(report.ledger).map((standings): Block => ({ kind: 'group', blocks: caseBlocks(standings, report) })),
  ];
}
