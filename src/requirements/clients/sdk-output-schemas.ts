/**
 * What the official TypeScript clients make of a tool's output schema. They compile it with Ajv, which generates code
 * and so cannot run in verify.html. Ajv's table of keywords and its formats are used here all the same.
 */
import { format } from '@cfworker/json-schema';
import { fullFormats } from 'ajv-formats/dist/formats.js';
import { SDK_SCHEMAS_JSON } from '../../formats/generated/official-schemas.js';
import { findDialect } from '../../json/dialects.js';
import {
  at,
  isNumber,
  isObject,
  type Json,
  type JsonObject,
  stringifyJson,
  textAt,
  toPlainJson,
} from '../../json/exact.js';
import { splitPointer, toMemberPath } from '../../json/place.js';
import { findSchemaViolation } from '../../json/query.js';
import { listReferences } from '../../json/schema-references.js';
import { isSchema, listSubschemas, SCHEMA_TYPES, type Subschema } from '../../json/subschemas.js';
import type { SdkVersion } from './sdk-schemas.js';

/** The keywords that one of Ajv's engines knows, each with the types that its value may have, if it minds. */
type Keywords = Record<string, string[]>;

const ENGINES: Record<string, Keywords> = JSON.parse(SDK_SCHEMAS_JSON.keywords);
const ALL_KEYWORDS = new Set(Object.values(ENGINES).flatMap(Object.keys));

for (const [name, definition] of Object.entries(fullFormats)) {
  const test: unknown = typeof definition === 'object' && 'validate' in definition ? definition.validate : definition;
  if (at(definition, 'type') === 'number') continue;
  if (test instanceof RegExp) format[`ajv:${name}`] = (text) => test.test(text);
  if (typeof test === 'function') format[`ajv:${name}`] = (text) => test(text);
}

/** Version 1 reads every schema as draft 7. Undefined if version 2 has no engine for the dialect. */
function chooseEngine(version: SdkVersion, schema: JsonObject): Keywords | undefined {
  const declared = textAt(schema, '$schema');
  const dialect = declared === undefined ? '2020-12' : findDialect(declared);
  return ENGINES[version === 'v1' || dialect === 'draft-06' ? 'draft-07' : (dialect ?? '')];
}

function nameType(value: Json): string {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  return isNumber(value) ? 'number' : typeof value;
}

function isUnicodePattern(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern, 'u'));
  } catch {
    return false;
  }
}

function findKeywordFault(schema: JsonObject, keywords: Keywords): string | undefined {
  for (const [keyword, value] of Object.entries(schema)) {
    const allowed = Object.hasOwn(keywords, keyword) ? keywords[keyword] : undefined;
    if (allowed?.length && !allowed.includes(nameType(value)))
      return `${keyword} must be of type ${allowed.join(' or ')}`;
  }
  const types = [schema.type || []].flat();
  const patterns = [textAt(schema, 'pattern') ?? [], Object.keys(schema.patternProperties ?? {})].flat();
  const faults = [
    schema.id !== undefined && 'the keyword id is not supported',
    types.some((type) => !SCHEMA_TYPES.includes(type)) && `${stringifyJson(schema.type)} is no type`,
    schema.nullable !== undefined && types.length === 0 && 'nullable has no type beside it',
    schema.nullable === false && types.includes('null') && 'nullable contradicts the type',
    at(schema, 'enum', 'length') === 0 && 'enum is empty',
    [Object.values(schema.properties ?? {}), schema.anyOf ?? [], schema.allOf ?? []].flat().includes(null) &&
      'null stands for a schema',
    typeof (schema.$id || '') !== 'string' && '$id must be of type string',
    !/^[a-z_][\w.-]*$/i.test(textAt(schema, '$anchor') ?? '_') && '$anchor is no name',
    !patterns.every(isUnicodePattern) && 'a pattern is not valid in Unicode mode',
  ];
  return faults.find((fault) => fault !== false);
}

/** Ajv passes over keywords that it does not know, definitions, and keywords that lack the one they depend on. */
function isCompiled(parent: Json | undefined, keyword: string, keywords: Keywords): boolean {
  if (keyword === 'then' || keyword === 'else') return at(parent, 'if') !== undefined;
  if (keyword === 'if') return (at(parent, 'then') ?? at(parent, 'else')) !== undefined;
  if (keyword === 'additionalItems' && !Array.isArray(at(parent, 'items'))) return false;
  return Object.hasOwn(keywords, keyword);
}

/** The parts of the schema that are compiled, with those that a reference leads to. */
function listCompiledParts(root: JsonObject, keywords: Keywords): Subschema[] {
  const parts: Subschema[] = [];
  const pointers = new Set(['#']);
  for (const pointer of pointers) {
    const start = splitPointer(pointer);
    const compiledAncestors: (Json | undefined)[] = [];
    for (const part of listSubschemas(at(root, ...start))) {
      const { schema, via, keys } = part;
      const parent = compiledAncestors[via.length - 1];
      const isReached = via.length === 0 || (parent !== undefined && isCompiled(parent, via.at(-1) ?? '', keywords));
      compiledAncestors[via.length] = isReached ? schema : undefined;
      if (!isReached) continue;
      parts.push({ ...part, keys: [...start, ...keys] });
      const reference = textAt(schema, '$ref');
      if (reference?.startsWith('#/')) pointers.add(reference);
    }
  }
  return parts;
}

/** Why this version of the client cannot compile the schema, or undefined if it can. */
export function findCompileFault(version: SdkVersion, root: JsonObject): string | undefined {
  const keywords = chooseEngine(version, root);
  if (!keywords) return `outputSchema is in the dialect ${root.$schema}, which is not supported`;
  // Ajv takes whatever a pointer leads to for a schema.
  const leadsToOther = (reference: string): boolean =>
    reference.startsWith('#/') && !isSchema(at(root, ...splitPointer(reference)) ?? {});
  const unresolved = listReferences(root).filter(
    ({ target, reference }) => target !== 'found' && !leadsToOther(reference),
  );
  for (const { schema, keys } of listCompiledParts(root, keywords)) {
    if (!isObject(schema)) continue;
    const isUnresolved = unresolved.some((each) => each.reference === schema.$ref && `${each.keys}` === `${keys}`);
    const fault = isUnresolved ? `${schema.$ref} cannot be resolved` : findKeywordFault(schema, keywords);
    if (fault) return `in ${toMemberPath('outputSchema', keys)}, ${fault}`;
  }
  return undefined;
}

/** Why the client rejects this structured output. The schema has to compile. Throws if it cannot be applied. */
export function findOutputViolation(version: SdkVersion, original: JsonObject, output: Json): string | undefined {
  const keywords = chooseEngine(version, original) ?? {};
  // In every dialect Ajv applies the keywords beside a $ref, as ours does when no dialect is named.
  const { $schema: _dialect, ...root } = toPlainJson(original) as JsonObject;
  for (const { schema } of listCompiledParts(root, keywords)) {
    if (!isObject(schema)) continue;
    for (const keyword of Object.keys(schema))
      if (ALL_KEYWORDS.has(keyword) && !Object.hasOwn(keywords, keyword)) delete schema[keyword];
    if ([schema.type || []].flat().length === 0) delete schema.type;
    if (schema.$ref === '') schema.$ref = '#';
    if (schema.nullable === true) schema.type = [schema.type ?? [], 'null'].flat();
    if (typeof schema.format === 'string') schema.format = schema.format.replace(/^(ajv:)?/, 'ajv:');
  }
  return findSchemaViolation(root, toPlainJson(output) as Json)?.replace('"ajv:', '"');
}
