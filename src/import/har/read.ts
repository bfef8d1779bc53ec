/** From a HAR file to the exchanges of one endpoint. */

import { declareSessionIds } from '../../client/links/sse-link.js';
import { joinList, pluralize } from '../../common/text.js';
import type { CaptureError, Path } from '../../formats/index.js';
import { type Json, textAt } from '../../json/exact.js';
import { listCaseSteps } from '../../judge/cases.js';
import { unknown } from '../../judge/verdict.js';
import { getMediaType } from '../../protocol/headers.js';
import { expectsReply, isRedirect, readRequestMethod } from '../../protocol/replies.js';
import { openingMethod } from '../../protocol/revisions.js';
import { classifyRequest } from '../../protocol/traffic.js';
import { parseHttpUrl } from '../../protocol/urls.js';
import type { Redactor } from '../../redact/redactor.js';
import type { OneCase } from '../../run/one-case.js';
import { listPermittedOrigins } from '../../scope/permissions.js';
import { describeOversizedReply } from '../../wire/inbox.js';
import type { ImportedExchange, ImportedTraffic } from '../imported-traffic.js';
import { refuse } from '../refusals.js';
import { type Body, type HarFile, readResponseBody } from './bodies.js';
import { findAnnouncedUrl, looksLikeMessage, readEndpointEntries } from './endpoint.js';
import { type Entry, listEntries, type RawEntry, readHeaders } from './entries.js';
import { awaitsStream, listReplyIds, splitStreams } from './streams.js';

function toGapError(what: string, gap?: Body['gap']): CaptureError {
  return { code: 'dropped', message: `The HAR file lacks ${gap === 'cut' ? 'the end of ' : ''}${what}.` };
}

/** What the file lacks of an exchange, if that matters to its verdict. */
function findGap(entry: Entry, { transport }: Path, streamPart: string | undefined): CaptureError | undefined {
  const { method, request, response, error } = entry;
  if (request.body.gap) return toGapError("the request's body", request.body.gap);
  if (!response) return error;
  if (streamPart !== undefined) return undefined;
  if (transport === 'sse' && awaitsStream(entry)) {
    return toGapError('the part of the event stream that would hold the reply');
  }
  const { status, headers, body } = response;
  const isAcknowledgement = status < 300 && method !== 'GET' && !expectsReply(request.body.text);
  if (!body.gap || isAcknowledgement || isRedirect(status) || status === 204) return undefined;
  // A stream has no proper end, so it counts as whole once it holds a reply.
  if (getMediaType(headers) === 'text/event-stream' && listReplyIds(body.text).length > 0) return undefined;
  return toGapError("the response's body", body.gap);
}

function toExchange(entry: Entry, { path, definition }: OneCase, streamPart: string | undefined): ImportedExchange {
  const { method, url, startedAt, durationMs, request, response, error } = entry;
  const sent = { method, url: url.href, headers: request.headers, body: request.body.text };
  const { role, label } = classifyRequest(sent, path.transport);
  const isStream = method === 'GET' && streamPart !== undefined;
  const body = isStream ? streamPart : (response?.body.text ?? '');
  const stream = isStream ? undefined : streamPart;
  const limit = definition.limits.replyBytes;
  const isTooLarge = Buffer.byteLength(stream ?? body) > limit;
  const cutToLimit = (text: string): string => (isTooLarge ? Buffer.from(text).toString('utf8', 0, limit) : text);
  return {
    identity: definition.identity,
    role,
    operation: request.body.gap ? 'a request that the file does not show in full' : label,
    startedAt,
    endedAt: new Date(Date.parse(startedAt) + durationMs).toISOString(),
    durationMs,
    sent: error?.code !== 'no-connection' && error?.code !== 'certificate',
    request: sent,
    response: response && { status: response.status, headers: response.headers, body: cutToLimit(body) },
    stream: stream && cutToLimit(stream),
    error: isTooLarge ? describeOversizedReply(limit) : findGap(entry, path, streamPart),
  };
}

/** A sign-in is left out of the record, but what it handed out may turn up in an entry that is kept. */
function learnSecrets({ source }: RawEntry, har: HarFile, redactor: Redactor): void {
  const responseHeaders = readHeaders(source, 'response');
  const headers = [...readHeaders(source, 'request'), ...responseHeaders];
  const reply = readResponseBody(source, responseHeaders, har, false).text.trimStart();
  const tokens = reply.startsWith('{') && reply.includes('_token"') ? [{ text: reply }] : [];
  redactor.redactFields([...headers.map(([name, text = '']) => ({ name, text })), ...tokens]);
}

function refuseUnrelatedFile(file: string, endpoint: URL, all: RawEntry[]): never {
  const others = new Set(all.filter(looksLikeMessage).flatMap(({ url }) => (url ? url.origin + url.pathname : [])));
  const remedy = others.size
    ? `It has messages for ${joinList([...others].slice(0, 3))}. Check the file and --path.`
    : 'Start recording before the client connects.';
  refuse(`${file} has ${pluralize(all.length, 'entry', 'entries')}, and none is for ${endpoint.href}. ${remedy}`);
}

function buildDowngrade(entries: Entry[], { definition }: OneCase): ImportedTraffic['downgrade'] {
  return ({ status, reasonCode }, captures) => {
    const incomplete = captures.filter(({ error, sent }) => error && sent);
    const opening = incomplete.findLast((each) => each.role === 'opening' && each.request.method === 'POST');
    if (reasonCode === 'opening-failed' && opening) {
      return unknown('import-incomplete', `The opening is not on record. ${opening.error?.message}`);
    }
    if (status !== 'PASS' && reasonCode !== 'no-traffic') return undefined;
    // An unreadable request may have been the call that the case is about, or one that a workflow forbids.
    const unreadable = entries.filter(({ request }) => request.body.gap).length;
    if (unreadable) {
      return unknown(
        'import-incomplete',
        `The HAR file does not show what ${pluralize(unreadable, 'request')} asked for.`,
      );
    }
    // A case without steps passes on all of its traffic, so none of that may be incomplete.
    if (status !== 'PASS' || listCaseSteps(definition).length > 0) return undefined;
    const exchange = incomplete.find(({ role }) => role === 'case');
    return exchange && unknown('import-incomplete', exchange.error?.message ?? '');
  };
}

function listRemarks(
  entries: Entry[],
  exchanges: ImportedExchange[],
  dropped: number,
  { definition, path }: OneCase,
): string[] {
  const remarks: string[] = [];
  const total = entries.length + dropped;
  if (dropped) remarks.push(`Dropped ${dropped} of ${total} entries, which are not the scoped endpoint's own traffic.`);
  const gaps = exchanges.filter(({ error, role }) => error?.code === 'dropped' && role !== 'listening').length;
  if (gaps) remarks.push(`The file lacks some or all of a body in ${pluralize(gaps, 'entry', 'entries')}.`);
  if (entries.some(({ response }) => response?.body.isRecoded)) {
    remarks.push('The browser had exported an event stream as Windows-1252. It is recorded as the UTF-8 that it was.');
  }
  const opening = openingMethod(path.protocol);
  if (!exchanges.some((each) => readRequestMethod(each) === opening)) {
    remarks.push(`The file holds no ${opening}, so it does not show that revision ${path.protocol} was agreed.`);
  }
  if (definition.identity !== undefined) {
    remarks.push(`That the client signed in as ${definition.identity} was not checked.`);
  }
  return remarks;
}

export function importHar(file: string, har: Json, one: OneCase): ImportedTraffic {
  const { engagement, definition, path } = one;
  const { scope, redactor } = engagement;
  const url = parseHttpUrl(path.url) ?? refuse(`A HAR file holds HTTP traffic, and the path ${path.id} is stdio.`);
  if (definition.check !== undefined) {
    refuse(`${definition.id} is a built-in check, which sends its own requests. Use "evpack run".`);
  }
  const all = listEntries(file, har);
  const origins = listPermittedOrigins(scope);
  const isSse = path.transport === 'sse';
  const exporters = ['creator', 'browser'].map((key) => textAt(har, 'log', key, 'name'));
  const harFile = { file, isFromChromium: /chrom|webinspector|edge/i.test(exporters.join()) };
  const kept = readEndpointEntries(harFile, { url, isSse, origins }, all);
  if (kept.size === 0) refuseUnrelatedFile(file, url, all);
  // Entries with the same time stay in the order of the file.
  const entries = all
    .flatMap((raw) => kept.get(raw) ?? [])
    .sort((a, b) => Date.parse(a.startedAt) - Date.parse(b.startedAt));
  const streamParts = isSse ? splitStreams(entries) : undefined;
  const exchanges = entries.map((entry) => toExchange(entry, one, streamParts?.get(entry)));

  // Placeholder numbers that the file already uses must be known before any is given out.
  redactor.reservePlaceholders(JSON.stringify(exchanges));
  for (const raw of all) {
    if (!kept.has(raw) && origins.has(raw.url?.origin ?? '')) learnSecrets(raw, harFile, redactor);
  }
  if (isSse)
    for (const announced of entries.flatMap((entry) => findAnnouncedUrl(entry) ?? []))
      declareSessionIds(announced, redactor);

  const dropped = all.length - kept.size;
  const creator = ['name', 'version'].flatMap((key) => textAt(har, 'log', 'creator', key) || []).join(' ');
  return {
    exchanges,
    imported: { kind: 'har', creator: creator || undefined, dropped },
    remarks: listRemarks(entries, exchanges, dropped, one),
    downgrade: buildDowngrade(entries, one),
  };
}
