import { joinList } from '../../common/text.js';
import type { Scope } from '../../formats/index.js';
import { findReferences } from '../../judge/saved-values.js';
import {
  fitsPattern,
  getSubjectParam,
  PLAIN_GET,
  parseOperation,
  REGISTER,
  SIGN_IN,
  SIGN_IN_TESTS,
} from '../../protocol/operations.js';
import { parseHttpUrl } from '../../protocol/urls.js';
import type { Place } from '../../yaml/shape.js';
import { hasEffect, type Permission, toPermission } from '../permissions.js';
import { invalid, type Mistakes, mistake, patternRules } from './mistakes.js';

export function* operationRules(place: Place, operation: string): Mistakes {
  const { method, subject } = parseOperation(operation);
  if (method.includes('*')) {
    yield invalid(place, 'A * can stand only in a name or URI, not in the method.', 'List each method.');
  } else if (method === PLAIN_GET) {
    // A saved value is left to the guard, which sees the address once it is known.
    if (parseHttpUrl(subject) || findReferences(subject ?? '').length) return;
    yield invalid(place, 'A plain GET needs a full URL.', 'Write it as GET https://example.com/privacy.');
  } else if (subject !== undefined && !getSubjectParam(method)) {
    yield invalid(place, `The method ${method} takes no name or URI.`, 'Write the method alone; params go in "input".');
  }
}

function* signInEntryRules(place: Place, operation: string): Mistakes {
  const { subject = '' } = parseOperation(operation);
  const names = [REGISTER.subject ?? '', ...SIGN_IN_TESTS];
  if (!names.some((name) => fitsPattern(subject, name)))
    yield invalid(place, 'There is no such part of the sign-in.', `After "sign-in", write ${joinList(names, 'or')}.`);
}

function* entryRules(place: Place, permission: Permission, { target }: Scope): Mistakes {
  const { operation, effect, cost } = permission;
  const rules = parseOperation(operation).method === SIGN_IN ? signInEntryRules : operationRules;
  yield* rules([...place, 'operation'], operation);
  if (permission.permission === undefined && (hasEffect(permission) || target.environment === 'production')) {
    const cause = hasEffect(permission) ? `is ${effect}` : 'is on a production target';
    const remedy = `Write { operation: ${operation}, permission: WHERE IT WAS AGREED }.`;
    yield mistake('permission-missing', place, `"${operation}" ${cause} and has no recorded permission.`, remedy);
  }
  if (effect === 'chargeable' && cost === undefined) {
    yield mistake('missing-key', place, `"${operation}" is chargeable and has no cost.`, 'Add "cost".');
  }
  if (effect !== 'chargeable' && cost !== undefined) {
    yield invalid([...place, 'cost'], 'Only a chargeable operation has a cost.', 'Add "effect: chargeable".');
  }
}

export function* authorizationRules(scope: Scope): Mistakes {
  const { from, until, operations, endpoints = [], stopOn = [] } = scope.authorization;
  if (from > until) yield invalid(['authorization', 'until'], 'Testing ends before it begins.', 'Correct the dates.');
  for (const [index, entry] of operations.entries()) {
    yield* entryRules(['authorization', 'operations', index], toPermission(entry), scope);
  }
  for (const [index, endpoint] of endpoints.entries()) {
    const url = parseHttpUrl(endpoint);
    if (url && url.href === `${url.origin}/` && !endpoint.includes('*')) continue;
    const remedy = 'Write one scheme, host and port, such as https://login.example.com.';
    yield invalid(['authorization', 'endpoints', index], 'This is not an origin.', remedy);
  }
  for (const [index, pattern] of stopOn.entries()) yield* patternRules(['authorization', 'stopOn', index], pattern);
}
