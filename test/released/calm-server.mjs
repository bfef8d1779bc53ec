// The corrected server that the released engagements are re-tested against. It has no sessions, limits or faults.
// As a program it speaks stdio. It imports only Node's own modules, so a copy runs from any folder.
import { createInterface } from 'node:readline';

const STATELESS = '2026-07-28';
const META = 'io.modelcontextprotocol/';
const INFO = { name: 'notes-server', version: '1.0.0' };
const CAPABILITIES = { tools: {}, prompts: {}, resources: {} };
const CACHING = { ttlMs: 0, cacheScope: 'private' };
const COUNT_SCHEMA = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] };
const READ_ONLY = { inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } };

export const TOOLS = [
  { name: 'echo', ...READ_ONLY },
  { name: 'count', ...READ_ONLY, outputSchema: COUNT_SCHEMA },
  { name: 'confirm', ...READ_ONLY },
];

const refusal = (code, message, data) => ({ error: { code, message, data } });
const textContent = (text) => ({ content: [{ type: 'text', text }] });

function callTool({ name, arguments: input = {} }) {
  if (name === 'echo') return textContent(input.message ?? 'Done.');
  if (name === 'count') return { ...textContent('{"n":1}'), structuredContent: { n: 1 } };
  if (name !== 'confirm') return refusal(-32602, 'Unknown tool.');
  return input.later ? { resultType: 'input_required', requestState: 'waiting' } : textContent('Confirmed.');
}

function outcomeOf({ method, params = {} }, protocol) {
  const caching = protocol === STATELESS ? CACHING : {};
  const lifecycle =
    protocol === STATELESS
      ? { 'server/discover': () => ({ supportedVersions: [protocol], capabilities: CAPABILITIES, ...caching }) }
      : {
          initialize: () => ({ protocolVersion: protocol, capabilities: CAPABILITIES, serverInfo: INFO }),
          ping: () => ({}),
        };
  const methods = {
    ...lifecycle,
    'tools/list': () => (params.cursor ? refusal(-32602, 'Unknown cursor.') : { tools: TOOLS, ...caching }),
    'tools/call': () => callTool(params),
    'prompts/list': () => ({ prompts: [], ...caching }),
    'prompts/get': () => refusal(-32602, 'Unknown prompt.'),
    'resources/list': () => ({ resources: [], ...caching }),
    'resources/read': () => refusal(protocol === STATELESS ? -32602 : -32002, 'Unknown resource.'),
  };
  return methods[method]?.() ?? refusal(-32601, 'Method not found.');
}

export function replyTo(message, protocol, outcome = outcomeOf(message, protocol)) {
  const envelope = { jsonrpc: '2.0', id: message.id };
  if (outcome.error) return { ...envelope, ...outcome };
  if (protocol !== STATELESS) return { ...envelope, result: outcome };
  return { ...envelope, result: { resultType: 'complete', ...outcome, _meta: { [`${META}serverInfo`]: INFO } } };
}

function sendJson(response, status, value, headers = {}) {
  response.writeHead(status, { 'Content-Type': 'application/json', ...headers }).end(JSON.stringify(value));
}

/** What the authorization server and the resource metadata answer, or undefined for any other address. */
function signInDocument({ origin, pathname }, token, message) {
  const [, resource] = pathname.split('/.well-known/oauth-protected-resource');
  if (resource) return { resource: origin + resource, authorization_servers: [origin] };
  if (pathname === '/token') return { access_token: token, token_type: 'Bearer', expires_in: 3600 };
  if (pathname === '/register')
    return { ...message, client_id: 'calm', client_secret: token, client_secret_expires_at: 0 };
  if (pathname !== '/.well-known/oauth-authorization-server') return undefined;
  return {
    issuer: origin,
    authorization_endpoint: `${origin}/authorize`,
    token_endpoint: `${origin}/token`,
    registration_endpoint: `${origin}/register`,
    response_types_supported: ['code'],
    grant_types_supported: ['authorization_code', 'client_credentials'],
    code_challenge_methods_supported: ['S256'],
  };
}

/** Signs anyone in at once, so a request for the address stands in for a person at the browser. */
function authorize({ searchParams }, response, code) {
  const query = new URLSearchParams({ code, state: searchParams.get('state') });
  response.writeHead(302, { Location: `${searchParams.get('redirect_uri')}?${query}` }).end();
}

function answerOverHttp({ verb, headers, message }, response, protocol) {
  if (verb !== 'POST') return response.writeHead(405, { Allow: 'POST' }).end();
  const requested = headers['mcp-protocol-version'] ?? protocol;
  if (requested !== protocol) {
    const code = protocol === STATELESS ? -32022 : -32000;
    const outcome = refusal(code, 'Unsupported protocol version.', { supported: [protocol], requested });
    return sendJson(response, 400, replyTo(message, protocol, outcome));
  }
  if (Array.isArray(message)) {
    const replies = message.map((each) => replyTo(each, protocol));
    return sendJson(response, 200, replies);
  }
  if (message.id === undefined || !message.method) return response.writeHead(202).end();
  const reply = replyTo(message, protocol);
  if (protocol !== STATELESS || !reply.error) return sendJson(response, 200, reply);
  return sendJson(response, reply.error.code === -32601 ? 404 : 400, reply);
}

/** Serves the paths of a scope, taking requests as `serve` notes them. An address under /private needs the token. */
export function calmHandler(paths, token) {
  const streams = [];
  return (request, response) => {
    const { verb, headers, message } = request;
    const url = new URL(request.url, `http://${headers.host}`);
    const document = signInDocument(url, token, message);
    if (document) return sendJson(response, url.pathname === '/register' ? 201 : 200, document);
    if (url.pathname === '/authorize') return authorize(url, response, token);
    const path = paths.find((each) => each.url && new URL(each.url).pathname === url.pathname);
    if (!path) return response.writeHead(404).end();
    if (headers.origin) return response.writeHead(403).end();
    const isSignedIn = headers.authorization === `Bearer ${token}` || headers['x-api-key'] === token;
    if (url.pathname.startsWith('/private') && !isSignedIn) {
      const metadata = `${url.origin}/.well-known/oauth-protected-resource${url.pathname}`;
      return sendJson(response, 401, {}, { 'WWW-Authenticate': `Bearer resource_metadata="${metadata}"` });
    }
    if (path.transport === 'http') return answerOverHttp(request, response, path.protocol);
    if (verb === 'GET') {
      streams.push(response.writeHead(200, { 'Content-Type': 'text/event-stream' }));
      return response.write(`event: endpoint\ndata: ${url.pathname}?stream=${streams.length - 1}\n\n`);
    }
    response.writeHead(202).end();
    if (message.id === undefined) return;
    const stream = streams[url.searchParams.get('stream')];
    stream.write(`event: message\ndata: ${JSON.stringify(replyTo(message, path.protocol))}\n\n`);
  };
}

// A re-test copies this file under the name that the released scope gives its server.
if (process.argv[1]?.endsWith('notes-server.mjs')) {
  for await (const line of createInterface(process.stdin)) {
    const message = JSON.parse(line);
    if (message.id !== undefined) console.log(JSON.stringify(replyTo(message, process.argv[2])));
  }
}
