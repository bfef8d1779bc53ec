import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer as createSecureServer } from 'node:https';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { parse } from 'yaml';
import { planRequirements } from '../../dist/requirements/plan.js';
import { listCasePaths, planCases } from '../../dist/scope/plan.js';
import { ROOT } from '../support/cli.js';
import { newSecret, readJson, recordOf, scratch } from '../support/engagement.js';
import { sampleKeys } from '../support/secrets.js';
import { serve } from '../support/servers.js';
import { calmHandler } from './calm-server.mjs';

export const RELEASED = `${ROOT}test/fixtures/released-1`;

/** The folder of each fixture, by its name. No two releases use the same name. */
export const FIXTURES = Object.fromEntries(
  [RELEASED, `${ROOT}test/fixtures/released-2`].flatMap((release) =>
    readdirSync(release).map((name) => [name, join(release, name)]),
  ),
);

export function copyOf(name) {
  const dir = scratch();
  cpSync(FIXTURES[name], dir, { recursive: true });
  return dir;
}

/** Each reading is an hour after the last, so that the records of successive commands are in order. */
export function clockFrom(day) {
  let hours = 0;
  return () => new Date(Date.parse(day) + 3_600_000 * hours++).toISOString();
}

/** Serves HTTPS under a new authority, which replaces the copy's own, and gives the port. */
async function serveSecurely(dir, handle) {
  const { createCertificates } = await import('../../dist/observe/proxy/certificates.js');
  const { authority, certificate, key } = await createCertificates(['127.0.0.1']);
  writeFileSync(join(dir, 'ca.pem'), authority);
  // HTTPS would otherwise take the machine's proxy, even to loopback.
  for (const name of ['no_proxy', 'npm_config_no_proxy']) vi.stubEnv(name, '*');
  onTestFinished(() => void vi.unstubAllEnvs());
  return (await serve(handle, (listener) => createSecureServer({ cert: certificate, key }, listener))).port;
}

/** Points a copy's scope at a corrected server, and gives the environment that signs in to it. */
export async function connectCalmServer(dir, createHandler = calmHandler) {
  const file = join(dir, 'scope.yaml');
  const scope = readFileSync(file, 'utf8');
  const token = newSecret();
  const handle = createHandler(parse(scope).paths, token);
  const ports = {
    http: (await serve(handle)).port,
    https: existsSync(join(dir, 'ca.pem')) && (await serveSecurely(dir, handle)),
  };
  // One address is a case's input, which a re-test may not alter. That case passed, and is not repeated.
  writeFileSync(
    file,
    scope.replaceAll(
      /(?<!privacyPolicyUrl: )(https?):\/\/127\.0\.0\.1:\d+/g,
      (_, scheme) => `${scheme}://127.0.0.1:${ports[scheme]}`,
    ),
  );
  cpSync(`${ROOT}test/released/calm-server.mjs`, join(dir, 'notes-server.mjs'));
  return {
    NOTES_TOKEN: token,
    NOTES_EDITOR_TOKEN: token,
    NOTES_CLIENT_SECRET: newSecret(),
    NOTES_REGISTRATION_TOKEN: newSecret(),
    NOTES_PRIVATE_KEY: sampleKeys().privatePem,
  };
}

/** A stored attempt of a fixture's first run, with all that the judge needs to judge it again. */
export function readAttempt(name, id) {
  const dir = join(RELEASED, name);
  const run = recordOf(dir);
  const result = run.results.find((each) => each.case === id);
  const attempt = result.attempts.at(-1);
  const { revision, transport } = run.conditions.paths.find(({ path }) => path === result.path);
  const readCapture = (evidenceId) => readJson(dir, 'runs/001/captures', `${evidenceId.toLowerCase()}.json`);
  return {
    run,
    result,
    attempt,
    readCapture,
    definition: run.cases.find((each) => each.id === id),
    setup: { protocol: revision, transport },
    evidence: { opening: attempt.opening.map(readCapture), captures: attempt.evidence.map(readCapture) },
  };
}

/** Every judged attempt in a fixture's sealed runs, those of requirements included, with what the judge needs for each. */
export function readAttempts(name) {
  const runs = join(FIXTURES[name], 'runs');
  const sealed = readdirSync(runs).filter((id) => existsSync(join(runs, id, 'seal.json')));
  return sealed.flatMap((id) => {
    const run = recordOf(FIXTURES[name], id);
    const scope = parse(readFileSync(join(runs, id, 'scope.yaml'), 'utf8'));
    const planned = planCases(scope).flatMap((each) =>
      listCasePaths(each, scope).flatMap((path) =>
        [each, ...planRequirements(each, path, scope, run.rules?.sets)].map((definition) => ({ definition, path })),
      ),
    );
    const readCapture = (evidenceId) => readJson(runs, id, 'captures', `${evidenceId.toLowerCase()}.json`);
    const results = [...run.results, ...(run.requirementResults ?? [])].filter(({ obtained }) => obtained !== 'stated');
    return results.flatMap((result) => {
      const found = planned.find(({ definition, path }) => definition.id === result.case && path.id === result.path);
      return result.attempts.map((attempt) => ({
        run,
        result,
        attempt,
        definition: found.definition,
        setup: found.path,
        evidence: { opening: attempt.opening.map(readCapture), captures: attempt.evidence.map(readCapture) },
      }));
    });
  });
}
