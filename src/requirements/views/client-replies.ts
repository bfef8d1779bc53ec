/** What the limits of clients are measured against: the time and size of replies, and the revisions on offer. */

import type { RawCapture, Revision } from '../../formats/index.js';
import { at, isNumber, type Json, listAt, stringifyJson, textAt, toDouble } from '../../json/exact.js';
import { findTextChange, readBlockText } from '../../judge/client-changes.js';
import type { ScriptStep } from '../../judge/script.js';
import { isEventStream } from '../../protocol/replies.js';
import { LAST_WITH_HANDSHAKE } from '../../protocol/revisions.js';
import {
  callsMadeUpTool,
  hasMessages,
  hasReceived,
  isToolCallOrListing,
  listResultsWithTools,
  listServerMessages,
  readSubject,
  type ServerResult,
} from '../server-messages.js';
import { readCallSetting } from './call-setting.js';
import { countBytes } from './tool-schemas.js';
import type { Item, View } from './view.js';

function readAnsweredRequests(traffic: RawCapture[], revision: Revision): Item[] {
  return listServerMessages(traffic, revision).flatMap(({ message, request, capture }) => {
    if (message.method !== undefined || !request) return [];
    const value = {
      method: String(request.method),
      durationMs: Math.round(capture.durationMs),
      isStreamed: capture.transport !== 'http' || isEventStream(capture),
      hasProgress: hasReceived(capture, 'notifications/progress'),
      bytes: countBytes(stringifyJson(message)),
    };
    return { value, subject: readSubject(request), place: value.method, evidence: capture.id };
  });
}

function isRepeatedIn(structured: string, block: Json): boolean {
  const words = readBlockText(block);
  return words !== undefined && findTextChange(words, structured) === undefined;
}

function describeOutput({ result, subject, capture }: ServerResult, tool: Json | undefined): Item {
  const blocks = listAt(result, 'content');
  const text = blocks.map((block) => textAt(block, 'text') ?? textAt(block, 'resource', 'text') ?? '').join('');
  const structured = result.structuredContent ?? undefined;
  const output = structured === undefined ? text : stringifyJson(structured);
  const declared = at(tool, '_meta', 'anthropic/maxResultSizeChars');
  const value = {
    isError: result.isError === true,
    isStructured: structured !== undefined,
    blocks: blocks.length,
    hasImage: blocks.some((block) => at(block, 'type') === 'image'),
    blocksBeyondStructured:
      structured === undefined ? 0 : blocks.filter((block) => !isRepeatedIn(output, block)).length,
    textCharacters: text.length,
    characters: output.length,
    bytes: countBytes(output),
    ...(isNumber(declared) && { charactersOverOwnLimit: output.length - toDouble(declared) }),
  };
  return { value, subject, evidence: capture.id };
}

/** It is sent as it stands, since the path's own revision would add its headers and `_meta`. */
const HANDSHAKE: ScriptStep = {
  body: stringifyJson({
    jsonrpc: '2.0',
    id: 'evpack-handshake',
    method: 'initialize',
    params: { protocolVersion: LAST_WITH_HANDSHAKE, capabilities: {}, clientInfo: { name: 'evpack', version: '0' } },
  }),
  headers: { 'MCP-Protocol-Version': null, 'Mcp-Method': null },
  anyAnswer: true,
};

export const CLIENT_REPLY_VIEWS: View[] = [
  {
    name: 'answered-requests',
    noun: 'request',
    description:
      'Each request in the run that got a reply: its `method`, its `durationMs`, the `bytes` of the reply, whether that `isStreamed` and so may have begun earlier, and whether the server `hasProgress` to report on the way.',
    covers: (capture) => hasMessages(capture) && !callsMadeUpTool(capture),
    readTraffic: (traffic, { protocol }) => readAnsweredRequests(traffic, protocol),
  },
  {
    name: 'tool-outputs',
    noun: 'tool result',
    description:
      'What each call in the run gives a model: `isError`, `isStructured`, its number of content `blocks`, `hasImage`, how many blocks hold what its structured output does not (`blocksBeyondStructured`), its `textCharacters`, and the `characters` and `bytes` of its structured output or else its text. If the tool declares `anthropic/maxResultSizeChars`, there is `charactersOverOwnLimit`.',
    covers: isToolCallOrListing,
    readTraffic: (traffic, { protocol }) =>
      listResultsWithTools(traffic, protocol).map(({ call, tool }) => describeOutput(call, tool)),
  },
  {
    name: 'named-tool-call',
    noun: 'call',
    description:
      'One call of the tool in the setting `tool`, with the setting `arguments`: its `outcome` and its HTTP `status`.',
    traffic: (context) => {
      const call = readCallSetting(context, 'tool', 'arguments');
      if (!call) return { name: 'no call', steps: [] };
      const { operation, input } = call;
      return { name: `${operation} ${stringifyJson(input)}`, steps: [{ operation, input, anyAnswer: true }] };
    },
    read: ([answer], _opening, { settings }) => {
      if (!answer) return [];
      const value = { outcome: answer.outcomes[0] ?? null, status: answer.status ?? null };
      return [{ value, subject: textAt(settings, 'tool') }];
    },
  },
  {
    name: 'earlier-revision',
    noun: 'handshake',
    description: `On a path at a later revision, the answer to an \`initialize\` that asks for ${LAST_WITH_HANDSHAKE}: the \`protocolVersion\` that the server agrees to, or null, and the \`answer\` in words.`,
    traffic: () => ({ name: 'earlier revision', steps: [HANDSHAKE] }),
    read: ([answer]) => {
      const protocolVersion = textAt(answer?.reply, 'result', 'protocolVersion') ?? null;
      return [
        {
          value: {
            protocolVersion,
            answer: protocolVersion ? `revision ${protocolVersion}` : `${answer?.description}`,
          },
        },
      ];
    },
  },
];
