import { at, isNumber, isObject, type Json } from './exact.js';

const TYPES = ['null', 'boolean', 'object', 'array', 'number', 'integer', 'string'];
const words = (text: string): string[] => text.split(' ');
const ONE_SCHEMA = words(
  'not if then else contains propertyNames additionalProperties additionalItems unevaluatedItems unevaluatedProperties',
);
const SCHEMA_LISTS = words('items prefixItems allOf anyOf oneOf');
const SCHEMA_MAPS = words('properties patternProperties dependentSchemas $defs definitions');
const NUMBERS = words(
  'minimum maximum multipleOf minLength maxLength minItems maxItems minContains maxContains minProperties maxProperties',
);
const OTHERS = words(
  '$schema $id $anchor $comment title description default examples deprecated readOnly writeOnly format const ' +
    'uniqueItems exclusiveMinimum exclusiveMaximum dependentRequired dependencies contentEncoding contentMediaType',
);

function keywordFault(keyword: string, value: Json, root: Json): string | undefined {
  const within = (schemas: Json[]): string | undefined => schemas.map((s) => schemaFault(s, root)).find(Boolean);
  const unless = (isRight: boolean): string | undefined => (isRight ? undefined : `"${keyword}" has a wrong value`);
  if (ONE_SCHEMA.includes(keyword)) return within([value]);
  if (SCHEMA_LISTS.includes(keyword)) return within([value].flat());
  if (SCHEMA_MAPS.includes(keyword)) return isObject(value) ? within(Object.values(value)) : unless(false);
  if (NUMBERS.includes(keyword)) return unless(isNumber(value));
  if (keyword === 'type') return unless([value].flat().every((type) => TYPES.includes(type as string)));
  if (keyword === 'required' || keyword === 'enum') return unless(Array.isArray(value));
  if (keyword === 'pattern') return unless(typeof value === 'string');
  if (keyword === '$ref') {
    const [start, ...keys] = String(value).split('/');
    return start === '#' && at(root, ...keys) !== undefined ? undefined : 'a $ref must point into the schema itself';
  }
  return OTHERS.includes(keyword) || keyword.startsWith('x-') ? undefined : `"${keyword}" is not a keyword`;
}

/** Validators skip what they do not know, so a misspelt keyword would make an expectation that cannot fail. */
export function schemaFault(schema: Json, root: Json = schema): string | undefined {
  if (typeof schema === 'boolean') return undefined;
  if (!isObject(schema)) return 'a part of it is not a schema';
  return Object.entries(schema)
    .map(([keyword, value]) => keywordFault(keyword, value, root))
    .find(Boolean);
}
