/** What Codex makes of an input schema. It keeps a few keywords, and guesses the types that are not stated. */
import { isWholeNumber } from '../../json/compare.js';
import { at, isObject, type Json, type JsonObject, listAt, textAt, toDouble } from '../../json/exact.js';
import { type Keys, splitPointer, toMemberPath } from '../../json/place.js';
import { isSchema, SCHEMA_TYPES } from '../../json/subschemas.js';

type Report = (kind: string, keys: Keys, problem: string) => void;

const COMBINATORS = ['anyOf', 'oneOf', 'allOf'];

/** For a schema without a type, the first of these with one of its keywords there. */
const GUESSES = {
  object: ['properties', 'required', 'additionalProperties'],
  array: ['items', 'prefixItems'],
  string: ['enum', 'const', 'format'],
  number: ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
};

const isText = (value: Json): boolean => typeof value === 'string';
const isSchemaList = (value: Json): boolean => Array.isArray(value) && value.every(isSchema);

/** The keywords that it keeps, and what it can read as their values. Null counts as left out. */
const KEPT: Record<string, (value: Json) => boolean> = {
  $ref: isText,
  description: isText,
  enum: Array.isArray,
  items: isSchema,
  minItems: (value) => isWholeNumber(value) && toDouble(value) >= 0,
  properties: (value) => isObject(value) && Object.values(value).every(isSchema),
  required: (value) => Array.isArray(value) && value.every(isText),
  additionalProperties: isSchema,
  anyOf: isSchemaList,
  oneOf: isSchemaList,
  allOf: isSchemaList,
};

function readTypes(schema: JsonObject): Json[] {
  const stated = [schema.type ?? []].flat().filter((type) => SCHEMA_TYPES.includes(type));
  if (stated.length || ['$ref', ...COMBINATORS].some((keyword) => keyword in schema)) return stated;
  const guess = Object.entries(GUESSES).find(([, keywords]) => keywords.some((keyword) => keyword in schema));
  return guess ? [guess[0]] : [];
}

function keepKeywords(schema: JsonObject, keys: Keys, report: Report): JsonObject {
  const kept: JsonObject = {};
  for (const [keyword, isReadable] of Object.entries(KEPT)) {
    const value = schema[keyword] ?? null;
    if (value === null) continue;
    if (isReadable(value)) kept[keyword] = value;
    else report('unreadable', [...keys, keyword], 'has a value that Codex cannot read');
  }
  return schema.const === undefined ? kept : { ...kept, enum: [schema.const] };
}

function convertParts(kept: JsonObject, convertAt: (part: Json, ...keys: Keys) => Json): JsonObject {
  const parts: JsonObject = {};
  if (isObject(kept.properties)) {
    const members = Object.entries(kept.properties).map(([name, part]) => [name, convertAt(part, 'properties', name)]);
    parts.properties = Object.fromEntries(members);
  }
  if (kept.items !== undefined) parts.items = convertAt(kept.items, 'items');
  if (isObject(kept.additionalProperties))
    parts.additionalProperties = convertAt(kept.additionalProperties, 'additionalProperties');
  for (const keyword of COMBINATORS.filter((each) => each in kept))
    parts[keyword] = listAt(kept, keyword).map((part, index) => convertAt(part, keyword, index));
  return parts;
}

function convert(schema: Json, keys: Keys, report: Report, references: Set<string>): JsonObject {
  if (!isObject(schema)) {
    report('booleanSchema', keys, `is ${schema}, which becomes the type string`);
    return { type: 'string' };
  }
  const types = readTypes(schema);
  if (types.length === 0 && !['$ref', ...COMBINATORS].some((keyword) => keyword in schema)) {
    if (textAt(schema, 'description')) report('untyped', keys, 'has no type, and loses its description');
    return {};
  }
  const kept = keepKeywords(schema, keys, report);
  if (typeof kept.$ref === 'string') references.add(kept.$ref);
  if (types.includes('string') && schema.type === undefined && !listAt(kept, 'enum').every(isText))
    report('untyped', keys, 'has no type, and is taken for a string although its values are not');
  const converted = {
    ...(types.length > 0 && { type: types.length === 1 ? (types[0] ?? null) : types }),
    ...(types.includes('object') && { properties: {} }),
    ...kept,
    ...convertParts(kept, (part, ...steps) => convert(part, [...keys, ...steps], report, references)),
  };
  if (!types.includes('array') || 'items' in schema) return converted;
  report('arrayWithoutItems', keys, 'has no items, and becomes an array of strings');
  return { ...converted, items: { type: 'string' } };
}

/** The schema as Codex first rewrites it, before it minds the size, and the first fault of each kind. */
export function toCodexSchema(original: JsonObject): { schema: JsonObject; faults: JsonObject } {
  const faults: JsonObject = {};
  const report: Report = (kind, keys, problem) => {
    faults[kind] ??= `${toMemberPath('inputSchema', keys)} ${problem}`;
  };
  const references = new Set<string>();
  const schema = convert({ ...original, properties: original.properties ?? {} }, [], report, references);
  // Only the definitions that are used are kept.
  const tables: Record<string, Map<string, Json>> = { $defs: new Map(), definitions: new Map() };
  for (const reference of references) {
    const [table = '', name = ''] = reference.startsWith('#/') ? splitPointer(reference) : [];
    const definition = Object.hasOwn(tables, table) ? at(original, table, name) : undefined;
    if (definition !== undefined) tables[table]?.set(name, convert(definition, [table, name], report, references));
  }
  for (const [table, definitions] of Object.entries(tables))
    if (definitions.size) schema[table] = Object.fromEntries(definitions);
  return { schema, faults };
}
