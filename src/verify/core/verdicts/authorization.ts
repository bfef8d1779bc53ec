/** Holds what a run sent to the scope that the run kept, as far as the guard's decision can be read from a capture. */

import { addDays, isClearlyBefore, toUtcDay } from '../../../common/dates.js';
import type { Capture, Scope } from '../../../formats/index.js';
import { hasPlaceholder } from '../../../formats/placeholders.js';
import { signsInItself } from '../../../judge/cases.js';
import { readIntent } from '../../../protocol/intent.js';
import {
  formatOperation,
  getSubjectParam,
  isForbidden,
  MALFORMED,
  type Operation,
  PLAIN_GET,
  REGISTER,
} from '../../../protocol/operations.js';
import { parseRequest } from '../../../protocol/replies.js';
import { parseHttpUrl } from '../../../protocol/urls.js';
import {
  findPermission,
  isHousekeeping,
  isOrdinarySignIn,
  isTaskRequest,
  listPermittedOrigins,
} from '../../../scope/permissions.js';
import { holdsPlaceholder } from './redaction.js';

/** What the request asked for, apart from what redaction has made illegible. */
export function listLegibleOperations({ role, purpose, request }: Capture): Operation[] {
  const { method, url, headers = [], body } = request;
  if (purpose === 'page') return url && !hasPlaceholder(url) ? [{ method: PLAIN_GET, subject: url }] : [];
  if (purpose === 'registration') return [REGISTER];
  // The rest of a sign-in sends forms, not messages. Runs of the first edition mark those by their role alone.
  if (purpose || role === 'sign-in' || body === '') return [];
  const legibleHeaders = method === undefined ? undefined : headers.filter((header) => !holdsPlaceholder(header));
  const { operations } = readIntent(body, legibleHeaders);
  if (!hasPlaceholder(body)) return operations;
  return operations.filter((operation) => {
    const lacksSubject = getSubjectParam(operation.method) && operation.subject === undefined;
    return operation.method !== MALFORMED && !lacksSubject && !holdsPlaceholder(operation);
  });
}

function findOperationFault(capture: Capture, scope: Scope): string | undefined {
  const path = scope.paths.find(({ id }) => id === capture.path);
  if (!path) return `It was sent on the path ${capture.path}, which its run's scope does not have.`;
  if (capture.origin === 'observed' && (capture.purpose || capture.role === 'sign-in')) {
    if (!signsInItself(capture, path))
      return "It is part of a client's own sign-in, which its run's scope does not have.";
    if (parseRequest(capture.request.body)?.method !== undefined)
      return 'It is an MCP message, and is called a sign-in.';
  }
  if (holdsPlaceholder(scope.authorization.operations)) return undefined;
  const forbid =
    capture.role === 'case' ? scope.cases.find(({ id }) => id === capture.case)?.workflow?.forbid : undefined;
  const isPermitted = (operation: Operation): boolean =>
    !isForbidden(operation, forbid) &&
    (findPermission(scope, operation) !== undefined ||
      isHousekeeping(operation, path) ||
      isOrdinarySignIn(operation, scope) ||
      isTaskRequest(operation, path));
  const refused = listLegibleOperations(capture).find((operation) => !isPermitted(operation));
  return refused && `It asks for "${formatOperation(refused)}", which its run's scope does not permit.`;
}

function findEndpointFault({ request }: Capture, scope: Scope): string | undefined {
  const origin = parseHttpUrl(request.url)?.origin;
  if (origin === undefined || listPermittedOrigins(scope).has(origin)) return undefined;
  if (holdsPlaceholder([scope.paths.map(({ url }) => url), scope.authorization.endpoints])) return undefined;
  return `It went to ${origin}, which its run's scope does not permit.`;
}

function findDateFault({ startedAt }: Capture, { authorization: { from, until } }: Scope): string | undefined {
  // The guard reads the clock a moment before the capture does, and midnight can come in between.
  const isInside = !isClearlyBefore(startedAt, from) && !isClearlyBefore(addDays(until, 1), startedAt);
  if (isInside) return undefined;
  return `It was sent on ${toUtcDay(startedAt)}, and its run's scope permits testing from ${from} to ${until}.`;
}

/** For a request that the guard let through. */
export function findAuthorizationFault(capture: Capture, scope: Scope): string | undefined {
  return findOperationFault(capture, scope) ?? findEndpointFault(capture, scope) ?? findDateFault(capture, scope);
}
