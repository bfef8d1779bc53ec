/** What a run's own numbers say of its captures. Cutting a capture out leaves a gap, and a count that is off. */
import { pluralize } from '../../../common/text.js';
import { formatEvidenceId } from '../../../formats/ids.js';
import type { Capture, Run } from '../../../formats/index.js';

/** Whether the guard let the request through, which is when it was counted. Undefined if the capture does not tell. */
export function wasCounted({ origin, role, purpose, sent, request, error }: Capture): boolean | undefined {
  if (origin === 'imported' || role === 'client-output' || role === 'model' || purpose === 'browser') return false;
  // A client's tunnel ends at the proxy. The requests in it have captures of their own.
  if (request.method === 'CONNECT' && !sent) return false;
  if (request.body === '' && request.method === undefined) {
    // Output and the end of a process are no requests. But a case may send an empty line over stdio, and the text of
    // a read-only request is not kept if the run dies.
    return role === 'case' || role === 'control' || error?.code === 'interrupted' ? undefined : false;
  }
  if (sent || error?.code === 'no-connection' || error?.code === 'certificate') return true;
  return error?.code === 'outside-scope' || error?.code === 'stopped' ? false : undefined;
}

/** `counted` has an answer of `wasCounted` for each capture, which is undefined for a withdrawn one. */
export function findRequestCountFault({ usage, state }: Run, counted: (boolean | undefined)[]): string | undefined {
  const least = counted.filter((each) => each === true).length;
  // An early version of evpack kept no capture of the request that was under way when a run died.
  const most = state === 'interrupted' ? Infinity : counted.filter((each) => each !== false).length;
  if (usage.requests >= least && usage.requests <= most) return undefined;
  return `It counts ${pluralize(usage.requests, 'request')}, and has captures of ${usage.requests < least ? least : most}.`;
}

/** Evidence is numbered from 1 without gaps, so a missing number shows that something was taken out. */
export function findEvidenceGap({
  run,
  state,
  captures,
  attachments = [],
  results,
  requirementResults = [],
}: Run): string | undefined {
  const ids = new Set([...captures, ...attachments].map(({ id }) => id));
  // An ID is given when an exchange begins, so a run that died may lack some after the last case that it finished.
  const settled =
    state === 'interrupted'
      ? [...results, ...requirementResults].flatMap(({ attempts }) => attempts.flatMap(({ evidence }) => evidence))
      : [...ids];
  const last = settled
    .filter((id) => ids.has(id))
    .reduce((highest, id) => Math.max(highest, Number(id.split('-')[2])), 0);
  for (let number = 1; number <= last; number++) {
    const id = formatEvidenceId(run, number);
    if (!ids.has(id)) return `It has no ${id}, though it has evidence with a higher number.`;
  }
  return undefined;
}
