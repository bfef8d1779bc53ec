import { joinAtMost, joinList } from '../../common/text.js';
import {
  decideFindingState,
  findBaselineDelivery,
  findRegressions,
  indexBaselineResults,
  isClosed,
  wasRepeated,
} from '../../engagement/finding-states.js';
import type { LedgerEntry } from '../../engagement/ledger.js';
import { listTestsAfter, withoutSurveys } from '../../engagement/surveys.js';
import { toScopeCaseId } from '../../formats/ids.js';
import type { EvidenceIndex, Status } from '../../formats/index.js';
import { findDecisiveCapture } from '../cited-results.js';
import {
  describeVersions,
  findingStateSpan,
  groupByValue,
  hasSeveralPaths,
  links,
  type ReportFacts,
  statusSpan,
} from '../facts.js';
import { rankFindings } from '../finding-order.js';
import { type Block, bold, facts, heading, muted, note, paragraph, type Row, type Text, table } from '../model.js';
import { replyChangeBlock } from '../reply-changes.js';
import { sectionHeading } from '../section-names.js';
import { describeBasis } from './outcomes.js';
import { toolChangeBlocks } from './tools.js';

const EXCESSES = {
  late: 'a late re-test',
  further: 'a further re-test',
  'changed-endpoint': 'a changed endpoint or sign-in',
};

function describeChange(before: Status | undefined, after: Status): Text {
  if (before === 'PASS' && after === 'FAIL') return { text: 'Regression', style: 'bold', tone: 'FAIL' };
  if (before === after) return 'No change';
  return after === 'PASS' ? bold('Now passes') : 'Changed';
}

function caseRow(entry: LedgerEntry, baseline: EvidenceIndex, was: Status | undefined, hasPaths: boolean): Row {
  const place = [entry.judged.requirement?.id, hasPaths && `on ${entry.path}`].filter(Boolean).join(', ');
  const { status } = entry.deciding;
  const now = wasRepeated(baseline, entry)
    ? [[statusSpan(status), ...describeBasis(entry).map((basis) => muted(`\n${basis}`))], describeChange(was, status)]
    : [muted('not repeated'), ''];
  const cells = [
    links('case', [toScopeCaseId(entry.definition.id)]),
    [entry.judged.title, muted(place && ` (${place})`)],
    was ? statusSpan(was) : muted('not run'),
    ...now,
  ];
  return { cells, statuses: [status] };
}

function changeBlocks(baseline: EvidenceIndex, report: ReportFacts): Block[] {
  const resultBefore = indexBaselineResults(baseline);
  const blocks = report.ledger.flatMap((entry) => {
    const earlier = resultBefore(entry);
    const before = earlier && findDecisiveCapture(earlier, report);
    const now = findDecisiveCapture(entry.deciding, report);
    if (!before || !now || !wasRepeated(baseline, entry)) return [];
    return replyChangeBlock(before, now, [bold(entry.key), `, from ${before.id} to ${now.id}.`]) ?? [];
  });
  return [
    heading(2, 'What changed in the replies'),
    ...(blocks.length ? blocks : [paragraph('No reply that could be compared has changed.')]),
    note(
      "The last reply of each repeated case is compared, apart from its ID, its headers, the server's own version and what was redacted. The whole replies are in each case's captures.",
    ),
  ];
}

/** For the summary: how many findings are in each state, with the closed ones first. */
export function retestTally(report: ReportFacts): Block[] {
  if (!findBaselineDelivery(report)) return [];
  const states = rankFindings(report)
    .toSorted((a, b) => Number(isClosed(b.state)) - Number(isClosed(a.state)))
    .flatMap(({ state }) => (state ? findingStateSpan(state).text.toLowerCase() : []));
  const counts = groupByValue(states, (state) => state).map((same) => `${same.length} ${same[0]}`);
  return counts.length ? [paragraph([bold('After the re-test: '), `${counts.join('; ')}.`])] : [];
}

export function regressionBlocks(report: ReportFacts): Block[] {
  const names = findRegressions(report).map(({ key }) => key);
  if (names.length === 0) return [];
  const lead = {
    text: names.length > 1 ? `${names.length} regressions. ` : 'Regression. ',
    style: 'bold',
    tone: 'FAIL',
  } as const;
  return [paragraph([lead, `${joinAtMost(names, 6)} passed before, and ${names.length > 1 ? 'fail' : 'fails'} now.`])];
}

export function retestSection(report: ReportFacts): Block[] {
  const baseline = findBaselineDelivery(report);
  if (!baseline) return [];
  const { runs, ledger, review } = report;
  const resultBefore = indexBaselineResults(baseline);
  const isNotable = (requirement: LedgerEntry): boolean => {
    const { status } = requirement.deciding;
    return !requirement.removed && (status === 'FAIL' || status !== resultBefore(requirement)?.status);
  };
  const after = listTestsAfter(runs, baseline);
  const was = describeVersions(withoutSurveys(runs.slice(0, baseline.runs.length)).slice(-1));
  const now = describeVersions(after);
  const agreements = after.flatMap(({ retest }) => {
    if (!retest?.agreement) return [];
    const { by, reference, covers } = retest.agreement;
    return `${joinList(covers.map((excess) => EXCESSES[excess])) || 'the re-test'}, agreed by ${by} (${reference})`;
  });
  const states = (review.findings ?? []).map((finding): Text[] => [
    finding.id,
    finding.title ?? '',
    findingStateSpan(decideFindingState(finding, report)),
  ]);
  return [
    sectionHeading('retest'),
    facts([
      ['Version before', `${was} (delivery ${baseline.delivery})`],
      ['Version re-tested', now],
      ['Beyond the terms', [...new Set(agreements)].join('\n')],
    ]),
    ...regressionBlocks(report),
    ...(states.length
      ? [heading(2, 'State of each finding'), table(['ID', 'Finding', 'State'], [0.7, 4.6, 1.6], states)]
      : []),
    heading(2, 'Before and after'),
    {
      ...table(['Case', 'Title', `Before (${was})`, `Re-test (${now})`, 'Change'], [0.45, 3.3, 1.25, 1.3, 0.9], []),
      rows: ledger
        .toSorted((a, b) => Number(wasRepeated(baseline, b)) - Number(wasRepeated(baseline, a)))
        .flatMap((entry) => [entry, ...(entry.requirements ?? []).filter(isNotable)])
        .map((entry) => caseRow(entry, baseline, resultBefore(entry)?.status, hasSeveralPaths(report))),
    },
    note([
      'A case that was not repeated keeps its earlier verdict, which says nothing of the new version.',
      ledger.some(({ requirements }) => requirements)
        ? ' Under a set stand those of its requirements that fail or have changed.'
        : '',
    ]),
    ...toolChangeBlocks(baseline, report),
    ...changeBlocks(baseline, report),
  ];
}
