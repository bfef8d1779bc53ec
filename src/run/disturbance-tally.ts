/** Counts what disturbed a run, so that the report can tell of it once and not under every case. */
import type { PathConditions, RawCapture } from '../formats/index.js';
import { describeAddress, findDisturbance } from '../judge/disturbances.js';
import { getHeader } from '../protocol/headers.js';
import { isRedirect } from '../protocol/replies.js';
import { withoutQuery } from '../protocol/urls.js';

const MAX_REDIRECTS = 10;

type Tally = NonNullable<PathConditions['disturbances']>[number];

function count(path: PathConditions, entry: Pick<Tally, 'kind' | 'url' | 'location'>, { id }: RawCapture): Tally {
  path.disturbances ??= [];
  const isSame = ({ kind, url, location }: Tally): boolean =>
    kind === entry.kind && url === entry.url && location === entry.location;
  const tally = path.disturbances.find(isSame) ?? { ...entry, count: 0, first: id };
  if (tally.count === 0) path.disturbances.push(tally);
  tally.count++;
  return tally;
}

export function tallyDisturbances(path: PathConditions, capture: RawCapture): void {
  const { wait, response, request, role, origin, identity } = capture;
  if (wait) {
    const tally = count(path, { kind: wait.cause }, capture);
    tally.waitedMs = (tally.waitedMs ?? 0) + wait.ms;
  }

  const disturbance = origin === 'imported' ? findDisturbance(capture) : capture.disturbance;
  // An opening without an identity is how a case finds out that the server wants one.
  const isOrdinaryChallenge = disturbance === 'sign-in-required' && identity === undefined && !origin;
  // Closing a session that is gone is not a second loss of it.
  if (disturbance && !isOrdinaryChallenge && role !== 'closing') count(path, { kind: disturbance }, capture);

  const location = getHeader(response?.headers, 'location');
  const known = path.disturbances?.filter(({ kind }) => kind === 'redirect').length ?? 0;
  // A redirect is an authorization endpoint's answer.
  if (
    isRedirect(response?.status) &&
    capture.purpose !== 'authorization' &&
    location !== undefined &&
    known < MAX_REDIRECTS
  ) {
    const target = URL.canParse(location, request.url) ? new URL(location, request.url).href : location;
    count(path, { kind: 'redirect', url: describeAddress(capture), location: withoutQuery(target) }, capture);
  }
}
