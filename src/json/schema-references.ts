/** Resolves the references of a JSON Schema within that schema. Nothing is fetched. */
import { findDialect } from './dialects.js';
import { at, isObject, type Json, type JsonObject, textAt } from './exact.js';
import { type Keys, splitPointer } from './place.js';
import { isSchema, listSubschemas } from './subschemas.js';

interface SchemaReference {
  reference: string;
  /** They lead from the root to the schema that holds it. */
  keys: Keys;
  /** `external`: in another document. `missing`: it points into this one, and at no schema. */
  target: 'found' | 'missing' | 'external';
}

interface Part {
  schema: JsonObject;
  keys: Keys;
  /** The URI of the document that it belongs to. */
  base: string;
}

const ROOT_URI = 'https://schema.invalid/root';

/** Against a base such as a URN, a URL parser resolves nothing but a fragment. Other text then stands as it is. */
function splitReference(reference: string, base: string): [document: string, fragment: string] {
  const [address = '', ...fragment] = reference.split('#');
  const absolute = URL.canParse(address, base) ? new URL(address, base).href : address;
  return [address === '' ? base : absolute, fragment.join('#')];
}

/** Draft 4 writes `id`. */
function readId(schema: JsonObject, root: Json): string | undefined {
  return textAt(schema, findDialect(textAt(root, '$schema') ?? '') === 'draft-04' ? 'id' : '$id');
}

function listParts(start: Part, root: Json): Part[] {
  const parts: Part[] = [];
  const ancestors: Part[] = [];
  for (const { schema, keys, via } of listSubschemas(start.schema)) {
    if (!isObject(schema)) continue;
    const [base] = splitReference(readId(schema, root) ?? '', (ancestors[via.length - 1] ?? start).base);
    const part = { schema, keys: [...start.keys, ...keys], base };
    ancestors[via.length] = part;
    parts.push(part);
  }
  return parts;
}

/** Documents by their URI, and anchors by that URI with their name as its fragment. */
function indexParts(parts: Part[], root: Json): Map<string, Part> {
  const index = new Map<string, Part>();
  for (const part of parts) {
    const { schema, base } = part;
    if (!index.has(base)) index.set(base, part);
    const anchors = [textAt(schema, '$anchor'), textAt(schema, '$dynamicAnchor'), readId(schema, root)?.split('#')[1]];
    for (const anchor of anchors) if (anchor) index.set(`${base}#${anchor}`, part);
  }
  return index;
}

function decodeFragment(fragment: string): string {
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}

export function listReferences(root: Json | undefined): SchemaReference[] {
  if (!isObject(root)) return [];
  const parts = listParts({ schema: root, keys: [], base: ROOT_URI }, root);
  const index = indexParts(parts, root);
  const known = new Set(parts.map(({ schema }) => schema));

  const resolve = (reference: string, from: string): SchemaReference['target'] => {
    const [base, fragment] = splitReference(reference, from);
    const document = index.get(base);
    // Every validator has the meta-schemas at hand.
    if (!document) return findDialect(base) ? 'found' : 'external';
    if (fragment !== '' && !fragment.startsWith('/')) return index.has(`${base}#${fragment}`) ? 'found' : 'missing';
    const keys = splitPointer(decodeFragment(fragment));
    const schema = at(document.schema, ...keys);
    // A target under a keyword of the server's own, such as `components`, may hold further references.
    if (isObject(schema) && !known.has(schema)) {
      for (const part of listParts({ schema, keys: [...document.keys, ...keys], base }, root)) {
        if (!known.has(part.schema)) parts.push(part);
        known.add(part.schema);
      }
    }
    return isSchema(schema) ? 'found' : 'missing';
  };

  const references: SchemaReference[] = [];
  for (const { schema, keys, base } of parts) {
    for (const reference of [textAt(schema, '$ref'), textAt(schema, '$dynamicRef')])
      if (reference !== undefined) references.push({ reference, keys, target: resolve(reference, base) });
  }
  return references;
}
