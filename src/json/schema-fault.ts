import { at, isNumber, isObject, type Json, type JsonObject } from './exact.js';
import { splitFragment } from './place.js';
import { SCHEMA_TYPES } from './subschemas.js';

const splitWords = (text: string): string[] => text.split(' ');
const ONE_SCHEMA = splitWords(
  'not if then else contains propertyNames additionalProperties additionalItems unevaluatedItems unevaluatedProperties',
);
const SCHEMA_LISTS = splitWords('items prefixItems allOf anyOf oneOf');
const SCHEMA_MAPS = splitWords('properties patternProperties dependentSchemas $defs definitions');
const NUMBERS = splitWords(
  'minimum maximum multipleOf minLength maxLength minItems maxItems minContains maxContains minProperties maxProperties',
);
const OTHERS = splitWords(
  'type required enum pattern format const $schema $id $anchor $comment title description default examples ' +
    'deprecated readOnly writeOnly ' +
    'uniqueItems exclusiveMinimum exclusiveMaximum dependentRequired dependencies contentEncoding contentMediaType',
);

function findFirstFault(schemas: Json[], root: Json): string | undefined {
  return schemas.map((schema) => findSchemaFault(schema, root)).find(Boolean);
}

function hasWrongValue(keyword: string, value: Json): boolean {
  if (SCHEMA_MAPS.includes(keyword)) return !isObject(value);
  if (NUMBERS.includes(keyword)) return !isNumber(value);
  if (keyword === 'type') return [value].flat().some((type) => !SCHEMA_TYPES.includes(type));
  if (keyword === 'required' || keyword === 'enum') return !Array.isArray(value);
  return keyword === 'pattern' && typeof value !== 'string';
}

function findKeywordFault(keyword: string, value: Json, root: Json): string | undefined {
  if (hasWrongValue(keyword, value)) return `"${keyword}" has a wrong value`;
  if (ONE_SCHEMA.includes(keyword)) return findSchemaFault(value, root);
  if (SCHEMA_LISTS.includes(keyword)) return findFirstFault([value].flat(), root);
  if (SCHEMA_MAPS.includes(keyword)) return findFirstFault(Object.values(value as JsonObject), root);
  if (keyword === '$ref') {
    const reference = String(value);
    const isResolved = /^#(\/|$)/.test(reference) && at(root, ...splitFragment(reference)) !== undefined;
    return isResolved ? undefined : 'a $ref must point into the schema itself';
  }
  const isKnown = NUMBERS.includes(keyword) || OTHERS.includes(keyword) || keyword.startsWith('x-');
  return isKnown ? undefined : `"${keyword}" is not a keyword`;
}

/** Validators skip what they do not know, so a misspelt keyword would make an expectation that cannot fail. */
export function findSchemaFault(schema: Json, root: Json = schema): string | undefined {
  if (typeof schema === 'boolean') return undefined;
  if (!isObject(schema)) return 'a part of it is not a schema';
  return Object.entries(schema)
    .map(([keyword, value]) => findKeywordFault(keyword, value, root))
    .find(Boolean);
}
