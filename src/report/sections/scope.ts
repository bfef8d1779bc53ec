import type { Halt, PathConditions, Run } from '../../formats/index.js';
import { addCost, toPermission } from '../../scope/permissions.js';
import { termsOf } from '../../scope/plan.js';
import { counted, shortened } from '../../words.js';
import { type ReportFacts, timeOf } from '../facts.js';
import { type Block, bold, code, facts, heading, joined, muted, note, type Text, table } from '../model.js';

const NOT_ENFORCED = muted(' (recorded, not enforced)');
const TRANSPORTS = { http: 'Streamable HTTP', sse: 'HTTP+SSE', stdio: 'stdio' };

function haltRow(halt: Halt): Text[] {
  const detail =
    halt.kind === 'stop'
      ? `${halt.reason}\nTo be told: ${halt.contact}.`
      : `Agreed by ${halt.agreedBy} (${halt.reference}).`;
  return [timeOf(halt.at), bold(halt.kind === 'stop' ? 'Stopped' : 'Resumed'), detail];
}

export function scopeSection({ scope, runs, halts, amendments }: ReportFacts): Block[] {
  const { authorization, target, sources = [], recipients = [] } = scope;
  const { limits = {}, stopOn = [], exclusions = [], endpoints = [] } = authorization;
  const terms = termsOf(scope);
  const requests = runs.reduce((sum, { usage }) => sum + usage.requests, 0);
  const cost = runs.reduce((sum, { usage }) => addCost(sum, usage.cost), 0);
  const ofLimit = (used: number, limit?: number): string =>
    `${used} used${limit === undefined ? '; no limit' : ` of ${limit}`}`;
  const operations = authorization.operations
    .map(toPermission)
    .map(({ operation, effect = 'read-only', permission, cost: each }) => [
      code(operation),
      each === undefined ? effect : `${effect}, ${each} each`,
      permission ?? muted('the authorization'),
    ]);
  const sourceRows = sources.map(
    ({ id, title, url, kind, version = 'unknown', accessed = 'unknown', status = 'final', adoptedBy }): Text[] => [
      id,
      [{ text: title, url: /^https?:\/\//.test(url ?? '') ? url : undefined }, url ? muted(`\n${url}`) : ''],
      status === 'final' ? kind : `${kind}, ${status}${adoptedBy ? `, adopted by ${adoptedBy}` : ''}`,
      version,
      accessed,
    ],
  );
  return [
    heading(1, 'Scope and authorization'),
    facts([
      ['Target', `${target.name}, ${target.environment} environment`],
      ['Authorized by', `${authorization.by} (${authorization.reference})`],
      ['Contact', authorization.contact],
      ['Dates', `${authorization.from} to ${authorization.until}, whole days in UTC`],
      ['Requests', ofLimit(requests, limits.requests)],
      ['Cost', (cost > 0 || limits.cost !== undefined) && ofLimit(cost, limits.cost)],
      ['Further endpoints', endpoints.join(', ')],
      ['Stop patterns', stopOn.length > 0 && joined(stopOn.map(code), '\n')],
      ['Foreign credentials', authorization.onForeignCredential === 'redact' && 'Redacted; they do not stop testing'],
      ['Excluded', exclusions.length > 0 && [exclusions.join('; '), NOT_ENFORCED]],
      [
        'Recipients',
        recipients.length > 0 && [
          recipients.map(({ name, ageKey }) => (ageKey ? `${name}, whose key was not used` : name)).join('; '),
          NOT_ENFORCED,
        ],
      ],
      [
        'Terms',
        `Up to ${counted(terms.cases, 'case')} on ${counted(terms.paths, 'path')}; ${counted(terms.retests, 're-test')} within ${counted(terms.retestDays, 'day')}`,
      ],
    ]),
    heading(2, 'Permitted operations'),
    table(['Operation', 'Effect', 'Permitted by'], [3, 1.4, 2], operations),
    note("Beyond these, only the revision's own opening, cancelling and closing, and any sign-in, could be sent."),
    ...(amendments.length
      ? [
          heading(2, 'Amendments'),
          note('The scope is shown above as it stands now. These parts were different for earlier runs.'),
          table(
            ['After run', 'Key', 'Was', 'Became'],
            [0.8, 1.9, 2.2, 2.2],
            amendments.map(({ run, key, before, now }) => [
              run,
              key,
              code(shortened(before, 1500)),
              code(shortened(now, 1500)),
            ]),
          ),
        ]
      : []),
    ...(halts.length
      ? [
          heading(2, 'Stops and resumptions'),
          table(['Time (UTC)', 'Event', 'Detail'], [1.4, 0.8, 4.2], halts.map(haltRow)),
        ]
      : []),
    ...(sources.length
      ? [
          heading(2, 'Sources'),
          table(['ID', 'Document', 'Kind', 'Version', 'Accessed'], [0.8, 3.4, 1.1, 0.9, 0.9], sourceRows),
        ]
      : []),
  ];
}

function pathFacts(path: PathConditions): Block[] {
  const identities = path.identities.map(
    ({ identity, signIn, permissions }): Text =>
      signIn === 'none'
        ? path.identities.length > 1
          ? 'Other cases do not sign in'
          : 'No case signs in'
        : [
            `${identity}, by ${signIn}. Permissions: ${permissions}`,
            ...(permissions === 'unknown' ? [] : [NOT_ENFORCED]),
          ],
  );
  return [
    heading(3, `Path ${path.path}`),
    facts([
      ['Endpoint', code(path.endpoint)],
      ['Transport', `${TRANSPORTS[path.transport]}${path.proxy ? `, through the proxy ${path.proxy}` : ''}`],
      ['Revision', `Chosen: ${path.revision}. Agreed: ${path.agreedRevision}`],
      ['Server reports', `Name: ${path.serverName}. Version: ${path.serverVersion}`],
      ['Client', path.client],
      ['Identities', joined(identities, '\n')],
    ]),
  ];
}

function runFacts({
  run,
  retest,
  state,
  startedAt,
  endedAt,
  conditions: { target, system, paths },
  usage,
}: Run): Block[] {
  return [
    heading(2, `Run ${run}${retest ? ' (re-test)' : ''}`),
    facts([
      ['Time (UTC)', `${timeOf(startedAt)} to ${timeOf(endedAt)}`],
      [
        'Outcome',
        `${state === 'finished' ? 'Finished' : `Cut short (${state})`}; ${counted(usage.requests, 'request')}`,
      ],
      ['Declared version', `${target.name}, version ${target.declaredVersion}`],
      ['Harness', `${system.tool}, Node ${system.node}, ${system.os}`],
    ]),
    ...paths.flatMap(pathFacts),
  ];
}

export function conditionsSection({ runs }: ReportFacts): Block[] {
  return [heading(1, 'Conditions'), ...(runs.length ? runs.flatMap(runFacts) : [note('Nothing has been run.')])];
}
