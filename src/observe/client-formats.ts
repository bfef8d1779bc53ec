/** The entry that leads a client to the proxy, as that client's own documents write it. */

import type { ClientConfiguration, ServerEntry } from '../commands/run-options.js';
import type { Path } from '../formats/index.js';
import { toGeminiServer } from '../presets/gemini-cli.js';
import { SERVER_NAME } from '../presets/preset.js';

interface ClientFormat {
  client: string;
  /** Fits the scope's name for it, in lower case and with single spaces between its words. */
  names: RegExp;
  file: string;
  /** The version that has connected with this entry. */
  triedWith?: string;
  write(entry: ServerEntry): string;
  /** What a person has to know before using it over this transport. */
  caveats?: Partial<Record<Path['transport'], string>>;
}

const HOSTED_NAMES =
  /\b(claude ai|claude (for )?(web|mobile|ios|android|cowork|connectors?)|chat ?gpt|copilot studio|(microsoft 365|m365) copilot|gemini enterprise|codex (cloud|web)|claude code (on the )?web|cursor (cloud|background) agents?)\b/;

const INSTEAD =
  'Use it against the real server, which is outside the guard, and enter what you saw with "evpack record", or a HAR file from the customer\'s gateway with "evpack import".';
const BRIDGED = `Claude Desktop's file takes only commands, so this entry goes through mcp-remote, a third party's bridge. A connector is another thing: it runs in the vendor's cloud, and cannot reach the proxy. ${INSTEAD}`;

const toJson = (key: string, server: object): string => JSON.stringify({ [key]: { [SERVER_NAME]: server } }, null, 2);
const withType = (entry: ServerEntry): object => ('url' in entry ? entry : { type: 'stdio', ...entry });

function toBridge(entry: ServerEntry): object {
  if (!('url' in entry)) return entry;
  return { command: 'npx', args: ['-y', 'mcp-remote', entry.url, '--transport', `${entry.type}-only`] };
}

/** A JSON string, or a list of them, is the same in TOML. */
function toCodexTable(entry: ServerEntry): string {
  const settings = Object.entries('url' in entry ? { url: entry.url } : entry);
  return [`[mcp_servers.${SERVER_NAME}]`, ...settings.map(([key, value]) => `${key} = ${JSON.stringify(value)}`)].join(
    '\n',
  );
}

const CLAUDE_DESKTOP: ClientFormat = {
  client: 'Claude Desktop',
  names: /\bclaude ?(for )?(desktop|mac(os)?|windows)\b/,
  file: 'claude_desktop_config.json',
  write: (entry) => toJson('mcpServers', toBridge(entry)),
  caveats: { http: BRIDGED, sse: BRIDGED },
};

/** The editors come last, since "Claude Code for VS Code" reads Claude Code's file. */
const FORMATS: ClientFormat[] = [
  {
    client: 'Claude Code',
    names: /\bclaude ?code\b/,
    file: '.mcp.json',
    write: (entry) => toJson('mcpServers', withType(entry)),
  },
  CLAUDE_DESKTOP,
  {
    client: 'Codex',
    names: /\bcodex\b/,
    file: '~/.codex/config.toml',
    triedWith: '0.177.3',
    write: toCodexTable,
    caveats: { sse: 'Codex has no HTTP+SSE transport, so expect it not to connect.' },
  },
  {
    client: 'Gemini CLI',
    names: /\bgemini ?cli\b/,
    file: '.gemini/settings.json',
    triedWith: '0.72.0',
    write: (entry) => toJson('mcpServers', toGeminiServer(entry)),
  },
  {
    client: 'Cursor',
    names: /\bcursor\b/,
    file: '.cursor/mcp.json',
    write: (entry) => toJson('mcpServers', 'url' in entry ? { url: entry.url } : withType(entry)),
  },
  {
    client: 'VS Code',
    names: /\b(vs ?code|visual studio code)\b/,
    file: '.vscode/mcp.json',
    write: (entry) => toJson('servers', withType(entry)),
  },
];

const normalizeClientName = ({ client }: Path): string =>
  (client?.name ?? '').toLowerCase().replace(/[^a-z0-9]+/g, ' ');

function findFormat(path: Path): ClientFormat | undefined {
  const words = normalizeClientName(path);
  return HOSTED_NAMES.test(words) ? undefined : FORMATS.find(({ names }) => names.test(words));
}

function describeHosting(path: Path): string | undefined {
  if (!HOSTED_NAMES.test(normalizeClientName(path))) return undefined;
  return `${path.client?.name} connects from its vendor's cloud, so it cannot reach the proxy. ${INSTEAD}`;
}

/** A client that is not known gets the form that most of them read. */
export function formatClientConfiguration(path: Path, entry: ServerEntry): ClientConfiguration {
  const format = findFormat(path);
  if (!format) return { text: toJson('mcpServers', entry), caveat: describeHosting(path) };
  const { client, file, triedWith, write, caveats } = format;
  return { client, file, triedWith, text: write(entry), caveat: caveats?.[path.transport] };
}

/** Why the client's own sign-in cannot pass the proxy, if that is known. */
export function findOwnSignInObstacle(path: Path): string | undefined {
  if (findFormat(path) !== CLAUDE_DESKTOP) return describeHosting(path);
  return `Claude Desktop signs in to a server from its vendor's cloud, which cannot reach the proxy. ${INSTEAD}`;
}
