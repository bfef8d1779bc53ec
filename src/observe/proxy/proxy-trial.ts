/**
 * A client that is given the server's true address, and ignores the proxy variables, would go past the guard. So a
 * headless client is first started with an address that leads nowhere, and has to ask a proxy for it.
 */
import { createServer, type IncomingMessage } from 'node:http';
import { SignInFailure } from '../../client/sign-in/method.js';
import type { ServerEntry } from '../../commands/run-options.js';
import type { Path } from '../../formats/index.js';
import { isLoopback, parseHttpUrl } from '../../protocol/urls.js';
import { runClientProcess } from '../../wire/client-process.js';
import { shortWaitLimits } from '../../wire/inbox.js';
import type { Launch } from '../../wire/processes.js';
import { listenOnLoopback, toHttpEntry } from './http-proxy.js';
import { buildProxyVariables } from './proxy-variables.js';

/** Clients choose by the scheme, and many take no proxy to loopback, so it is like the target in both. */
export function chooseTrialUrl(target: URL, ownPort: number): URL {
  const loopback = target.hostname === 'localhost' ? 'localhost' : '127.0.0.1';
  const host = isLoopback(target) ? `${loopback}:${ownPort}` : 'evpack.invalid';
  return new URL(`${target.protocol}//${host}${target.pathname}`);
}

/** Throws SignInFailure unless the client asks the proxy. Nothing is forwarded, and so nothing is recorded. */
export async function assertClientTakesProxy(
  path: Path,
  prepareLaunch: (entry: ServerEntry) => Launch,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<void> {
  const server = createServer();
  const port = await listenOnLoopback(server, [0]);
  const url = chooseTrialUrl(new URL(path.url ?? ''), port);
  const asked = new AbortController();
  const turnAway = ({ method, url: target, socket }: IncomingMessage): void => {
    const wanted = parseHttpUrl(method === 'CONNECT' ? `${url.protocol}//${target}` : target);
    if (wanted?.origin === url.origin) asked.abort();
    socket.destroy();
  };
  server.on('request', turnAway).on('connect', turnAway);
  try {
    const launch = prepareLaunch(toHttpEntry(path, url.href));
    const { sent, error, exit } = await runClientProcess(
      { ...launch, env: { ...launch.env, ...buildProxyVariables(port, path) } },
      { ...shortWaitLimits(timeoutMs), signal: AbortSignal.any([signal, asked.signal]) },
    );
    if (asked.signal.aborted) return;
    if (!sent || signal.aborted) throw new SignInFailure(error?.message);
    const ending = exit?.forced ? error?.message : `It exited with ${exit?.signal ?? `code ${exit?.code}`}.`;
    throw new SignInFailure(
      `In a trial, the client did not use the proxy in ${url.protocol === 'https:' ? 'HTTPS' : 'HTTP'}_PROXY, so it was not given the server's address. ${ending}`,
    );
  } finally {
    server.close().closeAllConnections();
  }
}
