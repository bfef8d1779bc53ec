import type { Capture, Finding, Headers } from '../../formats/index.js';
import { stringifyJson, tryParseJson } from '../../json/exact.js';
import { lastReply } from '../../protocol/replies.js';
import type { RunResult } from '../../store/ledger.js';
import { capitalised } from '../../words.js';
import { anchors, evidenceLinks, links, type ReportFacts } from '../facts.js';
import { markdown } from '../markdown.js';
import { type Block, bold, facts, heading, note, paragraph } from '../model.js';
import { comparisonTable } from './cases.js';
import { stateOf } from './retest.js';
import { byPriority } from './summary.js';

const EXCERPT_LENGTH = 1200;

const ROUTINE_HEADER =
  /^(host|user-agent|accept|content-length|connection|keep-alive|date|transfer-encoding|cache-control|x-powered-by|access-control-.*|etag|vary)$/i;

function headerLines(headers: Headers = []): string[] {
  return headers.filter(([name]) => !ROUTINE_HEADER.test(name)).map(([name, value]) => `${name}: ${value}`);
}

function excerptOf(lead: string[], body: string): { text: string; isShortened: boolean } {
  const value = tryParseJson(body);
  const whole = [...lead, value === undefined ? body.trimEnd() : stringifyJson(value)].filter(Boolean).join('\n');
  const text = whole.slice(0, EXCERPT_LENGTH).split('\n').slice(0, 20).join('\n');
  return text === whole ? { text, isShortened: false } : { text: `${text}…`, isShortened: true };
}

function exchangeBlocks(capture: Capture, { index }: ReportFacts): Block[] {
  const { id, request, response, stream, error } = capture;
  const reply = lastReply([capture]);
  const status = response?.status === undefined ? '' : `HTTP ${response.status}`;
  const parts = [
    excerptOf([request.url ? `${request.method} ${request.url}` : '', ...headerLines(request.headers)], request.body),
    excerptOf(
      [status, ...headerLines(response?.headers), error?.message ?? ''],
      reply ? stringifyJson(reply) : (stream ?? response?.body ?? ''),
    ),
  ].filter(({ text }) => text);
  const file = index.evidence.find((entry) => entry.id === id)?.file;
  const extent = [
    parts.some(({ isShortened }) => isShortened) && 'Shortened. ',
    request.headers && 'Routine headers are left out. ',
  ]
    .filter(Boolean)
    .join('');
  return [
    ...parts.map(({ text }): Block => ({ kind: 'code', text })),
    note(['Request and response of ', ...links('evidence', [id]), `. ${extent}The whole capture is ${file}.`]),
  ];
}

function evidenceBlocks(result: RunResult, report: ReportFacts): Block[] {
  const attempt = result.attempts.at(-1);
  const captures = (attempt?.evidence ?? []).toReversed().slice(0, 30);
  const decisive = captures.map(report.capture).find((capture) => capture?.role === 'case');
  // A passive check rests on other cases' exchanges, and its comparison names those that matter.
  const isOwn = decisive?.case === result.case;
  return [
    heading(3, `Evidence: ${result.case} on ${result.path}, run ${result.run} (${result.status})`),
    attempt?.comparisons.length ? comparisonTable(attempt.comparisons) : paragraph(result.reason),
    ...(decisive && isOwn ? exchangeBlocks(decisive, report) : []),
  ];
}

function findingBlocks(finding: Finding, report: ReportFacts): Block[] {
  const { id, title = 'Not yet written', priority = 'not set', cases, reviewedBy } = finding;
  const standings = report.ledger.filter(({ definition }) => cases.includes(definition.id));
  const failures = standings.flatMap(({ results }) => results.findLast(({ status }) => status === 'FAIL') ?? []);
  const shown = failures.length
    ? failures
    : standings.flatMap(({ results }) => results.findLast(({ evidence }) => evidence.length > 0) ?? []);
  const prose = (label: string, text: string | undefined): Block[] =>
    text ? [heading(3, label), ...markdown(text)] : [];
  const state = stateOf(finding, report);
  return [
    heading(2, `${id}  ${title}`, anchors.finding(id)),
    facts([
      ['Priority', bold(capitalised(priority))],
      ['State', state && bold(state)],
      ['Cases', links('case', cases)],
      [
        'Evidence',
        evidenceLinks([...new Set(standings.flatMap(({ results }) => results.flatMap(({ evidence }) => evidence)))]),
      ],
      ['Reviewed by', reviewedBy ?? 'Not yet reviewed'],
    ]),
    ...prose('Observed', finding.observed),
    ...prose('Inferred, not observed', finding.inferred),
    ...prose('Impact', finding.impact),
    ...prose('Recommendation', finding.recommendation),
    ...prose('Acceptance check', finding.acceptance),
    ...shown.flatMap((result) => evidenceBlocks(result, report)),
  ];
}

export function findingsSection(report: ReportFacts): Block[] {
  const findings = byPriority(report.review.findings).flatMap((finding) => findingBlocks(finding, report));
  return [heading(1, 'Findings'), ...(findings.length ? findings : [paragraph('There are no findings.')])];
}
