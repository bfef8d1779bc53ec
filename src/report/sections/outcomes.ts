import { joinList, pluralize } from '../../common/text.js';
import { findEarlierVersion } from '../../engagement/corrected-cases.js';
import { isExecuted, isOpen, isWaiting } from '../../engagement/deciding-result.js';
import { findBaselineDelivery, indexBaselineResults } from '../../engagement/finding-states.js';
import { countByStatus, type LedgerEntry } from '../../engagement/ledger.js';
import { describeObtained } from '../../judge/coverage.js';
import {
  byCase,
  findPathConditions,
  groupByValue,
  isCarriedOver,
  links,
  listStatuses,
  type ReportFacts,
  statusSpan,
} from '../facts.js';
import { listFindingsOnCase } from '../finding-order.js';
import { type Block, joined, muted, note, type Row, type Text, withoutEmptyColumns } from '../model.js';
import { sectionHeading, sectionLink } from '../section-names.js';
import { describeCorrection } from './corrected-cases.js';

function varies(entry: LedgerEntry, report: ReportFacts): boolean {
  const { results, requirements } = entry;
  if (requirements) return requirements.some((each) => varies(each, report));
  const { earlier } = report;
  // Only runs between two deliveries are of the same thing; a re-test is expected to differ.
  const countDeliveriesBefore = (run: string): number => earlier.filter(({ runs }) => Number(run) > runs.length).length;
  // Nor does a case vary that was waiting, or for which a prerequisite was missing.
  const verdicts = results.filter(({ status, reasonCode }) => status !== 'BLOCKED' && !isWaiting(reasonCode));
  return verdicts.some((result, index) => {
    // A case that was corrected in between asked the server something else.
    const version = findEarlierVersion(entry, result);
    const before = verdicts.slice(0, index).findLast((each) => findEarlierVersion(entry, each) === version);
    return (
      before !== undefined &&
      before.status !== result.status &&
      countDeliveriesBefore(before.run) === countDeliveriesBefore(result.run)
    );
  });
}

export function listRemarks(entry: LedgerEntry, report: ReportFacts): string[] {
  const { deciding } = entry;
  const conditions = findPathConditions(entry, report);
  const remarks: string[] = [];
  if (varies(entry, report)) remarks.push('varying');
  if (deciding.obtained === 'observed' && conditions?.clientDiffers) remarks.push('client differs from the scope');
  const correction = describeCorrection(entry, report);
  if (correction) remarks.push(correction);
  else if (entry.changed === 'rerun') remarks.push('definition changed after it first ran');
  if (entry.changed === 'stale') remarks.push('definition changed after it last ran');
  if (entry.moved) remarks.push('path or identity changed after it last ran');
  if (entry.removed) remarks.push('removed from the scope after it ran');
  return remarks;
}

/** How the verdict was obtained, unless by script. If there is an executed verdict and an outside one, both are named. */
export function describeBasis({ deciding, results, requirements }: LedgerEntry): string[] {
  if (requirements) {
    const stated = requirements.filter((each) => each.deciding.obtained === 'stated');
    return stated.length ? [`${pluralize(stated.length, 'requirement')} stated`] : [];
  }
  const { obtained, trials, period } = deciding;
  const others = results.filter((each) => each.period === period && each.obtained !== 'not-executed');
  const other = others.findLast((each) => isExecuted(each) !== isExecuted(deciding));
  const basis: string[] = [];
  if (trials) basis.push(`${countByStatus(trials.series).PASS} of ${trials.agreed} trials`);
  if (obtained !== 'scripted' && obtained !== 'not-executed') basis.push(describeObtained(deciding));
  if (other) basis.push(`${other.obtained}: ${other.status}`);
  return basis;
}

function describeOutcome(entry: LedgerEntry, report: ReportFacts): string {
  const baseline = findBaselineDelivery(report);
  const before = baseline && indexBaselineResults(baseline)(entry)?.status;
  const history: string[] = [];
  if (isCarriedOver(entry, report)) history.push('not repeated');
  else if (before && before !== entry.deciding.status) history.push(`was ${before}`);
  return [...describeBasis(entry), ...listRemarks(entry, report), ...history].join('; ');
}

/** Paths on which a case came out alike share a line. */
function resultCell(entries: LedgerEntry[], hasPaths: boolean, report: ReportFacts): Text {
  const outcomes = entries.map((entry) => ({ entry, remarks: describeOutcome(entry, report) }));
  const lines = groupByValue(outcomes, ({ entry, remarks }) => [entry.deciding.status, remarks]).map((same): Text => {
    const [{ entry, remarks }] = same;
    const paths = hasPaths ? ` on ${joinList(same.map((each) => each.entry.path))}` : '';
    return [statusSpan(entry.deciding.status), paths, muted(remarks && `\n${remarks}`)];
  });
  return joined(lines, '\n');
}

function outcomeRow(entries: [LedgerEntry, ...LedgerEntry[]], hasPaths: boolean, report: ReportFacts): Row {
  const [first] = entries;
  const reasons = new Set(entries.filter(isOpen).map(({ deciding }) => deciding.reason));
  return {
    cells: [
      links('case', [first.definition.id]),
      [first.judged.title, ...[...reasons].map((reason) => muted(`\n${reason}`))],
      resultCell(entries, hasPaths, report),
      links('finding', listFindingsOnCase(first, report)),
    ],
    statuses: listStatuses(entries),
  };
}

export function outcomesSection(report: ReportFacts): Block[] {
  const { ledger } = report;
  const paths = [...new Set(ledger.map(({ path }) => path))];
  const hasPaths = paths.length > 1;
  const rows = byCase(ledger).map((entries) => outcomeRow(entries, hasPaths, report));
  const header = ['Case', 'What was tested', paths.length === 1 ? `Result on ${paths[0]}` : 'Result', 'Findings'];
  const widths = hasPaths ? [0.55, 3.3, 2, 1.05] : [0.55, 3.6, 1.7, 1.05];
  return [
    sectionHeading('results'),
    withoutEmptyColumns({ kind: 'table', header, widths, rows }),
    note([
      'This is the verdict that counts for each case. Unless it says otherwise, it was scripted: the harness sent the requests itself. ',
      ledger.some((entry) => varies(entry, report))
        ? '"Varying" means that two runs on the same version disagreed. '
        : '',
      'Every attempt is under ',
      sectionLink('cases'),
      ', and the statuses are defined under ',
      sectionLink('reading'),
      '.',
    ]),
  ];
}
