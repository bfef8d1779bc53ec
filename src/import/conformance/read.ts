/** From the conformance suite's output to one exchange for each check. */

import type { ImportOptions } from '../../commands/import-options.js';
import { readOptionalText } from '../../common/arguments.js';
import { joinList } from '../../common/text.js';
import type { Result } from '../../formats/index.js';
import { stringifyJson, textAt } from '../../json/exact.js';
import { isScripted } from '../../judge/cases.js';
import { isUnscoredScenario } from '../../judge/conformance-scenarios.js';
import { unknown } from '../../judge/verdict.js';
import { parseHttpUrl } from '../../protocol/urls.js';
import type { OneCase } from '../../run/one-case.js';
import { matchesEndpoint } from '../har/endpoint.js';
import { type ImportedExchange, type ImportedTraffic, parseTimestamp } from '../imported-traffic.js';
import { refuse } from '../refusals.js';
import type { Scenario } from './files.js';

type Suite = NonNullable<NonNullable<Result['imported']>['suite']>;

const UNKNOWN = 'unknown';
const VERSION = /^v?\d+\.\d+\.\d+(-[\w.-]+)?(\+[\w.-]+)?$/;

function assertCaseFitsSuite({ definition, path }: OneCase): void {
  const { id, category, workflow } = definition;
  const remedy =
    'Give the suite a case of its own, with only a title and "expect: { text: ... }", on a path without a client.';
  if (category === 'client' || path.client || workflow)
    refuse(`${id} is about a client or a workflow, and the suite shows neither. ${remedy}`);
  if (isScripted(definition)) refuse(`${id} has requests of its own, which the suite did not send. ${remedy}`);
}

function toChannel(version: string): Suite['channel'] {
  if (version === UNKNOWN) return UNKNOWN;
  const preRelease = VERSION.exec(version)?.[1];
  return preRelease ? 'alpha' : 'stable';
}

function readSuiteOptions(options: ImportOptions): Suite {
  const command = readOptionalText('The command', options.command);
  const given = readOptionalText("The suite's version", options.suiteVersion)?.trim();
  const pinned = /conformance@(\d+\.\d+\.\d+[\w.+-]*)/.exec(command ?? '')?.[1];
  const version = given ?? pinned ?? UNKNOWN;
  if (version !== UNKNOWN && !VERSION.test(version))
    refuse("The suite's version must be one exact version, such as 0.1.13 or 0.2.0-alpha.1.");
  if (pinned !== undefined && pinned !== version.replace(/^v/, ''))
    refuse(`The suite's version is given as ${version}, and the command runs ${pinned}. One import is of one version.`);
  const requirements = readOptionalText('The requirement set', options.requirements) ?? UNKNOWN;
  return { version, channel: toChannel(version), command: command ?? UNKNOWN, requirements };
}

/** Why success in this output would not be success of the case. */
function findGaps(suite: Suite, scenarios: Scenario[], { path }: OneCase): string[] {
  const scoped = parseHttpUrl(path.url);
  const elsewhere = [
    ...scenarios.flatMap(({ checks }) => checks.map((check) => textAt(check, 'details', 'serverUrl'))),
    /--url[ =]["']?([^\s"']+)/.exec(suite.command)?.[1],
  ]
    .map((address) => parseHttpUrl(address))
    .find((url) => url && !(scoped && matchesEndpoint(scoped, url)));
  const empty = scenarios
    .filter(({ name, checks }) => checks.length === 0 && !isUnscoredScenario(name))
    .map(({ name }) => name);
  const gaps: string[] = [];
  if (elsewhere) {
    gaps.push(`The suite was run against ${elsewhere.href}, which is not the endpoint of the path ${path.id}.`);
  }
  if (empty.length) gaps.push(`The suite wrote no check for ${joinList(empty)}.`);
  return gaps;
}

function listRemarks(suite: Suite, { history, definition, path }: OneCase): string[] {
  const facts = { version: suite.version, command: suite.command, 'requirement set': suite.requirements };
  const unstated = Object.entries(facts).flatMap(([name, value]) => (value === UNKNOWN ? name : []));
  const otherChannel = history.runs
    .flatMap(({ record }) => record.results)
    .filter((result) => result.case === definition.id && result.path === path.id)
    .map(({ imported }) => imported?.suite?.channel ?? UNKNOWN)
    .find((channel) => ![UNKNOWN, suite.channel].includes(channel));
  const remarks: string[] = [];
  if (unstated.length) {
    remarks.push(`Neither the files nor the consultant gave the suite's ${joinList(unstated)}: recorded as unknown.`);
  }
  if (suite.channel === 'alpha') {
    remarks.push(`Version ${suite.version} of the suite is a pre-release, whose checks may change.`);
  }
  if (otherChannel) {
    remarks.push(`An earlier import for this case is of the ${otherChannel} suite. The two are not comparable.`);
  }
  return remarks;
}

export function importSuiteOutput(
  file: string,
  scenarios: Scenario[],
  one: OneCase,
  options: ImportOptions,
): ImportedTraffic {
  assertCaseFitsSuite(one);
  const suite = readSuiteOptions(options);
  const gaps = findGaps(suite, scenarios, one);
  const remarks = [...listRemarks(suite, one), ...gaps];
  const now = new Date().toISOString();
  const exchanges = scenarios.flatMap(({ name, checks }) =>
    checks.map((check): ImportedExchange => {
      const time = parseTimestamp(textAt(check, 'timestamp')) ?? now;
      return {
        role: 'suite-output',
        operation: `${name}: ${textAt(check, 'id')}`,
        startedAt: time,
        endedAt: time,
        durationMs: 0,
        sent: false,
        request: { body: '' },
        response: { body: stringifyJson(check) },
      };
    }),
  );
  if (exchanges.length === 0) refuse(`${file} holds no check. Run the suite again.`);
  if (scenarios.some(({ checks }) => checks.some((check) => !parseTimestamp(textAt(check, 'timestamp')))))
    remarks.push('A check that gives no time of its own has the time of the import.');
  one.engagement.redactor.reservePlaceholders(JSON.stringify(exchanges));
  const downgrade: ImportedTraffic['downgrade'] = ({ status }) =>
    status === 'PASS' && gaps.length
      ? unknown('import-incomplete', `Every check succeeded. ${gaps.join(' ')}`)
      : undefined;
  return { exchanges, imported: { kind: 'conformance', dropped: 0, suite }, remarks, downgrade };
}
