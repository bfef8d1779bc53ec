/** A capture in full, for a reader: the request, and beside it the reply. */

import { resultKey } from '../formats/ids.js';
import type { Capture, Headers } from '../formats/index.js';
import { listAt, textAt } from '../json/exact.js';
import { indentJson } from '../json/indent.js';
import { readMessages } from '../protocol/replies.js';
import { type Block, code, facts, heading, note, type Text, table } from './model.js';

/** A longer body is shown as it is. */
const MAX_LAID_OUT_LENGTH = 512 * 1024;
const MAX_INNER_TEXTS = 5;

const codeBlocks = (text: string | undefined, caption?: Text): Block[] =>
  text ? [{ kind: 'code', text, caption }] : [];

function indentLine(line: string): string {
  const [, field = '', data = ''] = /^(data: ?)?(.*)$/s.exec(line) ?? [];
  return field + (indentJson(data) ?? data);
}

/** A body is one message, or has one on each line of a process's output or of an event stream. */
function indentBody(body = ''): string {
  if (body.length > MAX_LAID_OUT_LENGTH) return body;
  return indentJson(body) ?? body.split('\n').map(indentLine).join('\n');
}

function formatHead(startLine: string | undefined, headers: Headers = []): string {
  return [...(startLine ? [startLine] : []), ...headers.map(([name, value]) => `${name}: ${value}`)].join('\n');
}

/** A tool often answers with JSON or several lines inside one string, which its escapes make hard to read. */
function innerTextBlocks(capture: Capture): Block[] {
  if ((capture.stream ?? capture.response?.body ?? '').length > MAX_LAID_OUT_LENGTH) return [];
  const blocks = readMessages(capture).flatMap((message) =>
    ['content', 'contents'].flatMap((key) =>
      listAt(message, 'result', key).flatMap((item, index) => {
        const text = textAt(item, 'text') ?? '';
        const shown = indentJson(text) ?? (text.trim().includes('\n') ? text : undefined);
        return codeBlocks(shown, [code(`result.${key}[${index}].text`), ' again, without its escapes']);
      }),
    ),
  );
  return blocks.slice(0, MAX_INNER_TEXTS);
}

function sideBlocks(title: string, blocks: Block[]): Block[] {
  return blocks.length ? [{ kind: 'group', blocks: [heading(2, title), ...blocks] }] : [];
}

function exchangeBlocks(capture: Capture): Block[] {
  const { request, response, stream, purpose } = capture;
  const statusLine = response?.status === undefined ? undefined : `HTTP ${response.status}`;
  return [
    ...sideBlocks('Request', [
      ...codeBlocks(formatHead(request.url && `${request.method} ${request.url}`, request.headers)),
      ...codeBlocks(indentBody(request.body)),
    ]),
    ...sideBlocks(purpose === 'file' ? 'File' : 'Reply', [
      ...codeBlocks(formatHead(statusLine, response?.headers)),
      ...codeBlocks(indentBody(response?.body)),
      ...codeBlocks(indentBody(stream), 'On the event stream'),
      ...innerTextBlocks(capture),
    ]),
  ];
}

export function captureBlocks(capture: Capture): Block[] {
  const { response, stderr, stderrDropped, exit, error, redactions, origin, role, identity } = capture;
  const removed = redactions.map(({ placeholder, rule, place, count }) => [placeholder, rule, place, String(count)]);
  return [
    facts([
      ['Operation', capture.operation],
      [
        'Case',
        `${resultKey(capture)} (${capture.transport}), attempt ${capture.attempt}${capture.step ? `, step ${capture.step}` : ''}`,
      ],
      ['Role', `${role}${origin ? `, ${origin}` : ''}${identity ? `, as ${identity}` : ''}`],
      ['Time (UTC)', `${capture.startedAt} to ${capture.endedAt}; ${capture.durationMs} ms`],
      ['Sent', capture.sent ? 'Yes' : 'No'],
      ['Decoded from', response?.decodedFrom],
      ['Exit', exit && `${exit.signal ?? `code ${exit.code}`}${exit.forced ? ', forced' : ''}`],
      ['Error', error && `${error.message} (${error.code})`],
    ]),
    ...exchangeBlocks(capture),
    ...codeBlocks(stderr, `Standard error${stderrDropped ? ` (${stderrDropped} more bytes were not kept)` : ''}`),
    ...(removed.length ? [table(['Placeholder', 'Rule', 'Place', 'Times'], [1.3, 1.5, 3.5, 0.6], removed)] : []),
    note('JSON is indented for reading. The file in the pack has it exactly as it was recorded.'),
  ];
}
