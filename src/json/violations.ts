/** Every way in which a value breaks one of the schemas that are built in, each with its place and in plain words. */
import { dereference, type OutputUnit, type Schema, validate } from '@cfworker/json-schema';
import { joinList, truncate } from '../common/text.js';
import { at, isObject, type Json, listAt, stringifyJson, toPlainJson } from './exact.js';
import { type Keys, splitFragment, splitPointer, toRelativePath } from './place.js';

export interface Violation {
  /** They lead to the value at fault, or to where a missing one belongs. */
  keys: Keys;
  /** Undefined if it is missing. */
  value?: Json;
  /** It continues a sentence whose subject is the place. */
  problem: string;
}

export type ViolationFinder = (value: Json, definition?: string) => Violation[];

/** An error of these keywords only introduces the errors that follow it. */
const INTRODUCTIONS = ['$ref', 'allOf', 'properties', 'additionalProperties', 'items', 'propertyNames'];
const MAX_VALUE_LENGTH = 40;

export const describeViolation = ({ keys, problem }: Violation): string => `${toRelativePath(keys) || 'it'} ${problem}`;

function locate(root: Json, location: string): Omit<Violation, 'problem'> {
  const keys: Keys = [];
  let value: Json | undefined = root;
  for (const key of splitFragment(location)) {
    keys.push(Array.isArray(value) ? Number(key) : key);
    value = at(value, key);
  }
  return { keys, value };
}

function readKeyword(root: Schema, start: Schema, location: string): Json | undefined {
  let current: unknown = start;
  for (const key of splitFragment(location)) {
    const next = at(current, key);
    current = key === '$ref' && typeof next === 'string' ? at(root, ...splitPointer(next)) : next;
  }
  return current as Json | undefined;
}

function describeValue(value: Json | undefined): string {
  if (Array.isArray(value)) return 'an array';
  return isObject(value) ? 'an object' : truncate(stringifyJson(value).replaceAll('"', "'"), MAX_VALUE_LENGTH);
}

function explain(error: OutputUnit, wanted: Json | undefined, root: Json): Violation[] {
  const { keys, value } = locate(root, error.instanceLocation);
  if (error.keyword === 'required')
    return listAt(wanted)
      .map(String)
      .filter((key) => at(value, key) === undefined)
      .map((key) => ({ keys: [...keys, key], problem: 'is missing' }));
  const choices = [wanted ?? []].flat();
  const demands: Record<string, string> = {
    type: `must be of type ${joinList(choices.map(String), 'or')}`,
    const: `must be ${describeValue(wanted)}`,
    enum: `must be ${joinList(choices.map(describeValue), 'or')}`,
    false: 'is not allowed there',
    anyOf: 'fits none of the forms that it may take',
  };
  const demand = demands[error.keyword] ?? `breaks the rule ${error.keyword}: ${describeValue(wanted)}`;
  return [{ keys, value, problem: `is ${describeValue(value)}, and ${demand}` }];
}

const countLevels = (location: string): number => location.split('/').length;

/** What rules a branch out: the value's type, or a member that tells the branches apart. */
function findExclusion(branch: OutputUnit[], union: OutputUnit): OutputUnit | undefined {
  return branch.find(({ keyword, instanceLocation }) =>
    keyword === 'const'
      ? countLevels(instanceLocation) === countLevels(union.instanceLocation) + 1
      : keyword === 'type' && instanceLocation === union.instanceLocation,
  );
}

/** The branch that the value comes closest to stands for all. */
function chooseBranch(branches: OutputUnit[][], union: OutputUnit): OutputUnit[] {
  const [closest] = branches.filter((each) => !findExclusion(each, union)).sort((a, b) => a.length - b.length);
  const { instanceLocation } = findExclusion(branches[0] ?? [], union) ?? union;
  return closest ?? [{ ...union, instanceLocation }];
}

function selectCauses(errors: OutputUnit[]): OutputUnit[] {
  const causes: OutputUnit[] = [];
  for (let index = 0; index < errors.length; index++) {
    const error = errors[index] as OutputUnit;
    if (error.keyword !== 'anyOf') {
      if (!INTRODUCTIONS.includes(error.keyword)) causes.push(error);
      continue;
    }
    const branches: OutputUnit[][] = [];
    const prefix = `${error.keywordLocation}/`;
    while (errors[index + 1]?.keywordLocation.startsWith(prefix)) {
      const inner = errors[++index] as OutputUnit;
      const number = Number.parseInt(inner.keywordLocation.slice(prefix.length), 10);
      branches[number] ??= [];
      branches[number].push(inner);
    }
    causes.push(...chooseBranch(branches.map(selectCauses), error));
  }
  return causes;
}

/** `root` may refer only to its own parts. The finder holds a value to it, or to one of its `$defs`. */
export function createViolationFinder(root: Schema): ViolationFinder {
  const lookup = dereference(root);
  return (value, definition) => {
    const schema: Schema = definition === undefined ? root : root.$defs[definition];
    const { errors } = validate(toPlainJson(value), schema, '2020-12', lookup, false);
    const violations = selectCauses(errors).flatMap((error) =>
      explain(error, readKeyword(root, schema, error.keywordLocation), value),
    );
    return [...new Map(violations.map((each) => [stringifyJson(each.keys), each])).values()];
  };
}
