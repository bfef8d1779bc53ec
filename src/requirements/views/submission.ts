/** What a directory is told about a server: its public address, and the pages that its listing points to. */
import { asText, at, stringifyJson, textAt } from '../../json/exact.js';
import { type Answer, readBodyText } from '../../judge/answer.js';
import type { CheckContext } from '../../judge/checks/check.js';
import type { Opening } from '../../judge/opening.js';
import { notApplicable, type Verdict } from '../../judge/verdict.js';
import { PLAIN_GET } from '../../protocol/operations.js';
import { parseHttpUrl } from '../../protocol/urls.js';
import { findSubmittedUrl, hasPublicHost } from '../address.js';
import { createWholeListingView, TOOLS } from './listings.js';
import type { ActiveView, Item, Traffic } from './view.js';

const CHALLENGE_PATH = '/.well-known/openai-apps-challenge';
/** A site may turn a program away with these, and still show the page to a person. */
const BOT_STATUSES = [400, 403, 405, 406];

function buildPageTraffic(url: URL | undefined): Traffic {
  const operation = `${PLAIN_GET} ${url?.href}`;
  return url ? { name: operation, steps: [{ operation, anyAnswer: true }] } : { name: 'no page', steps: [] };
}

function describePage(answer: Answer): Item {
  const { status = 0 } = answer;
  if (!BOT_STATUSES.includes(status)) return { value: { status, isEmpty: readBodyText(answer).trim() === '' } };
  return { value: null, unsettled: `HTTP ${status}, which the site may give only to programs` };
}

function createPageView(name: string, setting: string): ActiveView {
  const findUrl = ({ settings }: CheckContext): URL | undefined => parseHttpUrl(textAt(settings, setting));
  return {
    name,
    noun: 'page',
    description: `The page at the setting \`${setting}\`, fetched without credentials: its final \`status\`, and \`isEmpty\`.`,
    traffic: (context) => buildPageTraffic(findUrl(context)),
    read: ([answer], _opening, context) =>
      answer
        ? [{ ...describePage(answer), place: findUrl(context)?.href }]
        : [{ place: setting, value: { status: 'none, since it is not a URL' } }],
  };
}

/** A stand-in need not serve what only the production host is asked for. */
function findChallengeUrl(context: CheckContext): URL | undefined {
  const submitted = findSubmittedUrl(context);
  const own = parseHttpUrl(context.url)?.origin;
  const isProduction = typeof submitted === 'string' && parseHttpUrl(submitted)?.origin === own;
  const origin = parseHttpUrl(textAt(context.settings, 'challengeOrigin'))?.origin ?? (isProduction ? own : undefined);
  return origin === undefined ? undefined : new URL(CHALLENGE_PATH, origin);
}

function readChallenge(answer: Answer | undefined, context: CheckContext): Item[] | Verdict {
  if (!answer) {
    const reason = `Not checked. The path does not lead to the production host. Give that host's URL as "challengeOrigin" in the case's input.`;
    return notApplicable('not-checked', reason);
  }
  const body = readBodyText(answer).trim();
  const value = {
    status: answer.status ?? null,
    body: stringifyJson(body),
    isExact: body === asText(context.settings.challenge).trim(),
  };
  return [{ place: findChallengeUrl(context)?.href, value }];
}

function readCertificate({ refusal }: Opening, context: CheckContext): Item[] | Verdict {
  const { url = '', ca } = context;
  if (!url.startsWith('https:') || !hasPublicHost(url))
    return notApplicable('not-checked', 'Not checked. The path does not lead to a public HTTPS address.');
  if (ca !== undefined)
    return notApplicable('not-checked', 'Not checked. The path trusts a certificate authority of its own ("ca").');
  return [{ value: refusal?.reasonCode === 'certificate' ? { fault: refusal.reason } : {} }];
}

function describeResearchTools(tools: Item[]): Item[] {
  return Object.entries({ search: 'query', fetch: 'id' }).map(([name, argument]): Item => {
    const tool = tools.find(({ subject }) => subject === name)?.value;
    const takesArgument = at(tool, 'inputSchema', 'properties', argument) !== undefined;
    return { subject: name, value: tool === undefined ? {} : { tool, takesArgument } };
  });
}

export const SUBMISSION_VIEWS: ActiveView[] = [
  {
    name: 'listing',
    noun: 'listing',
    description: "One item: the case's `settings`, and the `lengths` of each in characters.",
    read: (_answers, _opening, { settings }) => {
      const lengths = Object.entries(settings).map(([name, value]) => [name, [...asText(value)].length]);
      return [{ value: { settings, lengths: Object.fromEntries(lengths) } }];
    },
  },
  createWholeListingView(
    TOOLS,
    {
      name: 'research-tools',
      description:
        'For each of the names search and fetch: the `tool`, if it is listed, and whether it `takesArgument`, which is query for the one and id for the other.',
    },
    describeResearchTools,
  ),
  {
    name: 'public-address',
    noun: 'URL',
    description:
      "The setting `submittedUrl`, or else the path's URL, as `url`, with `hasPublicHost` (from its name alone). A path to a local program or a private address only stands in for the server, and is not judged.",
    read: (_answers, _opening, context) => {
      const url = findSubmittedUrl(context);
      return typeof url === 'string' ? [{ place: url, value: { url, hasPublicHost: hasPublicHost(url) } }] : url;
    },
  },
  {
    name: 'certificate',
    noun: 'certificate',
    description: 'For a path to a public HTTPS address without `ca`: the `fault`, if its certificate was not trusted.',
    readsRefusedOpening: ({ refusal }) => refusal?.reasonCode === 'certificate',
    read: (_answers, opening, context) => readCertificate(opening, context),
  },
  createPageView('privacy-policy-page', 'privacyPolicyUrl'),
  createPageView('documentation-page', 'documentationUrl'),
  createPageView('terms-page', 'termsUrl'),
  createPageView('support-page', 'supportUrl'),
  createPageView('website-page', 'websiteUrl'),
  {
    name: 'domain-challenge',
    noun: 'challenge',
    description: `The answer at ${CHALLENGE_PATH} on the setting \`challengeOrigin\`, or else on a public path's own origin: its \`status\`, its \`body\` in quotes, and \`isExact\` if it holds the setting \`challenge\` and nothing else.`,
    traffic: (context) => buildPageTraffic(findChallengeUrl(context)),
    read: ([answer], _opening, context) => readChallenge(answer, context),
  },
];
