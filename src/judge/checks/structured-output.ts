/** Holds each tool result to the output schema that the server showed for that tool. */
import { getErrorMessage } from '../../common/errors.js';
import { groupBy } from '../../common/group-by.js';
import { compareIds } from '../../common/text.js';
import type { RawCapture } from '../../formats/index.js';
import { at, isObject, type Json, listAt, stringifyJson } from '../../json/exact.js';
import { findSchemaViolation } from '../../json/query.js';
import { toStandardSchema } from '../../json/standard-schema.js';
import { TooSlowError } from '../../json/time-limit.js';
import { readRequestMethod, readRequestParam, readResult } from '../../protocol/replies.js';
import { findStartedTask } from '../../protocol/traffic.js';
import { isCorrected, type Rules } from '../corrections.js';
import type { Script } from '../script.js';
import { type Faults, passiveScript } from './passive.js';

/** Listings can differ between identities and over time, so it takes the caller's last one before the call. */
export function indexListedTools(
  traffic: RawCapture[],
  isByCaller: boolean,
): (call: RawCapture, tool: string) => Json | undefined {
  const key = ({ identity }: RawCapture, tool: Json | undefined): string =>
    stringifyJson([isByCaller && identity, tool]);
  const listed = traffic.flatMap((capture) => listAt(readResult(capture), 'tools').map((tool) => ({ capture, tool })));
  const byTool = groupBy(listed, ({ capture, tool }) => key(capture, at(tool, 'name')));
  return (call, name) => {
    const listings = byTool.get(key(call, name)) ?? [];
    const before = listings.findLast(({ capture }) => !isByCaller || compareIds(capture.id, call.id) < 0);
    return (before ?? listings[0])?.tool;
  };
}

/** The tool's own result, whether it came at once or as the outcome of a task. */
function readToolResult(capture: RawCapture): Json | undefined {
  const result = readResult(capture);
  if (readRequestMethod(capture) === 'tasks/get')
    return at(result, 'status') === 'completed' ? at(result, 'result') : undefined;
  const isFinal = (at(result, 'resultType') ?? 'complete') === 'complete' && at(result, 'task') === undefined;
  return isFinal ? result : undefined;
}

function buildExaminer(traffic: RawCapture[], isCurrent: boolean): (capture: RawCapture) => Faults {
  const findTool = indexListedTools(traffic, isCurrent);
  const calls = traffic.filter((capture) => readRequestMethod(capture) === 'tools/call');
  const callsByTask = new Map(calls.map((call) => [findStartedTask(readResult(call)), call]));
  return (capture) => {
    const task = readRequestParam(capture, 'taskId');
    const call = readRequestMethod(capture) === 'tools/call' ? capture : task && callsByTask.get(task);
    const name = call && readRequestParam(call, 'name');
    const result = readToolResult(capture);
    if (!call || !name || result === undefined || at(result, 'isError') === true) return undefined;
    const schema = at(findTool(call, name), 'outputSchema');
    if (!isObject(schema)) return undefined;
    const content = at(result, 'structuredContent');
    if (content === undefined) return [{ text: `no structuredContent from ${name}`, subject: name }];
    try {
      const violation = findSchemaViolation(isCurrent ? toStandardSchema(schema) : schema, content);
      return violation ? [{ text: `content from ${name} that does not fit, as ${violation}`, subject: name }] : [];
    } catch (error) {
      const unsettled = `the schema of ${name} could not be applied, as ${getErrorMessage(error).split('\n')[0]}`;
      return { unsettled, timedOut: error instanceof TooSlowError || undefined };
    }
  };
}

export function structuredOutput(rules: Rules): Script {
  const isCurrent = isCorrected(rules, 'output-schemas');
  const methods = ['tools/list', 'tools/call', ...(isCurrent ? ['tasks/get', 'tasks/result'] : [])];
  return passiveScript({
    expected: 'structuredContent that fits outputSchema',
    covers: (capture) => methods.includes(readRequestMethod(capture) ?? ''),
    examiner: (traffic) => buildExaminer(traffic, isCurrent),
    advice: 'Add a case that calls a tool with an output schema, and permit tools/list.',
  });
}
