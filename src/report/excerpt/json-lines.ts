/** JSON as indented lines, each of which knows where it stands. A string that holds JSON can be opened up. */
import { isObject, type Json, stringifyJson, tryParseJson } from '../../json/exact.js';
import type { Keys } from '../../json/place.js';

export interface JsonLine {
  text: string;
  /** Past a string that holds JSON, they go on inside that JSON. */
  keys: Keys;
  /** `whole` holds all of the value at `keys`, and `folded` only stands for it. */
  part: 'whole' | 'folded' | 'start' | 'end';
}

/** About what fits across a page in the code font. */
const LINE_WIDTH = 96;

export const startsWithKeys = (keys: Keys, start: Keys): boolean => start.every((key, index) => keys[index] === key);

const isContainer = (value: Json | undefined): boolean => isObject(value) || Array.isArray(value);

export function readInnerJson(value: Json | undefined): Json | undefined {
  const inner = typeof value === 'string' && /^\s*[{[]/.test(value) ? tryParseJson(value) : undefined;
  return isContainer(inner) ? inner : undefined;
}

function listMembers(value: Json): [string | number, Json][] {
  if (Array.isArray(value)) return [...value.entries()];
  return isObject(value) ? Object.entries(value) : [];
}

interface Layout {
  /** Whether JSON in a string is shown as JSON, between « and ». The text can then no longer be sent as it is. */
  opensStrings?: boolean;
  /** These values get a line of their own, so that they can be marked. */
  spots?: Keys[];
  /** Each member of these values takes one line, and is folded if it needs more. */
  outlines?: Keys[];
}

/** Undefined if it takes more than `room`. */
function fitOnOneLine(value: Json, room: number, layout: Layout): string | undefined {
  if (room < 0 || (layout.opensStrings && readInnerJson(value))) return undefined;
  if (!isContainer(value)) return stringifyJson(value);
  let line = '';
  for (const [key, member] of listMembers(value)) {
    line += (line && ', ') + (typeof key === 'string' ? `${stringifyJson(key)}: ` : '');
    const text = fitOnOneLine(member, room - line.length - 2, layout);
    if (text === undefined || line.length + text.length > room - 4) return undefined;
    line += text;
  }
  return Array.isArray(value) ? `[${line}]` : `{${line && ` ${line} `}}`;
}

export function toJsonLines(root: Json, layout: Layout = {}, rootKeys: Keys = []): JsonLine[] {
  const lines: JsonLine[] = [];
  const write = (outer: Json, keys: Keys, lead: string, comma: string): void => {
    const inner = layout.opensStrings ? readInnerJson(outer) : undefined;
    const value = inner ?? outer;
    const before = inner === undefined ? lead : `${lead}«`;
    const after = inner === undefined ? comma : `»${comma}`;
    const members = listMembers(value);
    const holdsSpot = layout.spots?.some((spot) => spot.length > keys.length && startsWithKeys(spot, keys));
    const line = members.length
      ? !holdsSpot && fitOnOneLine(value, LINE_WIDTH - before.length, layout)
      : stringifyJson(value);
    if (line) {
      lines.push({ text: before + line + after, keys, part: 'whole' });
      return;
    }
    const isOutlined = layout.outlines?.some((each) => each.length === keys.length - 1 && startsWithKeys(keys, each));
    if (isOutlined && !holdsSpot) {
      lines.push({ text: before + (Array.isArray(value) ? '[ … ]' : '{ … }') + after, keys, part: 'folded' });
      return;
    }
    const margin = '  '.repeat(keys.length - rootKeys.length);
    lines.push({ text: before + (Array.isArray(value) ? '[' : '{'), keys, part: 'start' });
    for (const [index, [key, member]] of members.entries()) {
      const name = typeof key === 'string' ? `${stringifyJson(key)}: ` : '';
      write(member, [...keys, key], `${margin}  ${name}`, index < members.length - 1 ? ',' : '');
    }
    lines.push({ text: margin + (Array.isArray(value) ? ']' : '}') + after, keys, part: 'end' });
  };
  write(root, rootKeys, '', '');
  return lines;
}
