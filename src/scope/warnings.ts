import type { Scope } from '../formats/index.js';
import { textsIn } from '../json/exact.js';
import { isPlaceholder } from '../words.js';
import { isLoopback } from './permissions.js';
import { pathIdsOf } from './plan.js';

/** The keys that still hold the text that `init` wrote. */
export function placeholdersIn({ title, customer, consultant, decision, target, authorization }: Scope): string[] {
  const texts = [...textsIn({ title, customer, consultant, decision, target, authorization })];
  return texts.filter(([text]) => isPlaceholder(text)).map(([, keys]) => keys.join('.'));
}

export function scopeWarnings(scope: Scope): string[] {
  const exposed = scope.paths.filter(({ id, url }) => {
    const signsIn = scope.cases.some((each) => each.identity !== undefined && pathIdsOf(each, scope).includes(id));
    return signsIn && url !== undefined && new URL(url).protocol === 'http:' && !isLoopback(new URL(url));
  });
  return exposed.map(({ id }) => `The path ${id} is plain HTTP, so credentials travel unencrypted.`);
}
