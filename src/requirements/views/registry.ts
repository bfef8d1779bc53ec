/** The server.json that describes a server to the MCP Registry, and how it compares with the server itself. */
import {
  at,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  stringifyJson,
  textAt,
  tryParseJson,
} from '../../json/exact.js';
import { locateSyntaxError } from '../../json/syntax-error.js';
import { readBodyText } from '../../judge/answer.js';
import type { CheckContext } from '../../judge/checks/check.js';
import { findServerInfo, type Opening } from '../../judge/opening.js';
import { unknown, type Verdict } from '../../judge/verdict.js';
import { fitsPattern } from '../../protocol/operations.js';
import { findSubmittedUrl, hasPublicHost } from '../address.js';
import { countBytes } from './tool-schemas.js';
import type { ActiveView, Item, Traffic } from './view.js';

const VARIABLE = /\{([^{}]+)\}/g;
const PUBLISHER_KEY = 'io.modelcontextprotocol.registry/publisher-provided';
const TRANSPORT_TYPES = { http: 'streamable-http', sse: 'sse', stdio: 'stdio' };

const readFileName = ({ settings }: CheckContext): string => textAt(settings, 'file') ?? 'server.json';

function buildTraffic(context: CheckContext, needsOpening: boolean): Traffic {
  const file = readFileName(context);
  return {
    name: `file ${file}${needsOpening ? ' with an opening' : ''}`,
    steps: [{ operation: `read ${file}`, file, anyAnswer: true }],
    needsOpening,
  };
}

function describeSyntax(text: string): string {
  const document = tryParseJson(text);
  if (document !== undefined) return isObject(document) ? 'a JSON object' : 'JSON, but no object';
  return text.trim() === '' ? 'empty' : `not JSON from ${locateSyntaxError(text)}`;
}

function createFileView(
  heading: Pick<ActiveView, 'name' | 'noun' | 'description'>,
  derive: (document: JsonObject, context: CheckContext, opening: Opening) => Item[] | Verdict,
  needsOpening = false,
): ActiveView {
  return {
    ...heading,
    traffic: (context) => buildTraffic(context, needsOpening),
    read: (answers, opening, context) => {
      const text = readBodyText(answers[0]);
      const document = tryParseJson(text);
      if (isObject(document)) return derive(document, context, opening);
      return unknown(
        'prerequisite-failed',
        `The check needs ${readFileName(context)}, which is ${describeSyntax(text)}.`,
      );
    },
  };
}

const listEntries = (parent: Item, member: string): Item[] =>
  listAt(parent.value, member).map((value, index) => ({
    value,
    place: `${parent.place ? `${parent.place}.` : ''}${member}[${index}]`,
  }));

/** A prerelease of it counts, since that is how metadata is published again for the same software. */
function isSameVersion(listed = '', own = ''): boolean {
  const first = listed.replace(/^v/, '');
  const second = own.replace(/^v/, '');
  return first === second || first.startsWith(`${second}-`);
}

function describeRemote(remote: Json): JsonObject {
  const url = textAt(remote, 'url') ?? '';
  const variables = [...url.matchAll(VARIABLE)].map(([, name = '']) => name);
  return {
    remote,
    hasPublicHost: hasPublicHost(url.replace(/:\{[^{}]+\}/, ':443').replace(VARIABLE, 'example.com')),
    undefinedVariables: variables.filter((name) => at(remote, 'variables', name) === undefined),
  };
}

function listInputs(document: JsonObject): Item[] {
  const packages = listEntries({ value: document }, 'packages');
  const transports = packages.map(({ value, place }) => ({
    value: at(value, 'transport') ?? null,
    place: `${place}.transport`,
  }));
  const listUnder = (parents: Item[], list: string): Item[] =>
    parents
      .flatMap((parent) => listEntries(parent, list))
      .map(({ value, place }) => ({ place, value: { list, input: value } }));
  return [
    ...['environmentVariables', 'packageArguments', 'runtimeArguments'].flatMap((list) => listUnder(packages, list)),
    ...listUnder([...transports, ...listEntries({ value: document }, 'remotes')], 'headers'),
  ];
}

function listRemotesAt(document: JsonObject, url: string): Json[] {
  const normalize = (text: string): string => text.replace(/^(https?:\/\/[^/]+)\/$/, '$1');
  return listAt(document, 'remotes').filter((remote) =>
    fitsPattern(normalize(textAt(remote, 'url') ?? '').replace(VARIABLE, '*'), normalize(url)),
  );
}

function compareWithServer(document: JsonObject, context: CheckContext, { result }: Opening): Item[] {
  const url = textAt(context.settings, 'submittedUrl') ?? context.url;
  const remotes = url === undefined || context.transport === 'stdio' ? [] : listRemotesAt(document, url);
  const types = remotes.map((remote) => at(remote, 'type') ?? null);
  const listed = textAt(document, 'version');
  const reported = textAt(findServerInfo(result), 'version');
  const spoken = TRANSPORT_TYPES[context.transport];
  const value: JsonObject = {};
  if (types.length) value.transport = { listed: types, spoken, agrees: types.includes(spoken) };
  if (listed && reported) value.version = { listed, reported, agrees: isSameVersion(listed, reported) };
  return [{ value }];
}

export const REGISTRY_VIEWS: ActiveView[] = [
  {
    name: 'server-json-text',
    noun: 'file',
    description:
      'The file that the setting `file` names, in the engagement\'s folder: its `syntax` is "a JSON object", or says what is wrong.',
    traffic: (context) => buildTraffic(context, false),
    read: (answers, _opening, context) => [
      { place: readFileName(context), value: { syntax: describeSyntax(readBodyText(answers[0])) } },
    ],
  },
  createFileView({ name: 'server-json', noun: 'file', description: 'That file, as JSON.' }, (value) => [{ value }]),
  createFileView(
    {
      name: 'server-json-meta',
      noun: '_meta',
      description: "The file's `_meta`, if it has one: the `bytes` of the publisher's part, and the `otherKeys`.",
    },
    ({ _meta: meta }) => {
      if (!isObject(meta)) return [];
      const otherKeys = Object.keys(meta).filter((key) => key !== PUBLISHER_KEY);
      return [{ value: { bytes: countBytes(stringifyJson(meta[PUBLISHER_KEY] ?? {})), otherKeys } }];
    },
  ),
  createFileView(
    {
      name: 'server-json-packages',
      noun: 'package',
      description:
        "Each `package` in the file, whether it `isOnly`, and whether it `hasServerVersion`: the file's own version is the package's, or a prerelease of it.",
    },
    (document) =>
      listEntries({ value: document }, 'packages').map(({ value, place }, _index, all) => ({
        place,
        value: {
          package: value,
          isOnly: all.length === 1,
          hasServerVersion: isSameVersion(textAt(document, 'version'), textAt(value, 'version')),
        },
      })),
  ),
  createFileView(
    {
      name: 'server-json-remotes',
      noun: 'remote',
      description:
        'Each `remote` in the file, with `hasPublicHost` (from its name alone) and the `undefinedVariables` in its URL.',
    },
    (document) =>
      listEntries({ value: document }, 'remotes').map(({ value, place }) => ({ place, value: describeRemote(value) })),
  ),
  createFileView(
    {
      name: 'server-json-inputs',
      noun: 'input',
      description:
        'Each environment variable, argument and header in the file as `input`, with the name of its `list`.',
    },
    listInputs,
  ),
  createFileView(
    {
      name: 'server-json-address',
      noun: 'public URL',
      description: "The server's public `url`, and whether it `isListed` among the file's remotes.",
    },
    (document, context) => {
      const url = findSubmittedUrl(context);
      if (typeof url !== 'string') return url;
      return [{ place: url, value: { url, isListed: listRemotesAt(document, url).length > 0 } }];
    },
  ),
  createFileView(
    {
      name: 'server-json-and-server',
      noun: 'server',
      description:
        "The file beside the running server. `transport` has the types `listed` for the server's URL, the one that was `spoken`, and `agrees`. `version` has the one `listed`, the one `reported`, and `agrees`. Each is absent if there is nothing to compare.",
    },
    compareWithServer,
    true,
  ),
];
