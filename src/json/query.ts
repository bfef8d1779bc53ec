/** JSONPath and JSON Schema over exact JSON. Both libraries compute with doubles. */
import { type Schema, type SchemaDraft, Validator } from '@cfworker/json-schema';
import { JSONPathEnvironment, type JSONPathQuery, type JSONValue } from 'json-p3';
import { compareNumbers, isWholeNumber } from './compare.js';
import {
  at,
  hasSpelledNumber,
  isNumber,
  type Json,
  type JsonNumber,
  type JsonObject,
  MAX_DEPTH,
  stringifyJson,
  textAt,
  toDouble,
  toNumber,
  toPlainJson,
} from './exact.js';
import type { Keys } from './place.js';
import { describeSchemaMessage, describeSchemaPlace } from './schema-message.js';
import { withinTimeLimit } from './time-limit.js';

const jsonPath = new JSONPathEnvironment({ maxRecursionDepth: MAX_DEPTH + 2 });

/** The answer could be wrong, so none is given. */
class ImpreciseError extends Error {
  constructor() {
    super('the comparison rests on numbers that differ only beyond double precision');
  }
}

function listNumbers(value: Json): JsonNumber[] {
  if (isNumber(value)) return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(listNumbers) : [];
}

/** Doubles order numbers rightly as long as no two different ones round to the same. */
function assertDistinctAsDoubles(numbers: JsonNumber[]): void {
  const seen = new Map<number, JsonNumber>();
  for (const number of numbers) {
    const double = toDouble(number);
    const other = seen.get(double) ?? number;
    if (other !== number && compareNumbers(other, number) !== 0) throw new ImpreciseError();
    seen.set(double, number);
  }
}

export function assertJsonPath(path: string): void {
  jsonPath.compile(path);
}

const compiledPaths = new Map<string, JSONPathQuery>();

function compilePath(path: string): JSONPathQuery {
  const compiled = compiledPaths.get(path) ?? jsonPath.compile(path);
  compiledPaths.set(path, compiled);
  return compiled;
}

export function selectNodes(path: string, root: Json): { value: Json; location: Keys }[] {
  const hasComparison = /\?.*[=<>]/s.test(path);
  if (hasComparison) {
    const literals = path.match(/-?\d+(\.\d+)?(e[+-]?\d+)?/gi) ?? [];
    assertDistinctAsDoubles([...listNumbers(root), ...literals.map(toNumber)]);
  }
  const plain = hasSpelledNumber(root) ? toPlainJson(root) : root;
  const query = (): Keys[] =>
    compilePath(path)
      .query(plain as JSONValue)
      .locations();
  const hasRegExp = /(match|search)\(/.test(path);
  const locations = hasRegExp ? withinTimeLimit(query) : query();
  return locations.map((location) => ({ value: at(root, ...location) ?? null, location }));
}

export function detectDraft(schema: JsonObject): SchemaDraft {
  const dialect = textAt(schema, '$schema') ?? '';
  if (dialect.includes('draft-04')) return '4';
  if (/draft-0[67]/.test(dialect)) return '7';
  return dialect.includes('2019-09') ? '2019-09' : '2020-12';
}

/** Throws if rounding to doubles could change what the schema says about the value. */
function assertPreciseEnough(schema: JsonObject, value: Json): void {
  const numbers = listNumbers(value);
  assertDistinctAsDoubles([...numbers, ...listNumbers(schema)]);
  const rounded = numbers.filter((number) => compareNumbers(number, toDouble(number)) !== 0);
  const schemaText = stringifyJson(schema);
  if (rounded.length && schemaText.includes('"multipleOf"')) throw new ImpreciseError();
  const changesKind = rounded.some((number) => isWholeNumber(number) !== Number.isInteger(toDouble(number)));
  if (changesKind && schemaText.includes('"integer"')) throw new ImpreciseError();
}

/** Why the value does not fit, or undefined if it does. Never fetches a `$ref`; throws if one cannot be resolved. */
export function findSchemaViolation(schema: JsonObject, value: Json): string | undefined {
  assertPreciseEnough(schema, value);
  const validator = new Validator(toPlainJson(schema) as Schema, detectDraft(schema));
  const instance = toPlainJson(value);
  const { errors } = withinTimeLimit(() => validator.validate(instance));
  const innermost = errors.at(-1);
  if (!innermost) return undefined;
  const { keyword, instanceLocation, error } = innermost;
  if (keyword === 'false') return `${describeSchemaPlace(instanceLocation)} is not allowed`;
  return describeSchemaMessage(instanceLocation, error.replace(/\.$/, ''));
}
