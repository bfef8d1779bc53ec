/** Visits the strings and numbers of JSON by their offsets, so that nothing else has to be rewritten. */
import { closes, type JsonTokens, opens, QUOTE } from './json-tokens.js';
import { jsonUnescaped } from './layers.js';
import type { Marks } from './sieve.js';

export interface Token {
  /** Inside the quotes, for a string. */
  start: number;
  end: number;
  /** Decoded. */
  text: string;
  isNumber: boolean;
}

export interface Scalar extends Token {
  key: string | number;
}

export interface Container {
  /** The keys and indexes that lead to it; only the last 200 of a longer way. */
  keys: (string | number)[];
  scalars: Scalar[];
  /** An object's own keys. */
  names: Token[];
}

interface Frame {
  isArray: boolean;
  /** Where its members begin in the list of open ones. */
  base: number;
  /** The latest index in an array. In an object, where the latest key is among the spans. */
  position: number;
  /** The latest key, once it has been decoded. */
  key: string | undefined;
  hasMarkedKey: boolean;
  isWanted: boolean;
}

const MAX_KEYS = 200;

function decoded(raw: string): string {
  try {
    return raw.includes('\\') ? JSON.parse(`"${raw}"`) : raw;
  } catch {
    // A raw control character or a stray backslash is no reason to stop looking.
    return jsonUnescaped(raw)?.text ?? raw;
  }
}

function tokenAt(text: string, spans: Int32Array, at: number): Token {
  const quotes = text.charCodeAt(spans[at] as number) === QUOTE ? 1 : 0;
  const start = (spans[at] as number) + quotes;
  const end = (spans[at + 1] as number) - quotes;
  return { start, end, text: decoded(text.slice(start, end)), isNumber: quotes === 0 };
}

/** `members` holds two numbers for each: its frame's position, and where its value is among the spans, or -1. */
function containerOf(text: string, spans: Int32Array, frames: Frame[], members: number[], count: number): Container {
  const { isArray, base } = frames[frames.length - 1] as Frame;
  const container: Container = { keys: [], scalars: [], names: [] };
  for (let depth = Math.max(0, frames.length - 1 - MAX_KEYS); depth < frames.length - 1; depth++) {
    const frame = frames[depth] as Frame;
    if (!frame.isArray) frame.key ??= tokenAt(text, spans, frame.position).text;
    container.keys.push(frame.key ?? frame.position);
  }
  for (let index = base; index < count; index += 2) {
    const position = members[index] as number;
    const at = members[index + 1] as number;
    const name = isArray ? undefined : tokenAt(text, spans, position);
    if (name) container.names.push(name);
    if (at < 0) continue;
    const { start, end, text: value, isNumber } = tokenAt(text, spans, at);
    container.scalars.push({ start, end, text: value, isNumber, key: name?.text ?? position });
  }
  return container;
}

/**
 * Calls back as each object or array closes, since a value's meaning may hang on a later sibling. Those without a mark
 * in them, or on the two keys above them, are passed over.
 */
export function walkJson(
  text: string,
  { spans, length }: JsonTokens,
  isMarked: Marks,
  onContainer: (container: Container) => void,
): void {
  const frames: Frame[] = [];
  const members: number[] = [];
  let count = 0;
  let frame: Frame | undefined;
  let isKeyDue = false;
  for (let at = 0; at < length; at += 2) {
    const start = spans[at] as number;
    const unit = text.charCodeAt(start);
    const quotes = unit === QUOTE ? 1 : 0;
    const end = (spans[at + 1] as number) - quotes;
    if (frame && closes(unit)) {
      if (frame.isWanted) onContainer(containerOf(text, spans, frames, members, count));
      count = frame.base;
      frames.pop();
      frame = frames.at(-1);
    } else if (frame && isKeyDue) {
      frame.position = at;
      frame.key = undefined;
      frame.hasMarkedKey = isMarked(start + 1, end);
      frame.isWanted ||= frame.hasMarkedKey;
      isKeyDue = false;
      continue;
    } else if (frame) {
      // Not a bracket, nor true, false or null.
      const isScalar = unit <= 0x39;
      members[count++] = frame.isArray ? ++frame.position : frame.position;
      members[count++] = isScalar ? at : -1;
      frame.isWanted ||= isScalar && isMarked(start + quotes, end);
    }
    if (opens(unit)) {
      const isWanted = frame?.hasMarkedKey === true || frames.at(-2)?.hasMarkedKey === true;
      frame = { isArray: unit === 0x5b, base: count, position: -1, key: undefined, hasMarkedKey: false, isWanted };
      frames.push(frame);
    }
    isKeyDue = frame?.isArray === false;
  }
}
