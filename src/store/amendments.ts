/** How the agreement changed between runs, and after the last one. */
import type { Scope } from '../formats/index.js';
import { stringifyJson } from '../json/exact.js';
import { isUnchanged } from './ledger.js';
import type { StoredRun } from './runs.js';

export interface Amendment {
  /** The last run under the earlier wording. */
  run: string;
  key: string;
  /** As JSON text, or "nothing". */
  before: string;
  now: string;
}

function clausesOf({ target, authorization, terms = {}, paths, identities = [] }: Scope): Map<string, unknown> {
  const groups = Object.entries({
    target,
    authorization,
    terms,
    ...Object.fromEntries(paths.map((path) => [`paths.${path.id}`, path])),
    ...Object.fromEntries(identities.map((identity) => [`identities.${identity.id}`, identity])),
  });
  return new Map(
    groups.flatMap(([group, clauses]) => Object.entries(clauses).map(([key, value]) => [`${group}.${key}`, value])),
  );
}

export function amendmentsOf(scope: Scope, runs: StoredRun[]): Amendment[] {
  return runs.flatMap((run, position) => {
    const [before, now] = [clausesOf(run.scope()), clausesOf(runs[position + 1]?.scope() ?? scope)];
    const shown = (value: unknown): string => (value === undefined ? 'nothing' : stringifyJson(value));
    return [...new Set([...before.keys(), ...now.keys()])]
      .filter((key) => !key.endsWith('.id') && !isUnchanged(before.get(key), now.get(key)))
      .map((key) => ({ run: run.record.run, key, before: shown(before.get(key)), now: shown(now.get(key)) }));
  });
}
