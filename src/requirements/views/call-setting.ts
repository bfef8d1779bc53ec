import { isObject, type JsonObject, textAt } from '../../json/exact.js';
import type { CheckContext } from '../../judge/checks/check.js';

interface ToolCall {
  /** The name of the tool. */
  subject: string;
  operation: string;
  input: JsonObject;
}

/** The call of the tool that a setting names, with the arguments in another. Undefined if the case names no tool. */
export function readCallSetting(
  { settings }: CheckContext,
  toolSetting: string,
  argumentsSetting: string,
): ToolCall | undefined {
  const subject = textAt(settings, toolSetting);
  if (subject === undefined) return undefined;
  const input = settings[argumentsSetting];
  return { subject, operation: `tools/call ${subject}`, input: isObject(input) ? input : {} };
}
