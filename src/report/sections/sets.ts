/** A matrix for each requirement set: what failed first, what passed in brief, and what was not checked. */
import { joinAtMost, joinList, pluralize, truncate } from '../../common/text.js';
import { countByStatus, type LedgerEntry } from '../../engagement/ledger.js';
import { toScopeCaseId } from '../../formats/ids.js';
import type { RequirementSet } from '../../formats/index.js';
import {
  anchors,
  byCase,
  evidenceLinks,
  findPathConditions,
  findRecordedSet,
  groupByValue,
  links,
  type ReportFacts,
  statusSpan,
} from '../facts.js';
import {
  type Block,
  heading,
  joined,
  muted,
  note,
  paragraph,
  type Row,
  type Span,
  type Text,
  table,
  webLink,
} from '../model.js';
import { isUnsettled, listCurrentRequirements } from '../requirement-results.js';
import { sectionHeading } from '../section-names.js';
import { listScreenshots, statementText } from './results.js';

const CAVEATS: Record<RequirementSet['kind'], string> = {
  specification: 'It shows what these requirements found, and is no statement of conformance.',
  directory: 'It shows what these published rules found. Only their publisher decides what it accepts.',
  client: "It predicts from the client's documents and source. It does not stand for running that client.",
};

const MAX_REASON_LENGTH = 420;
const MAX_NAMES = 4;
const MAX_NAME_LENGTH = 80;
const MAX_EVIDENCE = 3;

const isForPerson = ({ judged, deciding }: LedgerEntry): boolean =>
  deciding.obtained === 'stated' || (judged.requirement?.test.manual !== undefined && deciding.status === 'UNKNOWN');

/** Those that a person judges are counted apart, so that neither kind hides the other. */
function describeRequirementCounts(sets: LedgerEntry[]): string {
  const all = sets.flatMap(listCurrentRequirements);
  const format = (entries: LedgerEntry[]): string =>
    joinList(
      Object.entries(countByStatus(entries.map(({ deciding }) => deciding))).flatMap(([status, count]) =>
        count ? `${count} ${status}` : [],
      ),
    );
  const byPerson = all.filter(isForPerson);
  const notChecked = all.filter(({ deciding }) => deciding.reasonCode === 'not-checked');
  const automated = all.filter((each) => !byPerson.includes(each) && !notChecked.includes(each));
  return [
    automated.length ? `Judged by evpack: ${format(automated)}.` : '',
    byPerson.length ? `For a person to judge: ${format(byPerson)}.` : '',
    notChecked.length ? `Not checked: ${notChecked.length}.` : '',
  ]
    .filter(Boolean)
    .join(' ');
}

const idLink = ({ judged: { requirement } }: LedgerEntry): Span =>
  webLink(requirement?.id ?? '', requirement?.sources[0]);

const titleCell = (entry: LedgerEntry): Text => [`${entry.judged.title} `, muted('('), idLink(entry), muted(')')];

function requirementCell(entry: LedgerEntry, set: RequirementSet): Text {
  const { id = '', level, doubt, readOn, sourceVersion, sources = [] } = entry.judged.requirement ?? {};
  const dating =
    (readOn !== set.readOn || sourceVersion !== set.sourceVersion) && `${sourceVersion}, read on ${readOn}`;
  const remarks = [id, level, doubt, set.changed?.includes(id) && "the firm's own", dating].filter(Boolean);
  const pages = sources.map((url, index) => webLink(index ? `source ${index + 1}` : 'source', url));
  return [entry.judged.title, muted(`\n${remarks.join('; ')}; `), ...joined(pages, ', ')];
}

/** Where a client harmlessly changes many places, the tools' names say more than a list that is cut off. */
function shortenReason({ judged, deciding }: LedgerEntry): string {
  const { reason, reasonCode, attempts } = deciding;
  const subjects = attempts.at(-1)?.subjects ?? [];
  if (reason.length <= MAX_REASON_LENGTH || reasonCode !== 'client-adapts' || subjects.length === 0)
    return truncate(reason, MAX_REASON_LENGTH);
  const names = subjects.map((name) => truncate(name, MAX_NAME_LENGTH));
  return `It is ${judged.requirement?.effect} without harm for ${joinAtMost(names, MAX_NAMES)}. More is in run.json.`;
}

function reasonCell(entry: LedgerEntry, { review }: ReportFacts): Text {
  const { definition, judged, deciding } = entry;
  const { statement, evidence, attempts, status } = deciding;
  const cited = attempts.at(-1)?.decisiveEvidence ?? evidence;
  const covers = (id: string): boolean =>
    id === definition.id || (status === 'FAIL' && id === toScopeCaseId(definition.id));
  const findings = (review.findings ?? []).filter(({ cases }) => cases.some(covers)).map(({ id }) => id);
  const manual = judged.requirement?.test.manual;
  const effect = status === 'FAIL' && judged.requirement?.effect;
  const text = manual ?? shortenReason(entry);
  const unnamed = statement ? cited : cited.filter((id) => !text.includes(id));
  const references = [evidenceLinks(unnamed.slice(-MAX_EVIDENCE)), links('finding', findings)].filter(
    ({ length }) => length,
  );
  return [
    effect ? { text: `Expected to be ${effect}. `, style: 'bold' as const } : '',
    statement ? statementText(statement) : text,
    references.length ? [' ', ...joined(references, '; ')] : '',
  ].flat();
}

function detailTable(
  entries: LedgerEntry[],
  set: RequirementSet,
  [firstColumn, lastColumn]: [string, string],
  report: ReportFacts,
): Block[] {
  // A server that is down gives every requirement the same reason.
  const rows = groupByValue(entries, (each) => (isUnsettled(each) ? each.deciding.reason : each.key)).map(
    (same): Row => {
      const [first] = same;
      const { status, obtained, run } = first.deciding;
      const what =
        same.length > 2
          ? [`${same.length} requirements`, muted(`\n${same.map(({ judged }) => judged.requirement?.id).join(', ')}`)]
          : joined(
              same.map((each) => requirementCell(each, set)),
              '\n',
            );
      const verdict = [statusSpan(status), muted(obtained === 'stated' ? `\nstated in run ${run}` : '')];
      return { cells: [what, verdict, reasonCell(first, report)], statuses: [status] };
    },
  );
  return rows.length ? [{ ...table([firstColumn, 'Verdict', lastColumn], [2.9, 0.75, 3.6], []), rows }] : [];
}

/** Required failures, then recommended ones, then what is open, then what a client changes without harm. */
function rankNotable({ deciding: { status, level, reasonCode } }: LedgerEntry): number {
  if (status === 'FAIL') return level === 'required' ? 1 : 2;
  if (status === 'BLOCKED' || status === 'UNKNOWN') return 3;
  return reasonCode === 'client-adapts' ? 4 : 0;
}

/** Two to a row, to keep a long list short. */
function metTable(entries: LedgerEntry[]): Block[] {
  const cells = entries.map(titleCell);
  const rows = cells.flatMap((cell, index) => (index % 2 ? [] : [[cell, cells[index + 1] ?? '']]));
  return rows.length ? [table([`Met: ${entries.length}`, ''], [1, 1], rows)] : [];
}

function leftOutTable(entries: LedgerEntry[]): Block[] {
  const describeWhy = ({ deciding: { reason, reasonCode } }: LedgerEntry): string =>
    reasonCode === 'not-observed' ? 'Nothing to which it applies was seen.' : reason;
  const rows = groupByValue(entries, describeWhy).map((same) => [
    same.length > 1 ? joined(same.map(idLink), ', ') : titleCell(same[0]),
    describeWhy(same[0]),
  ]);
  return rows.length ? [table(['Not checked, or not applicable', 'Why'], [1, 1], rows)] : [];
}

function matrixBlocks(entry: LedgerEntry, set: RequirementSet, report: ReportFacts): Block[] {
  const all = listCurrentRequirements(entry);
  const byPerson = all.filter(isForPerson);
  const automated = all.filter((each) => !byPerson.includes(each));
  const notable = automated.filter(rankNotable).sort((a, b) => rankNotable(a) - rankNotable(b));
  const withStatus = (status: string): LedgerEntry[] =>
    automated.filter((each) => each.deciding.status === status && !rankNotable(each));
  const revision = findPathConditions(entry, report)?.revision;
  return [
    paragraph([
      `On ${entry.path}${revision ? `, at revision ${revision}` : ''}: `,
      statusSpan(entry.deciding.status),
      `. ${describeRequirementCounts([entry])}`,
    ]),
    ...detailTable(notable, set, ['Requirement', 'What was seen'], report),
    ...detailTable(byPerson, set, ['For a person to judge', 'What to look at, or what was stated'], report),
    ...byPerson.flatMap(({ deciding }) => (deciding.status === 'FAIL' ? [] : listScreenshots(deciding, report))),
    ...metTable(withStatus('PASS')),
    ...leftOutTable(withStatus('NOT_APPLICABLE')),
  ];
}

function describeOrigin({ origin, version, changed = [] }: RequirementSet): string {
  if (origin === 'built-in') return `Built into evpack, version ${version}`;
  if (origin === 'firm') return `Written by the consultant's firm, version ${version}`;
  return `Built into evpack, and changed by the consultant's firm in ${pluralize(changed.length, 'requirement')}: ${joinList(changed)}`;
}

export function setsSection(report: ReportFacts): Block[] {
  const blocks = byCase(report.ledger.filter(({ requirements }) => requirements)).flatMap((entries): Block[] => {
    const { id } = entries[0].definition;
    const set = findRecordedSet(entries[0], report);
    if (!set) return [];
    return [
      heading(2, `${id}  ${set.title}`, anchors.matrix(id)),
      {
        kind: 'paragraph',
        text: `Source: ${set.sourceVersion}. Read on ${set.readOn}. Set: ${set.id}. ${describeOrigin(set)}. ${CAVEATS[set.kind]}`,
        small: true,
        keepWithNext: true,
      },
      ...entries.flatMap((entry) => matrixBlocks(entry, findRecordedSet(entry, report) ?? set, report)),
    ];
  });
  if (blocks.length === 0) return [];
  const lead = note(
    "A set is one case, and each of its requirements has a verdict of its own. Only a required one can fail the case. A rule that is second-hand or disputed counts as recommended. Every attempt is in the run's run.json.",
  );
  return [sectionHeading('sets'), lead, ...blocks];
}
