/** Our validator asserts `format` and skips `$dynamicRef`. The JSON Schema standard does the opposite in both. */
import { isObject, type Json, type JsonObject, parseJson, stringifyJson } from './exact.js';
import { SCHEMA_MAPS } from './subschemas.js';

/** Their values are data, however much they look like schemas. */
const DATA_KEYWORDS = ['const', 'enum', 'default', 'examples'];
const ROOT_ID = 'https://schema.invalid/root';

interface SchemaPart {
  schema: JsonObject;
  /** No `$id` stands between it and the root. */
  isInRoot: boolean;
}

function* walkSchemas(value: Json, isInRoot: boolean): Generator<SchemaPart> {
  if (Array.isArray(value)) for (const item of value) yield* walkSchemas(item, isInRoot);
  if (!isObject(value)) return;
  const own = isInRoot && value.$id === undefined;
  yield { schema: value, isInRoot: own };
  yield* walkChildren(value, own);
}

/** Unlike `listSubschemas`, it goes under unknown keywords too: a reference may lead the validator there. */
function* walkChildren(schema: JsonObject, isInRoot: boolean): Generator<SchemaPart> {
  for (const [keyword, member] of Object.entries(schema)) {
    if (DATA_KEYWORDS.includes(keyword)) continue;
    yield* walkSchemas(SCHEMA_MAPS.has(keyword) && isObject(member) ? Object.values(member) : member, isInRoot);
  }
}

/** The outermost anchor wins, and the root is always outermost. Any other choice depends on the value being validated. */
function resolveDynamicRef(reference: string, all: SchemaPart[], rootId: string): string {
  const name = reference.slice(reference.indexOf('#') + 1);
  const targets = all.filter(({ schema }) => schema.$dynamicAnchor === name);
  if (targets.some(({ schema }) => schema.$anchor !== name))
    throw new Error(`"${name}" is one of two anchors in one place`);
  if (targets.some(({ isInRoot }) => isInRoot)) return `${rootId}#${name}`;
  if (targets.length > 1) throw new Error(`its $dynamicRef "${reference}" has several possible targets`);
  return reference;
}

/** A copy that our validator reads as the standard reads the original. Throws if there is none. */
export function toStandardSchema(original: JsonObject): JsonObject {
  const root = parseJson(stringifyJson(original)) as JsonObject;
  const all = [{ schema: root, isInRoot: true }, ...walkChildren(root, true)];
  for (const { schema } of all) {
    delete schema.format;
    if (typeof schema.$dynamicAnchor === 'string') schema.$anchor ??= schema.$dynamicAnchor;
  }
  for (const { schema } of all) {
    if (typeof schema.$dynamicRef !== 'string') continue;
    root.$id = new URL(typeof root.$id === 'string' ? root.$id : '', ROOT_ID).href.replace(/#$/, '');
    const $ref = resolveDynamicRef(schema.$dynamicRef, all, root.$id);
    schema.allOf = [...(Array.isArray(schema.allOf) ? schema.allOf : []), { $ref }];
  }
  return root;
}
