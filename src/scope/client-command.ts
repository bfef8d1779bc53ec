/** The command of a headless client, and what may stand in it. */
import type { Case, Path } from '../formats/index.js';
import { stringifyJson } from '../json/exact.js';
import { ownStepsOf } from '../judge/cases.js';
import { parseOperation } from '../protocol/operations.js';

export const PLACEHOLDERS = ['url', 'config', 'server', 'method', 'name', 'input', 'prompt', 'trial'];

const PLACEHOLDER = /\$\{([a-z]+)\}/g;

export function placeholdersOf(word: string): string[] {
  return [...word.matchAll(PLACEHOLDER)].map(([, name = '']) => name);
}

/** Each value stays within its word, and is not searched again. A placeholder without a value stays as it is. */
export function clientCommandOf(
  definition: Case,
  { client }: Path,
  values: Record<string, string | string[]>,
): string[] {
  const [{ operation = '', input = {} } = {}] = ownStepsOf(definition);
  const { method, subject: name = '' } = parseOperation(operation);
  const { prompt = '' } = definition.workflow ?? {};
  const all = new Map(
    Object.entries<string | string[]>({ method, name, input: stringifyJson(input), prompt, ...values }),
  );
  return [...(client?.command ?? []), ...(definition.clientArguments ?? [])].flatMap((word) => {
    const [first = ''] = placeholdersOf(word);
    if (word === `\${${first}}`) return all.get(first) ?? word;
    return word.replace(PLACEHOLDER, (whole, key: string) => [all.get(key) ?? whole].flat().join(' '));
  });
}
