import type { Scope } from '../formats/index.js';
import { isPlaceholder } from '../words.js';
import { isLoopback } from './permissions.js';
import { pathIdsOf } from './plan.js';

/** The parts of the authorization that still hold the text that `init` wrote. */
export function placeholdersIn({ authorization }: Scope): string[] {
  const keys = (['by', 'reference', 'contact'] as const).filter((key) => isPlaceholder(authorization[key]));
  return keys.map((key) => `authorization.${key}`);
}

export function scopeWarnings(scope: Scope): string[] {
  const exposed = scope.paths.filter(({ id, url }) => {
    const signsIn = scope.cases.some((each) => each.identity !== undefined && pathIdsOf(each, scope).includes(id));
    return signsIn && url !== undefined && new URL(url).protocol === 'http:' && !isLoopback(new URL(url));
  });
  const { title, customer, consultant, decision = '', target } = scope;
  const unwritten = Object.entries({ title, customer, consultant, decision, 'target.name': target.name }).filter(
    ([, text]) => isPlaceholder(text),
  );
  return [
    ...exposed.map(({ id }) => `The path ${id} is plain HTTP, so credentials travel unencrypted.`),
    ...(unwritten.length ? [`The scope still says TODO in ${unwritten.map(([key]) => key).join(', ')}.`] : []),
    ...(scope.recipients?.some(({ ageKey }) => ageKey)
      ? ['"ageKey" is recorded, not enforced: the delivery is not encrypted.']
      : []),
  ];
}
