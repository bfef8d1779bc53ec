/** Probes of what a token is good for. */
import { textAt } from '../../../json/exact.js';
import type { CheckContext } from '../../../judge/checks/check.js';
import { readChallengeParameter } from '../../../protocol/headers.js';
import { readCallSetting } from '../call-setting.js';
import type { ActiveView } from '../view.js';
import { CONTROL, createProbeView, neutralProbe, type Probe } from './probe.js';

/** A server may leave everything but its tools public. */
const protectedProbe = (context: CheckContext): Probe => ({
  name: CONTROL,
  ...(readCallSetting(context, 'tool', 'arguments') ?? { operation: 'tools/list' }),
});

function listScopeProbes(context: CheckContext): Probe[] {
  const subject = textAt(context.settings, 'forbiddenTool');
  if (subject === undefined) return [];
  const describe: Probe['describe'] = (_seen, { captures }) => ({
    challenge: Object.fromEntries(
      ['error', 'scope', 'resource_metadata'].flatMap((name) => {
        const value = readChallengeParameter(captures.at(-1), name);
        return value === undefined ? [] : [[name, value]];
      }),
    ),
  });
  return [
    neutralProbe(context),
    {
      name: 'forbidden tool',
      subject,
      operation: `tools/call ${subject}`,
      control: CONTROL,
      lacksScope: true,
      describe,
    },
  ];
}

export const ACCESS_PROBES: ActiveView[] = [
  createProbeView(
    {
      name: 'anonymous-request',
      description: 'With the setting `private`, `tool` is called with `no token`, or else the tools are listed.',
    },
    (context) => {
      if (context.settings.private !== true) return [];
      const findDoubt: Probe['findDoubt'] = (_seen, { answer }) =>
        answer === 'result' && context.settings.tool === undefined
          ? 'The server lists its tools without a token, as it may. Name one in the setting "tool".'
          : undefined;
      const request = protectedProbe(context);
      return [request, { ...request, name: 'no token', token: 'none', control: CONTROL, findDoubt }];
    },
  ),
  createProbeView(
    {
      name: 'expired-token',
      description:
        'With the setting `expiredToken`, a request that is refused with `no token` is sent with an `expired token`.',
    },
    (context) => {
      // Any other identity would present its valid credential.
      if (context.settings.expiredToken !== true || context.scopeFacts.signIn !== 'oauth') return [];
      const request = protectedProbe(context);
      const when: Probe['when'] = (seen) => seen.reaction('no token')?.answer !== 'result';
      return [
        request,
        { ...request, name: 'no token', token: 'none', control: CONTROL },
        { ...request, name: 'expired token', token: 'expired', control: CONTROL, when },
      ];
    },
  ),
  createProbeView(
    {
      name: 'insufficient-scope',
      description:
        'The `forbidden tool` of the setting `forbiddenTool` is called. `challenge` holds the parameters of WWW-Authenticate.',
    },
    listScopeProbes,
  ),
];
