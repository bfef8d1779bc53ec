import type { EvidenceIndex, Finding, Status } from '../../formats/index.js';
import type { Standing } from '../../store/ledger.js';
import { listed } from '../../words.js';
import { links, type ReportFacts, statusSpan } from '../facts.js';
import { type Block, bold, facts, heading, muted, note, type Text, table } from '../model.js';

const EXCESSES = {
  late: 'a late re-test',
  further: 'a further re-test',
  'changed-endpoint': 'a changed endpoint or sign-in',
};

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

/** A passive check also passes if the exchange that it faulted did not come about this time. */
function causesWereSettled({ definition, path, results, leading }: Standing, { runs, ledger }: ReportFacts): boolean {
  const failure = results.findLast(({ status }) => status === 'FAIL');
  const blamed =
    failure?.attempts.at(-1)?.comparisons.flatMap(({ observed }) => observed.match(/E-\d+-\d+/g) ?? []) ?? [];
  const captures =
    runs[Number(failure?.run) - 1]?.captures.filter(({ id, role }) => blamed.includes(id) && role !== 'opening') ?? [];
  return ledger
    .filter(
      (other) =>
        other.path === path &&
        other.definition.id !== definition.id &&
        captures.some((capture) => capture.case === other.definition.id),
    )
    .every((other) => other.leading.run === leading.run && ['PASS', 'FAIL'].includes(other.leading.status));
}

/** From the results alone. Nothing in the review can resolve a finding. */
export function stateOf(finding: Finding, report: ReportFacts): string | undefined {
  const baseline = baselineOf(report);
  const failed = report.ledger.filter(
    ({ definition, results }) =>
      finding.cases.includes(definition.id) && results.some(({ status }) => status === 'FAIL'),
  );
  if (!baseline)
    return failed.length && failed.every(({ leading }) => leading.status === 'PASS') ? 'Passed later' : undefined;
  if (!baseline.findings.some(({ id }) => id === finding.id)) return 'New';
  const statuses = failed.map((standing) => {
    const { status } = standing.leading;
    return wasRepeated(baseline, standing) && (status !== 'PASS' || causesWereSettled(standing, report))
      ? status
      : 'UNKNOWN';
  });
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
