/** A script has no JSONPath library, so a path under `save` becomes steps that it can follow through a new reply. */
import { at, type Json, stringifyJson } from '../json/exact.js';
import { selectNodes } from '../json/query.js';
import type { ReplyStep } from './plan.js';

const LITERAL = String.raw`'[^']*'|"[^"]*"|[\w.+-]+`;
/** An index from the end, or a filter that compares one member with a literal. */
const MOVING_STEP = new RegExp(String.raw`\[(-\d+)\]|\[\?\s*\(?@((?:\.\w+)+)\s*==\s*(?:${LITERAL})\s*\)?\]`, 'g');

interface SavedPlace {
  value: Json;
  keys: ReplyStep[];
  /** False if the path picks in a way that the steps cannot repeat. They then lead to the recorded position. */
  isExact: boolean;
}

/** Undefined if the path selects nothing in the recorded reply. */
export function findSavedPlace(path: string, reply: Json): SavedPlace | undefined {
  try {
    const [node] = selectNodes(path, reply);
    if (!node) return undefined;
    const keys: ReplyStep[] = [...node.location];
    const isDeep = path.includes('..');
    for (const { 1: fromEnd, 2: member = '', index } of isDeep ? [] : path.matchAll(MOVING_STEP)) {
      const depth = selectNodes(path.slice(0, index), reply)[0]?.location.length ?? 0;
      const where = member.split('.').slice(1);
      const equals = stringifyJson(at(reply, ...node.location.slice(0, depth + 1), ...where));
      keys[depth] = fromEnd ? Number(fromEnd) : { where, equals };
    }
    return { value: node.value, keys, isExact: !isDeep && !/\[\s*[?-]/.test(path.replace(MOVING_STEP, '')) };
  } catch {
    // The run could not read the value either, so no later step was sent with it.
    return undefined;
  }
}
