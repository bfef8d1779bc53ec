import { anchors, links, type ReportFacts } from '../facts.js';
import { type Block, code, heading, muted, note, type Span, type Text, table } from '../model.js';

const REDACTION = {
  redacted: 'redacted',
  'nothing-found': 'none found',
  withheld: 'withheld',
  'not-scanned': 'not scanned',
};

const hashed = ({ file, sha256 }: { file: string; sha256: string }): Span[] => [
  { text: `${file}\n` },
  { ...code(sha256), tone: 'muted' },
];

export function indexSection({ index }: ReportFacts): Block[] {
  const rows = index.evidence.map((entry) => ({
    anchor: anchors.evidence(entry.id),
    cells: [
      [entry.id, muted(entry.role === 'case' ? '' : `\n${entry.role}`), muted(entry.origin ? `\n${entry.origin}` : '')],
      links('case', [entry.case]),
      [...hashed(entry), muted(entry.reviewed ? `\nThe consultant states: ${entry.reviewed}` : '')],
      [`${entry.size} B`, muted(`\n${REDACTION[entry.redaction]}${entry.redactedAfterRun ? ' later' : ''}`)],
    ],
  }));
  const attachments = index.attachments.map((entry): Text[] => [
    entry.title,
    [
      ...hashed(entry),
      muted(
        `\n${entry.scanned ? 'Scanned for secrets.' : 'Not text, so not scanned for secrets.'}${entry.reviewed ? ` The consultant states: ${entry.reviewed}` : ''}`,
      ),
    ],
  ]);
  const withdrawn = index.withdrawn.map((entry) => ({
    anchor: entry.id && anchors.evidence(entry.id),
    cells: [hashed(entry), `From delivery ${entry.delivery}: ${entry.reason}`],
  }));
  return [
    heading(1, 'Evidence index'),
    note(`${index.hashes} The pack's manifest also lists this report and the index itself.`),
    { ...table(['ID', 'Case', 'File and SHA-256', 'Size, redaction'], [66, 44, 298, 71], []), rows },
    heading(2, 'Other records'),
    table(
      ['File and SHA-256', 'Size'],
      [408, 71],
      index.records.map((entry) => [hashed(entry), `${entry.size} B`]),
    ),
    ...(attachments.length
      ? [
          heading(2, 'Attachments, supplied by the consultant'),
          table(['Title', 'File and SHA-256'], [1, 2], attachments),
        ]
      : []),
    ...(withdrawn.length
      ? [heading(2, 'Withdrawn files'), { ...table(['File and SHA-256', 'Reason'], [2, 1], []), rows: withdrawn }]
      : []),
  ];
}
