/** What a finding shows of its evidence: a sentence for each result, and an excerpt of the exchange behind it. */
import { pluralize } from '../common/text.js';
import type { RunResult } from '../engagement/deciding-result.js';
import type { LedgerEntry } from '../engagement/ledger.js';
import { resultKey } from '../formats/ids.js';
import type { Capture, Comparison, Finding } from '../formats/index.js';
import { hasPlaceholder } from '../formats/placeholders.js';
import { describeObtained } from '../judge/coverage.js';
import { findSentence } from '../judge/first-edition-sentences.js';
import { formatSentence } from '../judge/sentences/sentence.js';
import { getHeader } from '../protocol/headers.js';
import { readRequestMethod, readResult } from '../protocol/replies.js';
import { findDecisiveAttempt, findDecisiveCapture, listCitedResults, listFindingEntries } from './cited-results.js';
import { findFailingPage } from './excerpt/pages.js';
import type { Excerpt } from './excerpt/shorten.js';
import { buildChosenExcerpt, buildReplyExcerpt, buildRequestExcerpt } from './excerpts.js';
import type { ReportFacts } from './facts.js';
import { type Block, bold, code, heading, muted, note, paragraph, type Text } from './model.js';
import { replyChangeBlock } from './reply-changes.js';
import { listScreenshots, statementText } from './sections/results.js';

const MAX_SENTENCES = 6;
/** Further results of a finding get their sentence, and a link to their exchange. */
const MAX_EXCHANGES = 2;

interface Context {
  finding: Finding;
  report: ReportFacts;
  /** The captures that the finding has quoted already, since requirements share theirs. */
  shown: Set<string>;
  /** The failures that it has described, each as its operation and sentences. */
  described: Set<string>;
}

const keepTogether = (blocks: Block[]): Block => ({ kind: 'group', blocks });

function codeBlocks({ lines, marked }: Excerpt, caption: Text): Block[] {
  return lines.length ? [keepTogether([{ kind: 'code', text: lines.join('\n'), caption, marked }])] : [];
}

function describeRequest({ request, transport }: Capture, excerpt: Excerpt): string {
  const hasSession = getHeader(request.headers, 'mcp-session-id') !== undefined || transport === 'sse';
  const needs = [
    hasSession && request.method !== 'GET' && 'an open session',
    excerpt.lines.some(hasPlaceholder) && 'your own values for those that are redacted',
  ].filter((need) => typeof need === 'string');
  return [
    transport === 'stdio' ? ', one line on standard input.' : '.',
    excerpt.isShortened ? ' Shortened; the script has all of it.' : '',
    needs.length ? ` It needs ${needs.join(', and ')}.` : '',
  ].join('');
}

function exchangeBlocks(capture: Capture, failures: Comparison[], { finding, shown, report }: Context): Block[] {
  shown.add(capture.id);
  const path = finding.excerpt?.evidence === capture.id ? finding.excerpt.path : undefined;
  const chosen = path === undefined ? undefined : buildChosenExcerpt(capture, path, failures);
  const request = buildRequestExcerpt(capture);
  const reply = chosen ?? buildReplyExcerpt(capture, failures);
  const file = report.index.evidence.find(({ id }) => id === capture.id)?.file;
  const remarks = [
    reply.marked.length > 0 && ' The failing spot is marked.',
    reply.hasInnerJson && ' JSON inside a string is shown between « and ».',
    (reply.isShortened || chosen !== undefined) && ` Shortened. All of it is in ${file}.`,
  ].filter((remark) => typeof remark === 'string');
  const part = chosen && path ? [', at ', code(path)] : [];
  return [
    ...codeBlocks(request, [bold('Request'), describeRequest(capture, request)]),
    ...codeBlocks(reply, [
      bold(capture.purpose === 'file' ? 'File' : 'Response'),
      ...part,
      `, from ${capture.id}.`,
      ...remarks,
    ]),
  ];
}

function sentenceBlocks(result: RunResult, capture: Capture | undefined): Block[] {
  const { comparisons = [], reason = result.reason } = findDecisiveAttempt(result) ?? {};
  const unmet = comparisons.filter(({ met }) => (result.status === 'FAIL' ? met === false : met === null));
  if (result.statement) return [paragraph(statementText(result.statement))];
  if (unmet.length === 0) return [paragraph(reason)];
  const isToolCall = capture !== undefined && readRequestMethod(capture) === 'tools/call';
  const [first = '', ...others] = unmet.map((each) => formatSentence(findSentence(each, isToolCall), each.met));
  const rest = unmet.length - MAX_SENTENCES;
  const blocks = [
    paragraph(bold(first)),
    ...others.slice(0, MAX_SENTENCES - 1).map(paragraph),
    ...(rest > 0 ? [note(`The record has ${pluralize(rest, 'more expectation')} of this kind.`)] : []),
  ];
  return [{ kind: 'callout', tone: result.status, blocks }];
}

/** Where a failure was mended, only what differs from it is worth showing. */
function changeBlock(result: RunResult, entry: LedgerEntry, now: Capture, report: ReportFacts): Block | undefined {
  const failure = result.status === 'PASS' && entry.results.findLast(({ status }) => status === 'FAIL');
  const before = failure && findDecisiveCapture(failure, report);
  if (!before) return undefined;
  // Where an error became a result, or the other way round, everything differs.
  if ((readResult(before) === undefined) !== (readResult(now) === undefined))
    return codeBlocks(buildReplyExcerpt(now, []), [bold('Response'), ` now, from ${now.id}.`])[0];
  return replyChangeBlock(before, now, [bold('What changed in the response'), `, from ${before.id} to ${now.id}.`]);
}

function resultBlocks(result: RunResult, entry: LedgerEntry, context: Context): Block[] {
  const { report, shown, described, finding } = context;
  const { status, obtained } = result;
  const attempt = findDecisiveAttempt(result);
  const unmet = attempt?.comparisons.filter(({ met }) => met === false) ?? [];
  const last = findDecisiveCapture(result, report);
  const { capture, failures } = last ? findFailingPage(last, unmet, attempt?.evidence ?? [], report) : { failures: [] };
  const basis = obtained === 'scripted' ? '' : `, ${describeObtained(result)}`;
  const name = `${resultKey(result)}, run ${result.run} (${status}${basis})`;
  const sentences = sentenceBlocks(result, capture);
  const isChosen = capture !== undefined && finding.excerpt?.evidence === capture.id;
  const description = JSON.stringify([capture?.operation, sentences]);
  if (unmet.length && described.has(description) && !isChosen)
    return [note(`${name} failed in the same way${capture ? `, in ${capture.id}` : ''}.`)];
  described.add(description);
  const requirement: Block = {
    kind: 'paragraph',
    text: `The requirement: ${entry.judged.title}`,
    small: true,
    keepWithNext: true,
  };
  const blocks = [
    heading(3, `Evidence: ${name}`),
    ...(entry.judged.requirement && status !== 'PASS' ? [requirement] : []),
    ...sentences,
  ];
  if (!capture || shown.has(capture.id)) return blocks;
  const change = !isChosen && changeBlock(result, entry, capture, report);
  if (change) {
    shown.add(capture.id);
    return [...blocks, change];
  }
  const hasRoom = isChosen || shown.size < MAX_EXCHANGES;
  return [
    ...blocks,
    ...(hasRoom ? exchangeBlocks(capture, failures, context) : [note(`The exchange is ${capture.id}.`)]),
  ];
}

/** One that was withdrawn, or is an attachment, is only linked. */
function citedCaptureBlocks(id: string, context: Context): Block[] {
  const capture = context.shown.has(id) ? undefined : context.report.capture(id);
  return capture ? [heading(3, `Evidence: ${id}, ${capture.operation}`), ...exchangeBlocks(capture, [], context)] : [];
}

function scriptBlocks({ id }: Finding, { scripts, index }: ReportFacts): Block[] {
  const script = scripts.get(id);
  if (!script) return [];
  if (script.obstacles) return [note([code(script.name), ` has nothing to replay. ${script.obstacles.join(' ')}`])];
  const folder = muted(` (in the pack, under data/deliveries/${index.delivery}/reproduce/)`);
  return [paragraph([bold('To reproduce it: '), code(`node ${script.name}`), folder])];
}

/** Everything under a finding's prose: sentences, excerpts, screenshots and its script, with their own headings. */
export function findingEvidenceBlocks(finding: Finding, report: ReportFacts): Block[] {
  const entries = listFindingEntries(finding.cases, report.ledger);
  const context = { finding, report, shown: new Set<string>(), described: new Set<string>() };
  const results = listCitedResults(entries).flatMap((result) => {
    const entry = entries.find((each) => each.results.includes(result));
    return entry ? resultBlocks(result, entry, context) : [];
  });
  const cited = [...(finding.excerpt ? [finding.excerpt.evidence] : []), ...(finding.evidence ?? [])];
  const blocks = [
    ...results,
    ...entries.flatMap((entry) => entry.results).flatMap((result) => listScreenshots(result, report)),
    ...cited.flatMap((id) => citedCaptureBlocks(id, context)),
  ];
  // The script's line would otherwise often stand alone on a page.
  return [...blocks.slice(0, -1), keepTogether([...blocks.slice(-1), ...scriptBlocks(finding, report)])];
}
