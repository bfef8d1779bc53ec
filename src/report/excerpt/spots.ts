/** Where in an exchange a comparison went wrong. */
import { getLocation } from 'jsonc-parser';
import type { Comparison } from '../../formats/index.js';
import { at, isObject, type Json, listAt, stringifyJson, textAt, tryParseJson } from '../../json/exact.js';
import type { Keys } from '../../json/place.js';
import { selectNodes } from '../../json/query.js';
import { readInnerJson } from './json-lines.js';

export interface Spot {
  keys: Keys;
  /** Within a long string, written as JSON: where it goes wrong. */
  column?: number;
  /** The value that should have held a member, and does not. Only the names of all its members can show that. */
  incomplete?: Keys;
}

/** The value at these keys, which may lead into a string that holds JSON. */
export function readAtKeys(root: Json | undefined, keys: Keys): Json | undefined {
  return keys.reduce<Json | undefined>((value, key) => at(readInnerJson(value) ?? value, key), root);
}

/** The names and indexes with which a JSONPath begins. */
function listLeadingKeys(path: string): Keys {
  const steps = path.slice(1).matchAll(/\.([A-Za-z_]\w*)|\[(\d+)\]|\['([^'\\]*)'\]/gy);
  return [...steps].map(([, name, index, quoted]) => name ?? quoted ?? Number(index));
}

export function selectSpots(path: string, root: Json): Spot[] {
  try {
    return selectNodes(path, root).map(({ location }) => ({ keys: location }));
  } catch {
    // A path that is too slow, or too fine for these numbers, marks nothing.
    return [];
  }
}

/** For a value that is missing, the nearest one that would have held it. */
function findNearest(root: Json, keys: Keys): Keys {
  let nearest = keys;
  while (nearest.length && readAtKeys(root, nearest) === undefined) nearest = nearest.slice(0, -1);
  return nearest;
}

function findMatchSpot(root: Json, { path = '$', location, differsAt, found }: Comparison): Spot {
  const selected = location === undefined && found !== 0 ? selectSpots(path, root) : [];
  const keys = location ?? (selected.length === 1 ? selected[0]?.keys : undefined) ?? listLeadingKeys(path);
  const value = readAtKeys(root, keys);
  if (typeof value !== 'string' || !differsAt || readInnerJson(value) === undefined)
    return { keys: findNearest(root, keys), column: differsAt };
  const before = tryParseJson(`${stringifyJson(value).slice(0, differsAt)}"`);
  const inner = typeof before === 'string' ? getLocation(value, before.length).path : [];
  return { keys: findNearest(root, [...keys, ...inner]) };
}

/** The entries of a listing that have these names. In each, the member at `path`, or else its name. */
function findSubjectSpots(root: Json, subjects: string[], path = '$'): Spot[] {
  const result = at(root, 'result');
  return Object.keys(isObject(result) ? result : {}).flatMap((list) =>
    listAt(result, list).flatMap((entry, index) => {
      const key = ['name', 'uri', 'uriTemplate'].find((each) => subjects.includes(textAt(entry, each) ?? '\0'));
      if (!key) return [];
      const wanted = listLeadingKeys(path);
      const member = findNearest(entry, wanted);
      const nearest = ['result', list, index, ...member];
      return {
        keys: member.length ? nearest : [...nearest, key],
        incomplete: member.length < wanted.length ? nearest : undefined,
      };
    }),
  );
}

/** What shows how a request ended. */
function findEndingSpots(root: Json): Spot[] {
  if (at(root, 'error') !== undefined) return [{ keys: findNearest(root, ['error', 'code']) }];
  if (at(root, 'result', 'isError') === true) return [{ keys: ['result', 'isError'] }];
  return at(root, 'result') === undefined ? [] : [{ keys: ['result'] }];
}

export function findSpots(root: Json, failure: Comparison): Spot[] {
  const { kind, subjects = [] } = failure;
  if (kind === 'match') return [findMatchSpot(root, failure)].filter(({ keys }) => keys.length > 0);
  if (kind === 'outcome' || kind === 'error-code') return findEndingSpots(root);
  if (kind !== 'other') return [];
  const named = findSubjectSpots(root, subjects, failure.path);
  if (named.length) return named;
  const isAboutOutput = subjects.length > 0 && at(root, 'result', 'structuredContent') !== undefined;
  return isAboutOutput ? [{ keys: ['result', 'structuredContent'] }] : findEndingSpots(root);
}
