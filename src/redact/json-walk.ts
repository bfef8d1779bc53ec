/** Visits the strings and numbers of JSON by their offsets, so that nothing else has to be rewritten. */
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
  /** The offset of the latest key in an object, or the latest index in an array. */
  position: number;
  hasMarkedKey: boolean;
  isWanted: boolean;
}

const BARE = /-?\d[-+.\deE]*|true|false|null/y;
const [QUOTE, BACKSLASH, COMMA, COLON] = [0x22, 0x5c, 0x2c, 0x3a];
const MAX_KEYS = 200;

function closingQuote(text: string, from: number): number {
  for (let quote = text.indexOf('"', from); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let before = quote - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((quote - before) % 2 === 1) return quote;
  }
  return -1;
}

function decoded(raw: string): string {
  try {
    return raw.includes('\\') ? JSON.parse(`"${raw}"`) : raw;
  } catch {
    // A raw control character or a stray backslash is no reason to stop looking.
    return jsonUnescaped(raw)?.text ?? raw;
  }
}

function tokenAt(text: string, start: number, end = closingQuote(text, start)): Token {
  return { start, end, text: decoded(text.slice(start, end)), isNumber: text.charCodeAt(start - 1) !== QUOTE };
}

/** `members` holds three numbers for each: its key's offset or its index, and its value's start and end, or -1. */
function containerOf(text: string, frames: Frame[], members: number[], count: number): Container {
  const { isArray, base } = frames.at(-1) as Frame;
  const outer = frames.slice(-MAX_KEYS - 1, -1);
  const container: Container = {
    keys: outer.map((frame) => (frame.isArray ? frame.position : tokenAt(text, frame.position).text)),
    scalars: [],
    names: [],
  };
  for (let index = base; index < count; index += 3) {
    const [position = 0, start = -1, end] = [members[index], members[index + 1], members[index + 2]];
    const name = isArray ? undefined : tokenAt(text, position);
    if (name) container.names.push(name);
    if (start >= 0) container.scalars.push({ ...tokenAt(text, start, end), key: name?.text ?? position });
  }
  return container;
}

/**
 * Calls back as each object or array closes, since a value's meaning may hang on a later sibling. Those without a mark
 * in them, or on the two keys above them, are passed over. It gives the offset at which the text stops
 * being one JSON value, or -1 if all of it from `from` is. It is a loop, as a hostile reply can nest without limit.
 */
export function walkJson(text: string, isMarked: Marks, onContainer: (container: Container) => void, from = 0): number {
  const frames: Frame[] = [];
  const members: number[] = [];
  let count = 0;
  let frame: Frame | undefined;
  let due: 'key' | 'colon' | 'value' | 'comma' = 'value';
  const addMember = (open: Frame, start: number, end: number): void => {
    members[count++] = open.position;
    members[count++] = start;
    members[count++] = end;
    open.isWanted ||= start >= 0 && isMarked(start, end);
  };
  for (let index = from; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    if (unit <= 0x20) continue;
    if ((unit | 0x20) === 0x7b && due === 'value') {
      if (frame) addMember(frame, -1, -1);
      const isWanted = frame !== undefined && (frame.hasMarkedKey || frames[frames.length - 2]?.hasMarkedKey === true);
      frame = { isArray: unit === 0x5b, base: count, position: 0, hasMarkedKey: false, isWanted };
      frames.push(frame);
      due = frame.isArray ? 'value' : 'key';
    } else if (!frame) return index;
    else if (unit === QUOTE && (due === 'key' || due === 'value')) {
      const start = index + 1;
      index = closingQuote(text, start);
      if (index < 0) return text.length;
      if (due === 'value') addMember(frame, start, index);
      else {
        frame.position = start;
        frame.hasMarkedKey = isMarked(start, index);
        frame.isWanted ||= frame.hasMarkedKey;
      }
      due = due === 'key' ? 'colon' : 'comma';
    } else if (unit === COLON && due === 'colon') due = 'value';
    else if (unit === COMMA && due === 'comma') {
      if (frame.isArray) frame.position++;
      due = frame.isArray ? 'value' : 'key';
    } else if (
      unit === (frame.isArray ? 0x5d : 0x7d) &&
      (due === 'comma' || due === (frame.isArray ? 'value' : 'key'))
    ) {
      if (frame.isWanted) onContainer(containerOf(text, frames, members, count));
      count = frame.base;
      frames.pop();
      frame = frames[frames.length - 1];
      due = 'comma';
    } else {
      BARE.lastIndex = index;
      if (due !== 'value' || !BARE.test(text)) return index;
      addMember(frame, unit > 0x39 ? -1 : index, BARE.lastIndex);
      index = BARE.lastIndex - 1;
      due = 'comma';
    }
  }
  return frame === undefined && due === 'comma' ? -1 : text.length;
}
