/** Stands in for an agent's model on loopback. It asks for the case's calls, as the judge finds them due, and for no others. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { compareIds } from '../common/text.js';
import type { CaptureError, RawCapture } from '../formats/index.js';
import { type Json, stringifyJson, tryParseJson } from '../json/exact.js';
import { pairTools } from '../judge/client-view.js';
import { type AskedCall, formatModelReply, formatModelRequest, readModelTurns } from '../judge/model-turns.js';
import { judgeObserved } from '../judge/observed.js';
import { findCalledTool } from '../judge/scripted-model.js';
import type { Agent, ModelRequest } from '../presets/preset.js';
import type { PlannedCase } from '../scope/plan.js';
import type { ProxySession } from './proxy/proxy-session.js';

const OPERATION = 'request to the scripted model';

interface StandIn {
  url: string;
  close(): void;
}

class Conversation {
  readonly #proxy: ProxySession;
  readonly #definition: PlannedCase;
  readonly #agent: Agent;
  /** The call whose outcome the next request has to bring. */
  #awaited?: string;
  #isOver = false;

  constructor(proxy: ProxySession, definition: PlannedCase, agent: Agent) {
    this.#proxy = proxy;
    this.#definition = definition;
    this.#agent = agent;
  }

  /** Gives the events of the reply, or undefined if the request cannot be read. */
  async answer(path: string, body: Json | undefined): Promise<object[] | undefined> {
    const proxy = this.#proxy;
    // The client has a reply before its capture is made, and that capture may yet stop testing.
    while (proxy.pending > 0) await once(proxy, 'activity');
    if (this.#isOver) return this.#agent.buildReply();
    if (proxy.signal().aborted) {
      await this.#recordFault({
        code: 'interrupted',
        message: "Testing was stopped, and the model's request was not kept.",
      });
      return this.#agent.buildReply();
    }
    const request = this.#agent.readRequest(path, body, this.#awaited);
    if (!request || (this.#awaited !== undefined && !request.output)) {
      const what = request
        ? 'holds no outcome of the call that was asked for'
        : 'has not the form that the preset knows';
      await this.#recordFault({ code: 'undecodable', message: `The client's request to its model (${path}) ${what}.` });
      return undefined;
    }
    const call = await this.#recordTurn(request);
    if (!call) {
      this.#isOver = true;
      return this.#agent.buildReply();
    }
    this.#awaited = `evpack-${call.step ?? 'control'}`;
    return this.#agent.buildReply({ id: this.#awaited, name: call.seenAs, input: call.arguments });
  }

  /** Without knowing its form, the target's part cannot be told from the client's own, so nothing of it is kept. */
  async #recordFault(error: CaptureError): Promise<void> {
    const context = this.#proxy.openEndedContext('model');
    await this.#proxy.runContext.sender.record(context, OPERATION, { body: '' }, async () => ({ sent: true, error }));
  }

  async #recordTurn(request: ModelRequest): Promise<AskedCall | undefined> {
    const proxy = this.#proxy;
    const earlier = proxy.captures.toSorted((a, b) => compareIds(a.id, b.id));
    const body = formatModelRequest(request, readModelTurns(earlier).at(-1));
    let call: AskedCall | undefined;
    await proxy.runContext.sender.record(proxy.openEndedContext('model'), OPERATION, { body }, async (id) => {
      // The judge has to see this turn before its capture is made, since the capture holds the choice.
      const unanswered = { id, role: 'model', request: { body } } as RawCapture;
      call = this.#chooseCall([...earlier, unanswered], { id, tools: request.tools });
      return { sent: true, response: { body: formatModelReply(call) } };
    });
    return call;
  }

  #chooseCall(captures: RawCapture[], turn: Parameters<typeof pairTools>[1]): AskedCall | undefined {
    const { due } = judgeObserved(this.#definition, this.#proxy.path, captures);
    const tool = due && findCalledTool(due);
    if (!due || tool === undefined) return undefined;
    // A call that the client would not send is not asked for again.
    if (readModelTurns(captures).some(({ asked }) => asked !== undefined && asked.step === due.step)) return undefined;
    const { tools, strays } = pairTools(captures, turn, this.#agent);
    const { offered, isAmbiguous } = tools.find((each) => each.name === tool && each.offered) ?? {};
    if (!offered || isAmbiguous || strays.length > 0) return undefined;
    return { tool, seenAs: offered.name, step: due.step, arguments: (due.scriptStep.input ?? {}) as Json };
  }
}

export async function startScriptedModel(proxy: ProxySession, definition: PlannedCase, agent: Agent): Promise<StandIn> {
  const conversation = new Conversation(proxy, definition, agent);
  // Only the client knows this, so no other program or web page can put words into the record.
  const base = `/${randomUUID()}`;
  let queue: Promise<unknown> = Promise.resolve();

  const serve = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const [address = ''] = (request.url ?? '').split('?');
    if (request.method !== 'POST' || !address.startsWith(`${base}/`)) return void response.writeHead(404).end();
    const path = address.slice(base.length);
    // A client that hangs up halfway has made no request.
    const text = await readText(request).catch(() => undefined);
    if (text === undefined) return;
    const [, sideReply] = Object.entries(agent.sideReplies ?? {}).find(([ending]) => path.endsWith(ending)) ?? [];
    if (sideReply)
      return void response.writeHead(200, { 'Content-Type': 'application/json' }).end(stringifyJson(sideReply));
    const answered = queue.then(() => conversation.answer(path, tryParseJson(text)));
    queue = answered.catch(() => {});
    const events = await answered;
    if (!events) return void response.writeHead(400).end('evpack: the scripted model cannot read this request.');
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    response.end(events.map((event) => `data: ${stringifyJson(event)}\n\n`).join(''));
  };

  const server = createServer((request, response) => {
    void proxy.track(serve(request, response));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`,
    close: () => server.close().closeAllConnections(),
  };
}
