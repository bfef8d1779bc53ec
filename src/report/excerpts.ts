/** The part of an exchange that a finding shows: a request that can be sent as it is printed, and the reply's failing spot. */
import type { Capture, Comparison } from '../formats/index.js';
import { type Json, stringifyJson, tryParseJson, walkStrings } from '../json/exact.js';
import { listReplayedHeaders } from '../protocol/headers.js';
import { findLastReply, readReplyJson } from '../protocol/replies.js';
import { readInnerJson, startsWithKeys, toJsonLines } from './excerpt/json-lines.js';
import { type Excerpt, shortenJson, shortenText } from './excerpt/shorten.js';
import { findSpots, readAtKeys, type Spot, selectSpots } from './excerpt/spots.js';

const MAX_REPLY_LINES = 12;
/** Where the fault is that there was a result at all, its start is enough. */
const MAX_RESULT_LINES = 6;
const MAX_CHOSEN_LINES = 40;
const MAX_REQUEST_LINES = 50;
const MAX_REQUEST_LENGTH = 3000;

/** The headers of a response that can explain it. Any other is shown only if an expectation names it. */
const EXPLAINING_HEADER = /^(www-authenticate|location|retry-after|allow)$/i;

interface ReplyExcerpt extends Excerpt {
  hasInnerJson: boolean;
}

function joinParts(head: Excerpt, body: Excerpt): Excerpt {
  const gap = head.lines.length && body.lines.length ? [''] : [];
  const offset = head.lines.length + gap.length;
  return {
    lines: [...head.lines, ...gap, ...body.lines],
    marked: [...head.marked, ...body.marked.map((row) => row + offset)],
    isShortened: head.isShortened || body.isShortened,
  };
}

const toExcerpt = (lines: string[]): Excerpt => ({ lines, marked: [], isShortened: false });

function formatRequestBody({ request, transport }: Capture): Excerpt {
  const value = tryParseJson(request.body);
  // Over stdio a line break ends the message. And a body that is odd on purpose has to keep every character.
  const canIndent = transport !== 'stdio' && value !== undefined && stringifyJson(value) === request.body;
  const json = canIndent ? toJsonLines(value) : undefined;
  const lines = json?.map(({ text }) => text) ?? (request.body ? request.body.split('\n') : []);
  if (lines.length <= MAX_REQUEST_LINES && request.body.length <= MAX_REQUEST_LENGTH) return toExcerpt(lines);
  return json ? shortenJson(json, [], MAX_REPLY_LINES) : shortenText(request.body, MAX_REPLY_LINES);
}

/** It has every header but those that an HTTP client adds by itself, so it works unless it had to be shortened. */
export function buildRequestExcerpt(capture: Capture): Excerpt {
  const { method, url, headers } = capture.request;
  const isOwnAgent = ([name, value]: string[]): boolean =>
    name === 'User-Agent' && /^evidence-pack\//.test(value ?? '');
  const lines = listReplayedHeaders(headers).flatMap((header) => (isOwnAgent(header) ? [] : header.join(': ')));
  return joinParts(toExcerpt(url ? [`${method} ${url}`, ...lines] : []), formatRequestBody(capture));
}

function buildHead({ response, error, exit }: Capture, failures: Comparison[], isReply: boolean): Excerpt {
  const status = response?.status;
  const isAboutStatus = ({ kind }: Comparison): boolean =>
    kind === 'status' || ((kind === 'outcome' || kind === 'other') && (!isReply || (status ?? 0) >= 300));
  const rows: [text: string, isMarked: boolean][] = status ? [[`HTTP ${status}`, failures.some(isAboutStatus)]] : [];
  for (const [name, value] of response?.headers ?? []) {
    const isNamed = failures.some(({ header }) => header?.toLowerCase() === name.toLowerCase());
    const explainsBody = !isReply && name.toLowerCase() === 'content-type';
    if (isNamed || explainsBody || EXPLAINING_HEADER.test(name)) rows.push([`${name}: ${value}`, isNamed]);
  }
  if (error) rows.push([`(${error.message})`, false]);
  else if (exit?.forced) rows.push(['(The server did not exit by itself.)', false]);
  const head = shortenText(rows.map(([text]) => text.replace(/\s+/g, ' ')).join('\n'), MAX_REPLY_LINES);
  return { ...head, marked: rows.slice(0, MAX_REPLY_LINES).flatMap(([, isMarked], row) => (isMarked ? row : [])) };
}

/** `keys` lead to the value, if it is only a part of the reply. */
function excerptJson(value: Json, spots: Spot[], maxLines: number, keys: Spot['keys'] = []): ReplyExcerpt {
  const shown = spots.slice(0, maxLines);
  const outlines = shown.flatMap(({ incomplete }) => (incomplete ? [incomplete] : []));
  const lines = toJsonLines(value, { opensStrings: true, spots: shown.map((spot) => spot.keys), outlines }, keys);
  const excerpt = shortenJson(lines, spots, maxLines);
  const hasInnerJson = [...walkStrings(value)].some(([text]) => readInnerJson(text) !== undefined);
  return { ...excerpt, hasInnerJson: hasInnerJson && excerpt.lines.some((line) => /[«»]/.test(line)) };
}

/** A wrong outcome makes the matches fail too, so they are marked only if it was right. */
function listSpots(reply: Json, failures: Comparison[]): Spot[] {
  const outcome = failures.find(({ kind }) => kind === 'outcome');
  return (outcome ? [outcome] : failures).flatMap((failure) => findSpots(reply, failure));
}

function excerptReply(reply: Json, spots: Spot[]): ReplyExcerpt {
  const isAboutResult = spots.length > 0 && spots.every(({ keys }) => String(keys) === 'result');
  return excerptJson(reply, spots, isAboutResult ? MAX_RESULT_LINES : MAX_REPLY_LINES);
}

export function buildReplyExcerpt(capture: Capture, failures: Comparison[]): ReplyExcerpt {
  const reply = readReplyJson(capture);
  const head = buildHead(capture, failures, findLastReply([capture]) !== undefined);
  const text = (capture.stream ?? capture.response?.body ?? '').trimEnd();
  const body =
    reply === undefined
      ? { ...shortenText(text, MAX_REPLY_LINES), hasInnerJson: false }
      : excerptReply(reply, listSpots(reply, failures));
  return { ...body, ...joinParts(head, body) };
}

/** The values of a reply that a finding names. Undefined if there are none. */
export function buildChosenExcerpt(capture: Capture, path: string, failures: Comparison[]): ReplyExcerpt | undefined {
  const reply = readReplyJson(capture);
  const chosen = reply === undefined ? [] : selectSpots(path, reply);
  if (reply === undefined || chosen.length === 0) return undefined;
  const spots = listSpots(reply, failures);
  const whole: ReplyExcerpt = { ...toExcerpt([]), hasInnerJson: false };
  for (const { keys } of chosen) {
    const room = MAX_CHOSEN_LINES - whole.lines.length;
    if (room <= 0) return { ...whole, lines: [...whole.lines, '…'], isShortened: true };
    const own = spots.filter((spot) => startsWithKeys(spot.keys, keys));
    const part = excerptJson(readAtKeys(reply, keys) ?? null, own, room, keys);
    whole.marked.push(...part.marked.map((row) => row + whole.lines.length));
    whole.lines.push(...part.lines);
    whole.isShortened ||= part.isShortened;
    whole.hasInnerJson ||= part.hasInnerJson;
  }
  return whole;
}
