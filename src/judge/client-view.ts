/** The client's view: the server's tools and results, held against what the client handed to the scripted model. */
import { compareIds } from '../common/text.js';
import type { CallView, RawCapture, ToolView } from '../formats/index.js';
import { isEqualJson } from '../json/compare.js';
import { at, type Json, listAt, parseJson, stringifyJson, textAt } from '../json/exact.js';
import type { Agent, OfferedTool } from '../presets/preset.js';
import { findLastReply, readRequestMethod, readRequestParam } from '../protocol/replies.js';
import { groupIntoCalls } from '../protocol/traffic.js';
import { listResultChanges, listToolChanges } from './client-changes.js';
import { type ModelTurn, readModelTurns } from './model-turns.js';

export interface PairedTool {
  name: string;
  listed: Json;
  offered?: OfferedTool;
  /** Another listed tool fits the offered one as well, so a call might reach either. */
  isAmbiguous?: boolean;
}

export interface Pairing {
  tools: PairedTool[];
  /** Offered tools that fit none that the server listed. */
  strays: OfferedTool[];
  /** The exchanges of the client's last listing. */
  listing: RawCapture[];
}

const isBetween = ({ id }: RawCapture, after: string | undefined, before: string | undefined): boolean =>
  (after === undefined || compareIds(id, after) > 0) && (before === undefined || compareIds(id, before) < 0);

function readToolsOfPages(listing: RawCapture[]): Json[] {
  return listing.flatMap((capture) => listAt(findLastReply([capture]), 'result', 'tools'));
}

/** Where names collide, the description tells the tools apart, and after it the names of their properties. */
function measureLikeness({ listed }: PairedTool, offered: OfferedTool): number {
  const properties = Object.keys(at(listed, 'inputSchema', 'properties') ?? {});
  const kept = properties.filter((property) => at(offered.inputSchema, 'properties', property) !== undefined);
  const hasDescription = isEqualJson(at(listed, 'description') ?? '', offered.description ?? '');
  return (hasDescription ? 1000 : 0) + kept.length - (properties.length - kept.length);
}

/** Pairs what the model was offered in one turn with the listing that the client had by then. */
export function pairTools(captures: RawCapture[], turn: Pick<ModelTurn, 'id' | 'tools'>, agent: Agent): Pairing {
  const listings = groupIntoCalls(captures).filter(
    ([first]) => first && readRequestMethod(first) === 'tools/list' && isBetween(first, undefined, turn.id),
  );
  const listing = listings.at(-1) ?? [];
  const tools: PairedTool[] = readToolsOfPages(listing).map((listed) => ({
    name: textAt(listed, 'name') ?? '',
    listed,
  }));
  const strays: OfferedTool[] = [];
  const sources = tools.map((tool) => ({ tool, fits: agent.matchName(tool.name) }));
  for (const offered of turn.tools) {
    const candidates = sources.filter(({ fits }) => fits(offered.name)).map(({ tool }) => tool);
    const scores = candidates.map((tool) => measureLikeness(tool, offered));
    const best = candidates.filter((_, index) => scores[index] === Math.max(...scores));
    const chosen = best.find((tool) => !tool.offered);
    if (chosen) chosen.offered = offered;
    else strays.push(offered);
    for (const tool of best) tool.isAmbiguous ||= best.some(({ name }) => name !== tool.name);
  }
  return { tools, strays, listing };
}

function toToolView({ name, listed, offered }: PairedTool, agent: Agent): ToolView {
  if (!offered) return { tool: name, seenAs: null, state: 'missing', changes: [] };
  const changes = listToolChanges(listed, offered, agent);
  return { tool: name, seenAs: offered.name, state: changes.length ? 'changed' : 'unchanged', changes };
}

export class ClientView {
  readonly turns: ModelTurn[];
  readonly #captures: RawCapture[];
  readonly #agent: Agent;
  readonly #pairings = new Map<ModelTurn, Pairing>();

  constructor(captures: RawCapture[], agent: Agent) {
    this.turns = readModelTurns(captures);
    this.#captures = captures;
    this.#agent = agent;
  }

  pair(turn: ModelTurn): Pairing {
    const pairing = this.#pairings.get(turn) ?? pairTools(this.#captures, turn, this.#agent);
    this.#pairings.set(turn, pairing);
    return pairing;
  }

  /** What a run keeps: each tool as the model first saw it, with its calls. */
  listTools(): ToolView[] | undefined {
    const [first] = this.turns;
    if (!first) return undefined;
    const tools = this.pair(first).tools.map((tool) => toToolView(tool, this.#agent));
    for (const turn of this.turns) {
      const call = this.#viewCall(turn);
      const paired = call && this.pair(turn).tools.find(({ name, offered }) => offered && name === turn.asked?.tool);
      if (!call || !paired) continue;
      const known = tools.find(({ tool, seenAs }) => tool === paired.name && seenAs !== null);
      // A server may list a tool only after another has been called.
      if (known) known.calls = [...(known.calls ?? []), call];
      else tools.push({ ...toToolView(paired, this.#agent), calls: [call] });
    }
    return tools;
  }

  /** What a step's expectations match on. Undefined if the model was never told the outcome of the step's call. */
  readForStep(step: number): Json | undefined {
    const asking = this.turns.find(({ asked }) => asked?.step === step);
    const turn = asking ?? this.turns.find(({ asked }) => (asked?.step ?? Infinity) > step);
    const call = asking && this.#viewCall(asking);
    if (!turn || (asking && !call)) return undefined;
    const tools = this.pair(turn).tools.map((tool) => ({
      ...toToolView(tool, this.#agent),
      description: tool.offered?.description,
      inputSchema: tool.offered?.inputSchema,
    }));
    const { text, isError } = (asking && this.findOutput(asking)) ?? {};
    const result = call && { state: call.state, changes: call.changes, text, isError };
    return parseJson(stringifyJson({ tools, result }), Infinity);
  }

  /** What the model was told of the call that it asked for in this turn. */
  findOutput(turn: ModelTurn): ModelTurn['output'] {
    return this.turns[this.turns.indexOf(turn) + 1]?.output;
  }

  #viewCall(turn: ModelTurn): CallView | undefined {
    const output = this.findOutput(turn);
    const next = this.turns[this.turns.indexOf(turn) + 1];
    const call = groupIntoCalls(this.#captures).findLast(
      ([first]) =>
        first?.sent &&
        isBetween(first, turn.id, next?.id) &&
        readRequestMethod(first) === 'tools/call' &&
        readRequestParam(first, 'name') === turn.asked?.tool,
    );
    const reply = call && findLastReply(call);
    if (!output || !reply) return undefined;
    const changes = listResultChanges(reply, output, this.#agent);
    return { step: turn.asked?.step, state: changes.length ? 'changed' : 'unchanged', changes };
  }
}
