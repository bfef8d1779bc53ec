import type { Scalar } from 'yaml';
import { type Json, toNumber } from '../json/exact.js';
import { admits, type Shape } from './shape.js';

export const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;
const MONTHS = 'january february march april may june july august september october november december'.split(' ');

const bare = (word: string): string => word.toLowerCase().replace(/[\s_-]/g, '');

function yearMonthDay(text: string): (string | number | undefined)[] | undefined {
  const parts = text.replace(/(?<=\d)(st|nd|rd|th)\b/i, '').split(/[\s,./-]+/);
  if (parts.length !== 3) return undefined;
  const named = parts.find((part) => /^[a-z]{3,}$/i.test(part));
  if (named) {
    const month = MONTHS.findIndex((name) => name.startsWith(named.toLowerCase())) + 1;
    return [parts.find((part) => /^\d{4}$/.test(part)), month, parts.find((part) => /^\d\d?$/.test(part))];
  }
  if (parts[0]?.length === 4) return parts;
  const [first = 0, second = 0] = parts.map(Number);
  if (first > 12 || first === second) return [parts[2], second, first];
  return second > 12 ? [parts[2], first, second] : undefined;
}

/** Rewrites a date that can be read only one way. Any other is left for the schema to refuse. */
function toDay(text: string): string {
  const day = yearMonthDay(text.trim())?.map((part) => String(part).padStart(2, '0'));
  return day && /^\d{4}-\d\d-\d\d$/.test(day.join('-')) ? day.join('-') : text;
}

/** Reads a scalar as its key needs it: 1.10 stays "1.10" where text is wanted, and `HTTP` becomes `http`. */
export function readScalar(scalar: Scalar, shape: Shape): Json {
  const { value } = scalar;
  if (value === null || value === undefined) return null;
  const typed = typeof value === 'string' ? value : (scalar.source ?? String(value));
  if (admits(shape, 'string')) {
    if (shape.format === 'date') return toDay(typed);
    if (shape.enum) return shape.enum.find((word) => bare(word) === bare(typed)) ?? toDay(typed);
    return typed;
  }
  if (admits(shape, 'boolean') && /^(true|false|yes|no)$/i.test(typed)) return /^(true|yes)$/i.test(typed);
  if (admits(shape, 'integer') && /^-?\d+(\.0+)?$/.test(typed)) return Number(typed);
  // 007 and 0x1F are not JSON numbers, and changing them would send something that nobody wrote.
  if (typeof value === 'number' || admits(shape, 'number')) return JSON_NUMBER.test(typed) ? toNumber(typed) : typed;
  return typeof value === 'boolean' ? value : typed;
}
