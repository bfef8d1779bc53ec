import type { Finding } from '../../formats/index.js';
import { countsOf, isOpen } from '../../store/ledger.js';
import { capitalised, counted } from '../../words.js';
import { byCase, links, type ReportFacts, statusSpan } from '../facts.js';
import { markdown, wording } from '../markdown.js';
import { type Block, bold, heading, muted, note, paragraph, type Text, table } from '../model.js';
import { stateOf } from './retest.js';

const PRIORITIES = ['critical', 'high', 'medium', 'low', 'note', undefined];
const DECISIONS = { ready: 'Ready', conditional: 'Ready on conditions', 'not-ready': 'Not ready' };

export function byPriority(findings: Finding[] = []): Finding[] {
  return findings.toSorted((a, b) => PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority));
}

function decisionOf({ scope, review: { decision } }: ReportFacts): Block {
  const question = scope.decision === undefined ? [] : [paragraph({ text: scope.decision, style: 'italic' })];
  const answer = decision
    ? [paragraph(bold(`Decision: ${DECISIONS[decision.outcome]}`)), ...markdown(decision.text)]
    : [paragraph(bold('The consultant has recorded no decision.'))];
  return { kind: 'callout', blocks: [...question, ...answer] };
}

function findingsTable(report: ReportFacts): Block {
  const findings = byPriority(report.review.findings);
  if (findings.length === 0) return paragraph('There are no findings.');
  const rows = findings.map((finding): Text[] => [
    links('finding', [finding.id]),
    finding.title ?? muted('not yet written'),
    capitalised(finding.priority ?? 'not set'),
    links('case', finding.cases),
    bold(stateOf(finding, report) ?? ''),
  ]);
  return findings.some((finding) => stateOf(finding, report))
    ? table(['ID', 'Finding', 'Priority', 'Cases', 'State'], [0.7, 3.6, 0.9, 1, 1.2], rows)
    : table(['ID', 'Finding', 'Priority', 'Cases'], [0.7, 4.8, 0.9, 1], rows);
}

function openCases({ ledger }: ReportFacts): Block[] {
  const rows = ledger
    .filter(isOpen)
    .map(({ definition, path, leading }) => [
      links('case', [definition.id]),
      path,
      statusSpan(leading.status),
      leading.reason,
    ]);
  return rows.length
    ? [heading(2, 'Not settled'), table(['Case', 'Path', 'Status', 'Reason'], [0.7, 0.9, 1, 4.8], rows)]
    : [];
}

export function summarySection(report: ReportFacts): Block[] {
  const { scope, review, ledger, index, halts } = report;
  const stops = halts.filter(({ kind }) => kind === 'stop').length;
  const size = `${counted(ledger.length, 'result')}: one for each of ${counted(byCase(ledger).length, 'case')} on each of its paths.`;
  return [
    heading(1, 'Summary'),
    ...(scope.simulated ? wording('simulation') : []),
    decisionOf(report),
    ...markdown(review.summary ?? ''),
    heading(2, 'Results'),
    { kind: 'counts', counts: countsOf(ledger.map(({ leading }) => leading)) },
    note([
      size,
      stops ? ` Testing was stopped ${counted(stops, 'time')}; see the scope.` : '',
      ` The re-test window ends with ${index.retestUntil} (UTC).`,
    ]),
    heading(2, 'Findings'),
    findingsTable(report),
    ...openCases(report),
    heading(2, 'Contents'),
    { kind: 'contents' },
  ];
}
