/**
 * The schema validator's messages, as clauses that people can read. Its errors give the missing member or the expected
 * type only in words, and records of the first edition hold just those words.
 */
import { splitFragment, toRelativePath } from './place.js';

const REWORDINGS: [RegExp, string][] = [
  [/^Instance does not have required property (".*")$/s, 'lacks the required member $1'],
  [/^Instance type "(\w+)" is invalid\. Expected (.*)$/s, 'is of type "$1", not $2'],
  [/^Instance does not match any of /, 'is none of '],
  [/^String does not match (format|pattern)/, 'does not fit the $1'],
  [/^(?:Instance|String|Array) (?=is |has |does )/, ''],
];

/** `pointer` is such as #/rows/0. */
export function describeSchemaPlace(pointer: string): string {
  const keys = splitFragment(pointer).map((key) => (/^\d+$/.test(key) ? Number(key) : key));
  return keys.length ? `its ${toRelativePath(keys)}` : 'it';
}

export function describeSchemaMessage(pointer: string, message: string): string {
  const [pattern, wording = ''] = REWORDINGS.find(([each]) => each.test(message)) ?? [];
  const problem = pattern ? message.replace(pattern, wording) : `breaks a rule (${message})`;
  return `${describeSchemaPlace(pointer)} ${problem}`;
}
