/** Finds a small value for a JSON Schema. Each part is tried against its schema before it is taken. */
import { dereference, type Schema, type SchemaDraft, validate } from '@cfworker/json-schema';
import { hasPlaceholder } from '../../formats/placeholders.js';
import { at, isObject, type Json, type JsonObject, listAt, stringifyJson, toPlainJson } from '../../json/exact.js';
import { detectDraft } from '../../json/query.js';
import { findReferences } from '../../judge/saved-values.js';
import { MAX_TEXT_LENGTH } from './pattern-values.js';
import { findGreatest, findLeast, listNumbers, listTexts } from './scalar-values.js';

type Subschema = Schema | boolean;

/** A schema may refer to itself, and its choices may multiply. */
const MAX_DEPTH = 12;
const MAX_STEPS = 5000;
const MAX_ITEMS = 100;
const TYPES = ['string', 'integer', 'number', 'boolean', 'object', 'array', 'null'];

const listSchemas = (value: unknown): Subschema[] =>
  [value].flat().filter((each): each is Subschema => typeof each === 'boolean' || isObject(each));

/** In a case, `${name}` would be read as a saved value, and a placeholder is not what the server wrote. */
export function isWritable(value: Json): boolean {
  const text = stringifyJson(value);
  return text.length <= MAX_TEXT_LENGTH * 5 && !hasPlaceholder(text) && findReferences(value).length === 0;
}

function listTypes(parts: Schema[]): string[] {
  const named = parts.flatMap(({ type }) => type ?? []);
  const has = (...keywords: string[]): boolean => parts.some((part) => keywords.some((key) => key in part));
  if (named.length) return TYPES.filter((type) => named.some((each) => each === type));
  if (has('properties', 'required')) return ['object'];
  if (has('items', 'prefixItems')) return ['array'];
  return has('minimum', 'maximum', 'multipleOf') ? ['number'] : TYPES;
}

/** The schemas that hold for one member of an object. */
export function listMemberSchemas(parts: Schema[], key: string): Subschema[] {
  return parts.flatMap(({ properties, patternProperties = {}, additionalProperties }) => {
    const byPattern = Object.entries(patternProperties).filter(([pattern]) => new RegExp(pattern, 'u').test(key));
    const own = listSchemas([at(properties, key), ...byPattern.map(([, schema]) => schema)]);
    return own.length ? own : listSchemas(additionalProperties);
  });
}

export const listDeclaredKeys = (parts: Schema[]): string[] => [
  ...new Set(parts.flatMap(({ properties }) => Object.keys(properties ?? {}))),
];

export function listRequiredKeys(parts: Schema[]): string[] {
  const keys = new Set(parts.flatMap((part) => listAt(part, 'required')).filter((key) => typeof key === 'string'));
  for (const key of keys) {
    const dependents = parts.flatMap((part) => [
      ...listAt(part, 'dependentRequired', key),
      ...listAt(part, 'dependencies', key),
    ]);
    for (const dependent of dependents) keys.add(String(dependent));
  }
  const wanted = Math.min(findGreatest(parts, 'minProperties'), MAX_ITEMS);
  for (const key of [...listDeclaredKeys(parts), 'example']) if (keys.size < wanted) keys.add(key);
  return [...keys];
}

/** It throws on a schema that the validator cannot use, and a hostile pattern can stall it, so it needs a time limit. */
export class ExampleValues {
  readonly root: Schema;
  readonly #draft: SchemaDraft;
  readonly #lookup: Record<string, Subschema>;
  /** The validator takes plain numbers, and a value that a schema states has to keep its digits. */
  readonly #asWritten = new WeakMap<object, Json>();
  #stepsLeft = MAX_STEPS;

  constructor(schema: JsonObject) {
    this.root = toPlainJson(schema) as Schema;
    this.#draft = detectDraft(schema);
    this.#lookup = dereference(this.root);
    this.#pair(this.root, schema);
  }

  fits(value: Json, schemas: Subschema[] = [this.root]): boolean {
    const instance = toPlainJson(value);
    return schemas.every((schema) => validate(instance, schema, this.#draft, this.#lookup).valid);
  }

  /** Undefined if none was found. */
  find(schemas: Subschema[]): Json | undefined {
    this.#stepsLeft = MAX_STEPS;
    return this.#listFitting(schemas, 0).next().value;
  }

  /** Each way to read these schemas as a flat list: references and `allOf` followed, and one branch of each choice taken. */
  *listReadings(schemas: Subschema[], taken: Schema[] = []): Generator<Schema[]> {
    const [first, ...rest] = schemas;
    if (first === false || this.#stepsLeft-- < 0) return;
    if (first === undefined) yield taken;
    else if (first === true || taken.includes(first)) yield* this.listReadings(rest, taken);
    else {
      const always = listSchemas([this.#lookup[first.__absolute_ref__ ?? ''], ...listSchemas(first.allOf)]);
      const choices = [first.anyOf, first.oneOf].filter(Array.isArray).map((branches) => listSchemas(branches));
      if (first.if !== undefined)
        choices.push([true, { allOf: listSchemas([first.if, first.then]) as Schema[] }, ...listSchemas(first.else)]);
      const [choice = [true], ...later] = choices;
      const pending = later.map((anyOf) => ({ anyOf }) as Schema);
      for (const branch of choice)
        yield* this.listReadings([...always, branch, ...pending, ...rest], [...taken, first]);
    }
  }

  #pair(plain: unknown, exact: Json | undefined): void {
    if (typeof plain !== 'object' || plain === null || exact === undefined) return;
    this.#asWritten.set(plain, exact);
    for (const [key, member] of Object.entries(plain)) this.#pair(member, at(exact, key));
  }

  *#listFitting(schemas: Subschema[], depth: number): Generator<Json, undefined> {
    if (depth > MAX_DEPTH) return;
    const seen = new Set<string>();
    for (const parts of this.listReadings(schemas)) {
      for (const value of this.#listCandidates(parts, depth)) {
        const text = stringifyJson(value);
        if (!seen.has(text) && isWritable(value) && this.fits(value, schemas)) yield value;
        seen.add(text);
      }
    }
  }

  *#listCandidates(parts: Schema[], depth: number): Generator<Json> {
    const written = parts.map((part) => this.#asWritten.get(part));
    const stated = written.flatMap((part) => [
      at(part, 'const'),
      at(part, 'default'),
      ...listAt(part, 'examples'),
      at(part, 'example'),
      ...listAt(part, 'enum'),
    ]);
    // A default of null stands for "left out", and says nothing of what a caller should send.
    yield* stated.filter((value) => value !== undefined && value !== null) as Json[];
    for (const type of listTypes(parts)) {
      if (type === 'string') yield* listTexts(parts);
      else if (type === 'integer' || type === 'number') yield* listNumbers(parts);
      else if (type === 'boolean') yield* [false, true];
      else if (type === 'object') yield* this.#listObjects(parts, depth + 1);
      else if (type === 'array') yield* this.#listArrays(parts, depth + 1);
    }
    yield null;
  }

  *#listObjects(parts: Schema[], depth: number): Generator<JsonObject> {
    const members: [string, Json][] = [];
    for (const key of listRequiredKeys(parts)) {
      const value = this.#listFitting(listMemberSchemas(parts, key), depth).next().value;
      if (value === undefined) return;
      members.push([key, value]);
    }
    yield Object.fromEntries(members);
  }

  /** One item shows more than none, so an empty list comes last. */
  *#listArrays(parts: Schema[], depth: number): Generator<Json[]> {
    const tupleLength = Math.max(0, ...parts.map(({ prefixItems, items }) => listAt(prefixItems ?? items).length));
    const length = Math.min(
      Math.max(1, tupleLength, findGreatest(parts, 'minItems', 'minContains')),
      findLeast(parts, 'maxItems'),
    );
    const isUnique = parts.some(({ uniqueItems }) => uniqueItems);
    const items: Json[] = [];
    // Deep down, a list that may be empty is what ends a schema that refers to itself.
    const mayFill = length <= MAX_ITEMS && (depth < 4 || findGreatest(parts, 'minItems') > 0);
    for (let index = 0; mayFill && index < length && items.length === index; index++) {
      for (const item of this.#listFitting(listItemSchemas(parts, index), depth)) {
        if (isUnique && items.some((each) => stringifyJson(each) === stringifyJson(item))) continue;
        items.push(item);
        break;
      }
    }
    yield* [items, []];
  }
}

function listItemSchemas(parts: Schema[], index: number): Subschema[] {
  return parts.flatMap(({ prefixItems, items, additionalItems, contains, minContains = 1 }) => {
    const tuple = listAt(prefixItems ?? items);
    const own = tuple[index] ?? (Array.isArray(items) ? additionalItems : items);
    return listSchemas([own, index < minContains ? contains : undefined]);
  });
}
