import { arch, release, type } from 'node:os';
import { TOOL } from '../assets.js';
import type { Conditions, Path, PathConditions, RawCapture, Scope } from '../formats/index.js';
import { listAt, textAt } from '../json/exact.js';
import { serverInfoIn } from '../judge/opening.js';
import { methodOf, resultIn } from '../protocol/replies.js';
import { openingMethod } from '../protocol/revisions.js';
import type { PlannedCase } from '../scope/plan.js';
import { proxyFor } from '../wire/proxy.js';
import { signInMethod } from './sign-in/access.js';

const UNKNOWN = 'unknown';

export function endpointOf({ url, command = [] }: Path): string {
  return url ?? command.map((word) => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word))).join(' ');
}

function pathConditions(path: Path, scope: Scope, cases: PlannedCase[]): PathConditions {
  const onPath = cases.filter(({ paths }) => paths.includes(path.id));
  const ids = new Set(
    onPath.flatMap(({ identity, control }) => [identity, ...(control?.identity ? [control.identity] : [])]),
  );
  const proxy = path.url && proxyFor(new URL(path.url));
  return {
    path: path.id,
    transport: path.transport,
    endpoint: endpointOf(path),
    revision: path.protocol,
    agreedRevision: UNKNOWN,
    serverName: UNKNOWN,
    serverVersion: UNKNOWN,
    client: path.client ? `${path.client.name} ${path.client.version ?? '(version unknown)'}` : `${TOOL} (scripted)`,
    proxy: proxy && URL.canParse(proxy) ? new URL(proxy).origin : undefined,
    identities: [...ids].sort().map((id) => {
      const identity = scope.identities?.find((each) => each.id === id);
      const permissions = identity ? (identity.permissions ?? UNKNOWN) : 'none';
      return { identity: id ?? 'none', signIn: signInMethod(identity, path), permissions };
    }),
  };
}

/** What is known before anything is sent. */
export function conditionsOf(scope: Scope, cases: PlannedCase[], declaredVersion = UNKNOWN): Conditions {
  return {
    target: { name: scope.target.name, declaredVersion, environment: scope.target.environment },
    system: { os: `${type()} ${release()} (${arch()})`, node: process.versions.node, tool: TOOL },
    paths: scope.paths
      .filter(({ id }) => cases.some(({ paths }) => paths.includes(id)))
      .map((path) => pathConditions(path, scope, cases)),
  };
}

/** Fills in what the server says of itself. True if that added anything. */
export function learnConditions({ paths }: Conditions, capture: RawCapture): boolean {
  const path = paths.find((each) => each.path === capture.path);
  if (!path || capture.error || (path.agreedRevision !== UNKNOWN && path.serverName !== UNKNOWN)) return false;
  const before = JSON.stringify(path);
  const result = resultIn(capture);
  const offered = [textAt(result, 'protocolVersion'), ...listAt(result, 'supportedVersions')];
  if (methodOf(capture) === openingMethod(path.revision) && offered.includes(path.revision))
    path.agreedRevision = path.revision;
  path.serverName = textAt(serverInfoIn(result), 'name') ?? path.serverName;
  path.serverVersion = textAt(serverInfoIn(result), 'version') ?? path.serverVersion;
  return JSON.stringify(path) !== before;
}
