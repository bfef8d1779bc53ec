/** The interactive pages of the Apps extension, and the tools that show them. */
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { at, isObject, type Json, type JsonObject, listAt, stringifyJson, textAt } from '../../json/exact.js';
import { type Answer, readListedTools } from '../../judge/answer.js';
import type { CheckContext } from '../../judge/checks/check.js';
import type { Answers, ScriptStep } from '../../judge/script.js';
import type { Verdict } from '../../judge/verdict.js';
import { decodeBase64Text } from '../../protocol/headers.js';
import { findSubmittedUrl } from '../address.js';
import { coversOrigin, hasDoctype, listPageSources } from '../page-markup.js';
import { readCallSetting } from './call-setting.js';
import { createListingView, type Listing, RESOURCES, readListing, TOOLS } from './listings.js';
import type { ActiveView, Item, Traffic } from './view.js';

const MAX_READS = 12;
const APP_TYPE = 'text/html;profile=mcp-app';

/** A server may show its pages only to a client that declares this. */
const extensions = { 'io.modelcontextprotocol/ui': { mimeTypes: [APP_TYPE] } };

const listingStep = ({ method }: Listing): ScriptStep => ({ operation: method, isPrerequisite: true, extensions });

const listingTrafficWithApps = (listing: Listing): Traffic => ({
  name: `${listing.method} with apps`,
  steps: [listingStep(listing)],
});

const findResourceUri = (tool: Json): Json | undefined =>
  at(tool, '_meta', 'ui', 'resourceUri') ?? at(tool, '_meta', 'ui/resourceUri');

function listUiUris(answers: Answers): string[] {
  const uris = readListedTools(answers[0]).flatMap((tool) => textAt(findResourceUri(tool)) ?? []);
  return [...new Set(uris.filter((uri) => uri.startsWith('ui://')))];
}

const PAGE_TRAFFIC: Traffic = {
  name: 'ui resources',
  steps: [
    listingStep(TOOLS),
    ...Array.from(
      { length: MAX_READS },
      (_, index): ScriptStep => ({
        operation: 'resources/read ui://*',
        when: (answers) => index < listUiUris(answers).length,
        resolve: (answers) => ({ operation: `resources/read ${listUiUris(answers)[index]}` }),
        expect: { outcome: ['result', 'protocol-error'] },
        isPrerequisite: true,
        undeclared: true,
      }),
    ),
  ],
};

interface Page {
  uri: string;
  answer: Answer;
  /** The entry of `contents` that holds the page. */
  content?: JsonObject;
  html?: string;
}

function readPage(uri: string, answer: Answer): Page {
  const contents = listAt(answer.reply, 'result', 'contents').filter(isObject);
  const content = contents.find((each) => each.uri === uri) ?? contents[0];
  const blob = textAt(content, 'blob');
  return { uri, answer, content, html: textAt(content, 'text') ?? (blob && decodeBase64Text(blob)) };
}

/** `derive` gives the items of each page that a tool names. */
function readPages(answers: Answers, derive: (page: Page) => Item[]): Item[] | Verdict {
  const tools = readListing(TOOLS, answers);
  if (!Array.isArray(tools)) return tools;
  return listUiUris(answers).flatMap((uri, index): Item[] => {
    const answer = answers[index + 1];
    if (!answer) return [{ subject: uri, value: null, unsettled: `not read, since a run reads ${MAX_READS} at most` }];
    return derive(readPage(uri, answer)).map((item) => ({ subject: uri, ...item }));
  });
}

function describePage({ uri, answer, content, html }: Page): Item[] {
  const { text: _text, blob: _blob, ...rest } = content ?? {};
  const value = {
    wasRead: content !== undefined,
    answer: answer.outcomes.includes('result') && !content ? 'a result without contents' : answer.description,
    ...(content ? { content: rest, isSameUri: content.uri === uri, hasPage: Boolean(html?.trim()) } : {}),
    ...(html?.trim() ? { hasDoctype: hasDoctype(html) } : {}),
  };
  return [{ value }];
}

function describeSources({ content, html = '' }: Page): Item[] {
  const items = listPageSources(html).map(({ list, url }): [string, Item] => {
    const entries = listAt(content, '_meta', 'ui', 'csp', list);
    const isDeclared = entries.some((entry) => typeof entry === 'string' && coversOrigin(entry, url));
    return [`${list} ${url.origin}`, { place: url.origin, value: { list, isDeclared } }];
  });
  return [...new Map(items).values()];
}

function readDomains(answers: Answers, context: CheckContext): Item[] | Verdict {
  const url = findSubmittedUrl(context);
  const hash = typeof url === 'string' ? bytesToHex(sha256(utf8ToBytes(url))).slice(0, 32) : '';
  const items = readPages(answers, ({ content }) => {
    const domain = textAt(content, '_meta', 'ui', 'domain');
    return domain === undefined ? [] : [{ value: { domain, hash, startsWithHash: domain.startsWith(`${hash}.`) } }];
  });
  return typeof url !== 'string' && Array.isArray(items) && items.length ? url : items;
}

function describeUiTool(tool: Json): Item[] {
  const ui = at(tool, '_meta', 'ui');
  const uri = findResourceUri(tool);
  if (ui === undefined && uri === undefined) return [];
  return [{ value: { ...(ui === undefined ? {} : { ui }), ...(uri === undefined ? {} : { uri }) } }];
}

const isUiResource = (entry: Json): boolean =>
  textAt(entry, 'uri')?.startsWith('ui://') || at(entry, 'mimeType') === APP_TYPE;

function buildCallTraffic(context: CheckContext): Traffic {
  const call = readCallSetting(context, 'tool', 'arguments');
  if (!call) return { name: 'no call with apps', steps: [listingStep(TOOLS)] };
  const { subject, operation, input } = call;
  const hasUi = (tool: Json): boolean => textAt(tool, 'name') === subject && findResourceUri(tool) !== undefined;
  return {
    name: `${operation} ${stringifyJson(input)} with apps`,
    steps: [
      listingStep(TOOLS),
      { operation, input, isPrerequisite: true, when: (answers) => readListedTools(answers[0]).some(hasUi) },
    ],
  };
}

export const APP_VIEWS: ActiveView[] = [
  createListingView(
    TOOLS,
    {
      name: 'ui-tools',
      noun: 'tool with a UI',
      description:
        'Each tool that has metadata of the Apps extension, as listed to a client that declares it: `ui` is its `_meta.ui`, and `uri` the resource that it names there or in the older flat key.',
      traffic: () => listingTrafficWithApps(TOOLS),
    },
    describeUiTool,
  ),
  createListingView(
    RESOURCES,
    {
      name: 'listed-ui-resources',
      noun: 'listed UI resource',
      description:
        'Each listed resource that has the scheme `ui://` or the MIME type of an app, as listed to a client that declares the Apps extension.',
      traffic: () => listingTrafficWithApps(RESOURCES),
    },
    (value) => (isUiResource(value) ? [{ value }] : []),
  ),
  {
    name: 'ui-resources',
    noun: 'UI resource',
    description: `Each \`ui://\` resource that a tool names, up to ${MAX_READS}. \`answer\` tells in words how reading it ended, and \`wasRead\` is true if it could be read. Then \`content\` is its entry in \`contents\` without the page itself, \`isSameUri\` says that the entry has the URI that was asked for, \`hasPage\` that it has \`text\` or a valid \`blob\`, and \`hasDoctype\` that the page begins with the HTML doctype.`,
    traffic: () => PAGE_TRAFFIC,
    read: (answers) => readPages(answers, describePage),
  },
  {
    name: 'ui-origins',
    noun: 'outside origin',
    description:
      'Each origin from which the markup of a UI resource loads a script, stylesheet, image, medium or frame: the `list` of its `csp` that has to cover it, and `isDeclared`.',
    traffic: () => PAGE_TRAFFIC,
    read: (answers) => readPages(answers, describeSources),
  },
  {
    name: 'ui-domains',
    noun: 'UI domain',
    description:
      "The `domain` of each UI resource that asks for one. `hash` is the first 32 hex digits of the SHA-256 of the server's public URL, and `startsWithHash` says that it is the domain's first label.",
    traffic: () => PAGE_TRAFFIC,
    read: (answers, _opening, context) => readDomains(answers, context),
  },
  {
    name: 'ui-tool-result',
    noun: 'result of a tool with a UI',
    description: 'The result of the tool that the setting `tool` names, if it has a UI, when called with `arguments`.',
    traffic: buildCallTraffic,
    read: ([, call], _opening, { settings }) =>
      call ? [{ subject: textAt(settings, 'tool'), value: at(call.reply, 'result') ?? null }] : [],
  },
];
