/** Walks a JSON Schema by its keywords, so that a property that is named `items` or `pattern` is not taken for one. */
import { isObject, type Json, type JsonObject } from './exact.js';
import type { Keys } from './place.js';

export const SCHEMA_TYPES: readonly Json[] = ['null', 'boolean', 'object', 'array', 'number', 'integer', 'string'];

/** The keywords that hold schemas by name. */
export const SCHEMA_MAPS = new Set([
  'properties',
  'patternProperties',
  'dependentSchemas',
  'dependencies',
  '$defs',
  'definitions',
]);
/** They hold a schema, or a list of them, for a part of the value. */
const PARTS = new Set([
  'items',
  'prefixItems',
  'additionalItems',
  'unevaluatedItems',
  'contains',
  'additionalProperties',
  'unevaluatedProperties',
  'properties',
  'patternProperties',
]);
const OTHER_HOLDERS = new Set([
  'allOf',
  'anyOf',
  'oneOf',
  'not',
  'if',
  'then',
  'else',
  'propertyNames',
  'contentSchema',
]);

export interface Subschema {
  schema: JsonObject | boolean;
  /** The keys that lead to it from the root. */
  keys: Keys;
  /** The keywords among those keys. */
  via: string[];
  /** How far down in the value it applies: 0 for the whole, 1 for a member of it. */
  depth: number;
}

export function isSchema(value: Json | undefined): value is JsonObject | boolean {
  return typeof value === 'boolean' || isObject(value);
}

/** The schemas that a keyword's value holds, each with the keys that lead to it from there. */
function listHeld(keyword: string, value: Json): [Json, ...Keys][] {
  if (SCHEMA_MAPS.has(keyword))
    return isObject(value) ? Object.entries(value).map(([name, member]) => [member, name]) : [];
  if (!PARTS.has(keyword) && !OTHER_HOLDERS.has(keyword)) return [];
  return Array.isArray(value) ? value.map((member, index) => [member, index]) : [[value]];
}

/** The root and all below it, parents first. References are not followed, and what is no schema is passed over. */
export function listSubschemas(root: Json | undefined): Subschema[] {
  const found: Subschema[] = [];
  const visit = (schema: Json | undefined, { keys, via, depth }: Omit<Subschema, 'schema'>): void => {
    if (!isSchema(schema)) return;
    found.push({ schema, keys, via, depth });
    for (const [keyword, value] of Object.entries(schema)) {
      for (const [member, ...steps] of listHeld(keyword, value))
        visit(member, {
          keys: [...keys, keyword, ...steps],
          via: [...via, keyword],
          depth: PARTS.has(keyword) ? depth + 1 : depth,
        });
    }
  };
  visit(root, { keys: [], via: [], depth: 0 });
  return found;
}
