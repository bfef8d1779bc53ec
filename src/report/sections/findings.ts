import { joinList } from '../../common/text.js';
import { isClosed } from '../../engagement/finding-states.js';
import type { Finding } from '../../formats/index.js';
import { describeCorrections } from '../../judge/corrected-verdict.js';
import { listFindingEntries } from '../cited-results.js';
import { anchors, evidenceLinks, findingStateSpan, links, priorityBadge, type ReportFacts } from '../facts.js';
import { findingEvidenceBlocks } from '../finding-evidence.js';
import { type RankedFinding, rankFindings } from '../finding-order.js';
import { markdown } from '../markdown.js';
import { type Block, bold, joined, labelled, muted, paragraph, type Text } from '../model.js';
import { estimatePages } from '../page-estimate.js';
import { sectionHeading, sectionLink } from '../section-names.js';
import { faultClassText } from './areas.js';
import { describeStateReason, followUpBlocks } from './finding-follow-up.js';

const UPSTREAM = {
  'issue-opened': 'A new issue was opened',
  'evidence-added': 'Evidence was added to an existing issue',
  'not-reported': 'Not reported',
  resolved: 'Resolved upstream',
  'not-upstream': 'Not an upstream defect',
};

const LESSER: ((ranked: RankedFinding) => boolean)[] = [
  ({ state }) => isClosed(state),
  ({ finding }) => finding.priority === 'note',
  ({ finding }) => finding.priority === 'low',
];

const WITHDRAWAL = 'It rests on a verdict of evpack that has since been corrected.';

function upstreamText({ state, url }: NonNullable<Finding['upstream']>): Text {
  return [UPSTREAM[state], muted(' (as the consultant states)'), ...(url ? ['\n', { text: url, url }] : [])];
}

function listEvidence({ cases, evidence = [] }: Finding, { ledger, index }: ReportFacts): string[] {
  const results = listFindingEntries(cases, ledger).flatMap((each) => each.results);
  const unblocked = results.filter(({ status }) => status !== 'BLOCKED');
  // A draft may name evidence that does not exist.
  const indexed = [...index.evidence, ...index.withdrawn];
  const cited = evidence.filter((each) => indexed.some((entry) => entry.id === each));
  return [...new Set([...cited, ...(unblocked.length ? unblocked : results).flatMap((each) => each.evidence)])];
}

/** What every finding has, in one line under its heading. */
function referenceLine({ finding, state }: RankedFinding, report: ReportFacts): Block {
  const { cases, reviewedBy } = finding;
  // The cover names whoever has read the whole of this text.
  const isApproved = report.approvals.some(({ changed }) => !changed);
  const evidence = listEvidence(finding, report);
  const parts: (Text | undefined | false)[] = [
    state && !isClosed(state) && findingStateSpan(state),
    cases.length > 0 && [cases.length > 1 ? 'Cases ' : 'Case ', ...links('case', cases)],
    evidence.length > 0 && ['Evidence ', ...evidenceLinks(evidence)],
    reviewedBy ? `Reviewed by ${reviewedBy}` : !isApproved && 'Not yet reviewed',
  ];
  const text = joined(
    parts.flatMap((part) => (part ? [part] : [])),
    '  ·  ',
  );
  return { kind: 'paragraph', text, small: true, keepWithNext: true };
}

/** Its badge and its failure still stand below, so that it is closed has to be as plain as they are. */
const closedMark = ({ state }: RankedFinding): Block[] =>
  isClosed(state) ? [{ kind: 'paragraph', text: findingStateSpan(state), large: true, keepWithNext: true }] : [];

function findingBlock(ranked: RankedFinding, report: ReportFacts): Block {
  const { finding, state } = ranked;
  const { id, title = 'Not yet written', upstream, fault } = finding;
  const prose = (label: string, text = ''): Block[] => labelled(label, markdown(text, report));
  const fact = (label: string, text: Text | undefined | false): Block[] =>
    labelled(label, text ? [paragraph(text)] : []);
  const blocks: Block[] = [
    {
      kind: 'heading',
      level: 2,
      text: `${id}  ${title}`,
      anchor: anchors.finding(id),
      findingId: id,
      badge: priorityBadge(finding),
    },
    ...closedMark(ranked),
    referenceLine(ranked, report),
    ...fact('Text', finding.drafted && bold('Drafted by evpack, and not yet accepted by the consultant')),
    ...fact(
      'Withdrawn because',
      state?.name === 'withdrawn' && `${WITHDRAWAL} ${describeCorrections(state.corrections)}`,
    ),
    ...fact('Why', describeStateReason(state)),
    ...prose('Observed', finding.observed),
    ...prose('Inferred, not observed', finding.inferred),
    ...prose('Impact', finding.impact),
    ...prose('Recommendation', finding.recommendation),
    ...prose('Acceptance check', finding.acceptance),
    ...followUpBlocks(finding, state, report),
    ...fact('Fault class', fault && faultClassText(fault)),
    ...fact('Upstream', upstream && upstreamText(upstream)),
    ...findingEvidenceBlocks(finding, report),
  ];
  return { kind: 'group', blocks };
}

/** One of more than half a page usually gets a page of its own. */
function estimateFindingPages(block: Block, { theme }: ReportFacts): number {
  const pages = estimatePages([block], theme);
  return pages < 0.5 ? pages + 0.1 : Math.max(1, pages);
}

/**
 * The findings for the body, and for an appendix those that would take it past `maxPages`: first the closed ones, then
 * the notes, then those of low priority. Each keeps its evidence. The most pressing ones never move, however long.
 */
export function findingsSections(report: ReportFacts, maxPages: number): { body: Block[]; appendix: Block[] } {
  const all = rankFindings(report).map((ranked) => ({ ...ranked, block: findingBlock(ranked, report) }));
  if (all.length === 0)
    return { body: [sectionHeading('findings'), paragraph('There are no findings.')], appendix: [] };
  let kept = all;
  for (const isLesser of LESSER) {
    const rest = kept.filter((each) => !isLesser(each));
    const pages = kept.reduce((sum, { block }) => sum + estimateFindingPages(block, report), 0);
    if (pages > maxPages && rest.length > 0) kept = rest;
  }
  const moved = all.filter((each) => !kept.includes(each));
  const body = [sectionHeading('findings'), ...kept.map(({ block }) => block)];
  if (moved.length === 0) return { body, appendix: [] };
  const ids = joinList(moved.map(({ finding }) => finding.id));
  const text = ['The appendix ', sectionLink('furtherFindings'), ` has the closed or less pressing ones: ${ids}.`];
  return {
    body: body.toSpliced(1, 0, { kind: 'paragraph', text, small: true, keepWithNext: true }),
    appendix: [sectionHeading('furtherFindings'), ...moved.map(({ block }) => block)],
  };
}
