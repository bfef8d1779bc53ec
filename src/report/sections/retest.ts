import type { EvidenceIndex, Finding, Status } from '../../formats/index.js';
import type { Standing } from '../../store/ledger.js';
import { listed } from '../../words.js';
import { links, type ReportFacts, statusSpan } from '../facts.js';
import { type Block, bold, facts, heading, muted, note, type Text, table } from '../model.js';

const EXCESSES = { late: 'a late re-test', further: 'a further re-test', 'changed-endpoint': 'a changed endpoint' };

/** The last delivery before the latest re-test. */
export function baselineOf({ runs, earlier }: ReportFacts): EvidenceIndex | undefined {
  return earlier.findLast((index) => index.runs.length < runs.length);
}

function statusAt(baseline: EvidenceIndex, { results }: Standing): Status | undefined {
  return results.findLast(({ run }) => Number(run) <= baseline.runs.length)?.status;
}

function wasRepeated(baseline: EvidenceIndex, { leading }: Standing): boolean {
  return Number(leading.run) > baseline.runs.length;
}

/** From the results alone. Nothing in the review can resolve a finding. */
export function stateOf(finding: Finding, report: ReportFacts): string | undefined {
  const baseline = baselineOf(report);
  if (!baseline) return undefined;
  if (!baseline.findings.some(({ id }) => id === finding.id)) return 'New';
  const statuses = report.ledger
    .filter(
      ({ definition, results }) =>
        finding.cases.includes(definition.id) && results.some(({ status }) => status === 'FAIL'),
    )
    .map((standing) => (wasRepeated(baseline, standing) ? standing.leading.status : 'UNKNOWN'));
  if (statuses.length && statuses.every((status) => status === 'PASS')) return 'Resolved';
  if (!statuses.includes('FAIL')) return 'Undetermined';
  return statuses.includes('PASS') ? 'Partly resolved' : 'Unresolved';
}

function changeOf(before: Status | undefined, after: Status): Text {
  if (before === 'PASS' && after === 'FAIL') return { text: 'Regression', style: 'bold', tone: 'FAIL' };
  if (before === after) return 'No change';
  return after === 'PASS' ? bold('Now passes') : 'Changed';
}

export function retestSection(report: ReportFacts): Block[] {
  const baseline = baselineOf(report);
  if (!baseline) return [];
  const { runs, ledger } = report;
  const [before, after] = [runs.slice(0, baseline.runs.length), runs.slice(baseline.runs.length)];
  const versions = (some: typeof runs): string =>
    listed([...new Set(some.map(({ conditions }) => conditions.target.declaredVersion))]);
  const agreements = after.flatMap(({ run, retest }) => {
    if (!retest?.agreement) return [];
    const { by, reference, covers } = retest.agreement;
    return `Run ${run}: ${listed(covers.map((excess) => EXCESSES[excess])) || 'the re-test'}, agreed by ${by} (${reference}).`;
  });
  const rows = ledger.map((standing): Text[] => {
    const was = statusAt(baseline, standing);
    const { status } = standing.leading;
    const now = wasRepeated(baseline, standing)
      ? [statusSpan(status), changeOf(was, status)]
      : [muted('not repeated'), ''];
    return [links('case', [standing.definition.id]), standing.path, was ? statusSpan(was) : muted('no result'), ...now];
  });
  return [
    heading(1, 'Re-test'),
    facts([
      ['Version before', `${versions(before.slice(-1))} (delivery ${baseline.delivery})`],
      ['Version re-tested', versions(after)],
      ['Beyond the terms', agreements.join('\n')],
    ]),
    table(['Case', 'Path', 'Before', 'Re-test', 'Change'], [1, 1, 1.2, 1.2, 1], rows),
    note('A case that was not repeated keeps its earlier verdict, which says nothing of the new version.'),
  ];
}
