// A small notes server on the official v2 SDK, on loopback. It wants the token in NOTES_TOKEN.
// Without --fixed it does not check the Origin header, which the SDK leaves to each server.
import { createServer } from 'node:http';
import { localhostOriginValidation, toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

const { NOTES_TOKEN, PORT = '8931' } = process.env;
if (!NOTES_TOKEN) throw new Error('Set NOTES_TOKEN.');
const isFixed = process.argv.includes('--fixed');

const notes = [];
const say = (text) => ({ content: [{ type: 'text', text }] });

function notesServer() {
  const server = new McpServer({ name: 'notes', version: isFixed ? '1.0.1' : '1.0.0' });
  server.registerTool(
    'add-note',
    { inputSchema: z.object({ text: z.string() }), annotations: { readOnlyHint: false } },
    ({ text }) => ({ ...say('Added.'), structuredContent: { id: notes.push(text) } }),
  );
  server.registerTool(
    'read-note',
    { inputSchema: z.object({ id: z.number().int() }), annotations: { readOnlyHint: true } },
    ({ id }) => (id - 1 in notes ? say(notes[id - 1]) : { ...say('There is no such note.'), isError: true }),
  );
  return server;
}

const handle = toNodeHandler(createMcpHandler(notesServer, { legacy: 'reject' }));
const hasOwnOrigin = localhostOriginValidation();

const listener = createServer((request, response) => {
  if (isFixed && !hasOwnOrigin(request, response)) return;
  if (request.headers.authorization === `Bearer ${NOTES_TOKEN}`) handle(request, response);
  else response.writeHead(401, { 'WWW-Authenticate': 'Bearer' }).end();
});
listener.listen(Number(PORT), '127.0.0.1', () => console.log(`http://127.0.0.1:${listener.address().port}/mcp`));
