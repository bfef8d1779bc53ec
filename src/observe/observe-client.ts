/** One attempt by a client: its traffic passes the proxy, and then a workflow's outcome is read back. */

import { createRequestContext } from '../client/request-context.js';
import type { ServerEntry } from '../commands/run-options.js';
import { compareIds } from '../common/text.js';
import type { Path } from '../formats/index.js';
import { needsReadBack } from '../judge/attempt.js';
import { buildScript, signsInItself } from '../judge/cases.js';
import { UNSEEN, UNSEEN_BESIDE_OWN_SIGN_IN } from '../judge/coverage.js';
import { judgeObserved } from '../judge/observed.js';
import { type AttemptTraffic, CaseAttempt } from '../run/attempt.js';
import type { RunContext } from '../run/run-context.js';
import type { PlannedCase } from '../scope/plan.js';
import { listenAsForwardProxy } from './proxy/forward-proxy.js';
import { listenForHttp } from './proxy/http-proxy.js';
import { type Listener, ProxySession } from './proxy/proxy-session.js';
import { listenForStdio } from './proxy/stdio-proxy.js';

interface Observation {
  definition: PlannedCase;
  path: Path;
  attempt: number;
  /** For HTTP, in order of preference. */
  ports: number[];
  /** For what the client needs to reach the proxy: the address of a stdio relay, or the authority to trust. */
  addressFile: string;
  /** What the evidence does not cover, if that is not as for any observed client. */
  unseen?: string;
  /** evpack starts the client, and no person watches what it does. */
  isHeadless?: boolean;
  /** Starts the client, or waits for a person to use it. The proxy is up until this resolves. */
  useProxy(entry: ServerEntry, proxy: ProxySession, variables?: Listener['variables']): Promise<void>;
}

function listen(proxy: ProxySession, { definition, path, ports, addressFile }: Observation): Promise<Listener> {
  if (path.transport === 'stdio') return listenForStdio(proxy, addressFile);
  return signsInItself(definition, path)
    ? listenAsForwardProxy(proxy, ports, addressFile)
    : listenForHttp(proxy, ports);
}

function describeUnseenTraffic({ definition, path, unseen = UNSEEN.observed }: Observation): string {
  if (signsInItself(definition, path)) return UNSEEN_BESIDE_OWN_SIGN_IN;
  const { identity } = definition;
  return unseen + (identity === undefined ? '' : ` The proxy supplied the credentials of ${identity}.`);
}

/** Throws MissingCredential before the proxy listens. */
export async function observeClient(runContext: RunContext, observation: Observation): Promise<AttemptTraffic> {
  const { definition, path, attempt } = observation;
  const context = createRequestContext(definition, path, attempt, runContext.signal);
  const proxy = new ProxySession(runContext, context, await runContext.connections.getAccess(context));
  runContext.connections.httpClient(path); // Only to find an unreadable certificate file now.
  proxy.hidesChallenges = observation.isHeadless === true && !signsInItself(definition, path);
  const listener = await listen(proxy, observation);
  try {
    await observation.useProxy(listener.entry, proxy, listener.variables);
  } finally {
    await listener.close();
  }
  const captures = proxy.captures.toSorted((a, b) => compareIds(a.id, b.id));
  const traffic = { opening: [], captures, failure: proxy.failure, unseen: describeUnseenTraffic(observation) };
  const script = definition.workflow?.readBack && buildScript(definition, path);
  if (!script || proxy.failure) return traffic;
  const { verdict, steps } = judgeObserved(definition, path, captures);
  if (!needsReadBack(verdict)) return traffic;
  // A server that was already running may not have seen what the client's own process wrote.
  const readBack = await new CaseAttempt(
    runContext,
    definition,
    path,
    { ...script, ownConnection: true },
    attempt,
  ).make(steps);
  return { ...traffic, ...readBack, captures: [...captures, ...readBack.captures] };
}
