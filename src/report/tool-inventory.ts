/** The tools as the server listed them, read from the captures. */

import { isUnchanged } from '../engagement/changes.js';
import { withoutSurveys } from '../engagement/surveys.js';
import type { Capture, Run } from '../formats/index.js';
import { at, isObject, type Json, listAt, stringifyJson, textAt } from '../json/exact.js';
import { readRequestParam, readResult } from '../protocol/replies.js';
import { groupByValue, type ReportFacts } from './facts.js';

export interface Inventory {
  path: string;
  identity?: string;
  run: string;
  /** The captures of its pages. */
  evidence: string[];
  tools: Json[];
}

interface ToolChange {
  name: string;
  change: 'added' | 'removed' | 'changed';
  /** For a changed tool, its members that differ. */
  members: string[];
}

export const getToolName = (tool: Json): string => textAt(tool, 'name') ?? stringifyJson(at(tool, 'name') ?? null);

/** What a client puts before its model. Tokenizers differ, so it is counted in characters. */
export function measureTool(tool: Json): number {
  const shown = { name: at(tool, 'name'), description: at(tool, 'description'), inputSchema: at(tool, 'inputSchema') };
  return stringifyJson(shown).length;
}

/** The pages of one step, if they lead from the first to the last. */
function readWholeListing(captures: Capture[]): Omit<Inventory, 'run'> | undefined {
  const pages = captures.filter((capture) => Array.isArray(at(readResult(capture), 'tools')));
  const [first] = pages;
  const last = pages.at(-1);
  if (
    !first ||
    !last ||
    readRequestParam(first, 'cursor') !== undefined ||
    textAt(readResult(last), 'nextCursor') !== undefined
  )
    return undefined;
  // An observed client may list the tools more than once.
  const own = pages.slice(pages.findLastIndex((page) => readRequestParam(page, 'cursor') === undefined));
  const tools = own.flatMap((page) => listAt(readResult(page), 'tools'));
  return { path: first.path, identity: first.identity, evidence: own.map(({ id }) => id), tools };
}

/** For each path and identity, the first whole listing of the last of these runs that has one. */
export function readInventories(runs: Run[], report: Pick<ReportFacts, 'capture'>): Inventory[] {
  const inventories = new Map<string, Inventory>();
  for (const { run, captures: listed } of withoutSurveys(runs).toReversed()) {
    const captures = listed.flatMap(({ id, operation }) => (operation === 'tools/list' && report.capture(id)) || []);
    const steps = groupByValue(captures, (each) => [each.case, each.path, each.attempt, each.role, each.step]);
    for (const step of steps) {
      const key = `${step[0].path} ${step[0].identity ?? ''}`;
      const listing = inventories.has(key) ? undefined : readWholeListing(step);
      if (listing) inventories.set(key, { ...listing, run });
    }
  }
  return [...inventories.values()];
}

export function compareInventories(before: Inventory, now: Inventory): ToolChange[] {
  const earlier = new Map(before.tools.map((tool) => [getToolName(tool), tool]));
  const later = new Map(now.tools.map((tool) => [getToolName(tool), tool]));
  const listKeys = (tool: Json): string[] => (isObject(tool) ? Object.keys(tool) : []);
  return [...new Set([...earlier.keys(), ...later.keys()])].flatMap((name): ToolChange | [] => {
    const was = earlier.get(name);
    const is = later.get(name);
    if (was === undefined) return { name, change: 'added', members: [] };
    if (is === undefined) return { name, change: 'removed', members: [] };
    const members = [...new Set([...listKeys(was), ...listKeys(is)])].filter(
      (key) => !isUnchanged([at(was, key) ?? null], [at(is, key) ?? null]),
    );
    return members.length ? { name, change: 'changed', members } : [];
  });
}
