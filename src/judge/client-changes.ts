/** What differs between what a server sent and what the client handed to its model. */

import type { ClientChange } from '../formats/index.js';
import { hasPlaceholder, PLACEHOLDER } from '../formats/placeholders.js';
import { isEqualJson } from '../json/compare.js';
import { at, isObject, type Json, listAt, stringifyJson, textAt, tryParseJson } from '../json/exact.js';
import { type Keys, toJsonPath } from '../json/place.js';
import { type Agent, CUT_MARK, type OfferedTool, type ToolOutput } from '../presets/preset.js';

/** A longer value is left to the captures. It is not shortened, since that could cut a secret in two. */
const MAX_QUOTED_LENGTH = 80;
/** A text counts as cut if this much of its start or its end is still there. */
const REMNANT_LENGTH = 24;

function quote(value: Json | undefined): string | undefined {
  const text = value === undefined ? undefined : stringifyJson(value);
  return text !== undefined && text.length <= MAX_QUOTED_LENGTH ? text : undefined;
}

function createChange(kind: ClientChange['kind'], keys: Keys, was?: Json, now?: Json): ClientChange {
  return { kind, path: toJsonPath(keys), was: quote(was), now: quote(now) };
}

function hasRemnant(text: string, original: string): boolean {
  const remnants = [original.slice(0, REMNANT_LENGTH), original.slice(-REMNANT_LENGTH)];
  return original.length > REMNANT_LENGTH && remnants.some((remnant) => text.includes(remnant));
}

function classify(keys: Keys, was: Json | undefined, now: Json | undefined): ClientChange['kind'] {
  const key = keys.at(-1);
  // A property may be called "type" or "items" too.
  const isKeyword = keys.at(-2) !== 'properties';
  if (typeof was === 'boolean' && isObject(now)) return 'retyped';
  if (isKeyword && now !== undefined && (key === 'type' || (key === 'items' && was === undefined))) return 'retyped';
  if (now === undefined) return 'removed';
  if (was === undefined) return 'added';
  const isShorter = typeof was === 'string' && typeof now === 'string' && now.length < was.length;
  return isShorter && (was.startsWith(now) || hasRemnant(now, was)) ? 'cut' : 'rewritten';
}

/** An empty description, or an empty list of properties, tells a model no more than none. */
function saysNothing(keys: Keys, value: Json | undefined): boolean {
  const key = keys.at(-1);
  if (value === undefined) return true;
  if (key === 'description') return value === '' || value === null;
  return keys.at(-2) !== 'properties' && key === 'properties' && isEqualJson(value, {});
}

function* listValueChanges(keys: Keys, was: Json | undefined, now: Json | undefined): Generator<ClientChange> {
  if (saysNothing(keys, was) && saysNothing(keys, now)) return;
  const before = was === undefined && keys.at(-1) === 'properties' ? {} : was;
  if (isObject(before) && isObject(now)) {
    for (const key of new Set([...Object.keys(before), ...Object.keys(now)]))
      yield* listValueChanges([...keys, key], at(before, key), at(now, key));
  } else if (Array.isArray(was) && Array.isArray(now) && was.length === now.length && keys.at(-1) !== 'type') {
    for (const [index, item] of was.entries()) yield* listValueChanges([...keys, index], item, now[index]);
  } else if (was === undefined || now === undefined || !isEqualJson(was, now)) {
    yield createChange(classify(keys, was, now), keys, was, now);
  }
}

/** Only the name, the description and the input schema are compared. A model's API has no place for the rest. */
export function listToolChanges(listed: Json, offered: OfferedTool, { namePrefix }: Agent): ClientChange[] {
  const name = textAt(listed, 'name') ?? '';
  const seenAs = offered.name.slice(namePrefix.length);
  return [
    ...(seenAs === name
      ? []
      : [createChange(seenAs.length < [...name].length ? 'cut' : 'renamed', ['name'], name, seenAs)]),
    ...listValueChanges(['description'], at(listed, 'description'), offered.description),
    ...listValueChanges(['inputSchema'], at(listed, 'inputSchema'), offered.inputSchema),
  ];
}

/** Whether a line is the one that `redacted` was, with anything in place of each placeholder. */
function fitsRedacted(line: string, redacted: string): boolean {
  // Splitting also gives each placeholder's number, at the odd places.
  const [first = '', ...pieces] = redacted.split(PLACEHOLDER).filter((_, index) => index % 2 === 0);
  let position = line.startsWith(first) ? first.length : -1;
  for (const piece of pieces) {
    const found = position < 0 ? -1 : line.indexOf(piece, position);
    position = found < 0 ? -1 : found + piece.length;
  }
  return position >= 0 && line.endsWith(pieces.at(-1) ?? '');
}

/** The model's copy may have lost more to redaction than the reply did, which is not the client's doing. */
function isThereButForRedaction(original: string, seen: string): boolean {
  const redacted = seen.split('\n').filter(hasPlaceholder);
  if (redacted.length === 0 || CUT_MARK.test(seen)) return false;
  return original.split('\n').every((line) => seen.includes(line) || redacted.some((each) => fitsRedacted(line, each)));
}

/** A client may quote a text within JSON of its own, or write the same JSON with other spacing. */
export function findTextChange(original: string, seen: string): ClientChange['kind'] | undefined {
  const value = tryParseJson(original);
  const spellings = [
    original,
    JSON.stringify(original).slice(1, -1),
    ...(value === undefined ? [] : [stringifyJson(value)]),
  ];
  if (spellings.some((each) => seen.includes(each)) || isThereButForRedaction(original, seen)) return undefined;
  if (value !== undefined && isEqualJson(tryParseJson(seen), value)) return undefined;
  return spellings.some((each) => hasRemnant(seen, each)) ? 'cut' : 'removed';
}

/** What a content block says in words: its text, an embedded resource's, or a link's address. */
export const readBlockText = (block: Json): string | undefined =>
  textAt(block, 'text') ?? textAt(block, 'resource', 'text') ?? textAt(block, 'uri');

const readBlockData = (block: Json): string | undefined => textAt(block, 'data') ?? textAt(block, 'resource', 'blob');

function findBlockChange(
  block: Json,
  { text, media }: ToolOutput,
  sentMedia: string[],
): ClientChange['kind'] | undefined {
  const data = readBlockData(block);
  if (data === undefined) return findTextChange(readBlockText(block) ?? stringifyJson(block), text);
  if (media.includes(data)) return undefined;
  // Base64 within a text is no image to a model.
  if (text.includes(data)) return 'retyped';
  return media.some((each) => !sentMedia.includes(each)) ? 'rewritten' : 'removed';
}

/** `reply` is the server's JSON-RPC reply to the call. */
export function listResultChanges(reply: Json, output: ToolOutput, { framing }: Agent): ClientChange[] {
  const text = output.text.replace(framing, '');
  const blocks = listAt(reply, 'result', 'content');
  const sentMedia = blocks.flatMap((block) => readBlockData(block) ?? []);
  const structured = at(reply, 'result', 'structuredContent');
  const message = textAt(reply, 'error', 'message');
  const changes: [Keys, ClientChange['kind'] | undefined][] = blocks.map((block, index) => [
    ['result', 'content', index],
    findBlockChange(block, { ...output, text }, sentMedia),
  ]);
  if (structured !== undefined && structured !== null)
    changes.push([['result', 'structuredContent'], findTextChange(stringifyJson(structured), text)]);
  if (message !== undefined) changes.push([['error', 'message'], findTextChange(message, text)]);
  const isError = at(reply, 'result', 'isError') === true;
  if (message === undefined && isError !== output.isError)
    changes.push([['result', 'isError'], isError ? 'removed' : 'added']);
  return changes.flatMap(([keys, kind]) => (kind ? createChange(kind, keys) : []));
}
