/** Picks the entries that belong to the scoped endpoint. A browser records everything else that the person did, too. */
import { groupBy } from '../../common/group-by.js';
import { textAt } from '../../json/exact.js';
import { getHeader } from '../../protocol/headers.js';
import { isRedirect, readEvents } from '../../protocol/replies.js';
import { parseHttpUrl } from '../../protocol/urls.js';
import type { HarFile } from './bodies.js';
import { type Entry, type RawEntry, readEntry } from './entries.js';

/** A client may add to the query, but what the scope has there can select a tenant. */
export function matchesEndpoint(endpoint: URL, url: URL): boolean {
  const toOriginAndPath = ({ origin, pathname }: URL): string => origin + pathname.replace(/\/$/, '');
  return (
    toOriginAndPath(endpoint) === toOriginAndPath(url) &&
    [...endpoint.searchParams].every(([name, value]) => url.searchParams.has(name, value))
  );
}

/** Where an HTTP+SSE stream tells the client to post its messages. */
export function findAnnouncedUrl({ method, response, url }: Entry): URL | undefined {
  const { events } = readEvents(method === 'GET' ? (response?.body.text ?? '') : '');
  return parseHttpUrl(events.find(({ event }) => event === 'endpoint')?.data, url.href);
}

export function looksLikeMessage({ method, source }: RawEntry): boolean {
  return method === 'POST' && (textAt(source, 'request', 'postData', 'text') ?? '').includes('"jsonrpc"');
}

interface Endpoint {
  url: URL;
  isSse: boolean;
  /** Where the scope lets a redirect or an announcement lead. */
  origins: Set<string>;
}

function findRedirectTarget({ response, url }: Entry): URL | undefined {
  // Other redirects lead to pages, such as a sign-in form.
  if (response?.status !== 307 && response?.status !== 308) return undefined;
  return parseHttpUrl(getHeader(response.headers, 'location'), url.href);
}

/** A stream that was opened, but whose announcement is not in the file. */
function lacksAnnouncement(entry: Entry): boolean {
  const status = entry.response?.status ?? 200;
  return entry.method === 'GET' && !isRedirect(status) && status < 400 && !findAnnouncedUrl(entry);
}

export function readEndpointEntries(
  har: HarFile,
  { url: scoped, isSse, origins }: Endpoint,
  all: RawEntry[],
): Map<RawEntry, Entry> {
  // A CORS preflight is the browser's own business, and would count as the client at work.
  const candidates = all.filter(
    ({ method, url }) => /^(GET|POST|DELETE)$/.test(method) && origins.has(url?.origin ?? ''),
  );
  const byUrl = groupBy(candidates, ({ url }) => url?.href ?? '');
  const kept = new Map<RawEntry, Entry>();
  const keep = (rawEntries: RawEntry[]): void => {
    for (const raw of rawEntries) {
      if (raw.url && !kept.has(raw)) kept.set(raw, readEntry(har, raw, raw.url));
    }
  };
  keep(candidates.filter(({ url }) => url && matchesEndpoint(scoped, url)));
  // The loop also visits what it adds.
  for (const entry of kept.values()) {
    const announced = isSse ? findAnnouncedUrl(entry) : undefined;
    const next = (announced ?? findRedirectTarget(entry))?.href ?? '';
    keep(byUrl.get(next) ?? []);
    byUrl.delete(next);
  }
  // Browsers often leave out a stream that is still open. The messages then show what was asked, though no reply.
  if (isSse && [...kept.values()].some(lacksAnnouncement)) {
    keep(candidates.filter((raw) => looksLikeMessage(raw) && /session/i.test(raw.url?.search ?? '')));
  }
  return kept;
}
