import { createHash } from 'node:crypto';

/** A browser-like HAR of MCP traffic, of about this many bytes, with a credential in each entry. */
export function harOfSize(bytes, tokenOf = (random) => random) {
  const hash = (seed, encoding = 'hex') => createHash('sha256').update(String(seed)).digest(encoding);
  const pairs = (object) => Object.entries(object).map(([name, value]) => ({ name, value }));
  const entries = [];
  for (let size = 0, n = 0; size < bytes; n++) {
    const hits = Array.from({ length: 8 }, (_, k) => ({
      id: hash(`${n} ${k}`).slice(0, 24),
      title: `Quarterly report ${n}-${k}`,
      url: `https://docs.example.com/d/${n}?page=${k}`,
      snippet: `Revenue in region ${k} rose by ${n % 97}% & the "outlook" is stable.\nSee section ${k}.`,
    }));
    const content =
      n % 10
        ? { type: 'text', text: JSON.stringify({ hits }) }
        : {
            type: 'image',
            mimeType: 'image/png',
            data: Array.from({ length: 200 }, (_, k) => hash(`${n}.${k}`, 'base64').slice(0, 40)).join(''),
          };
    const entry = {
      startedDateTime: new Date(n * 1000).toISOString(),
      time: 12.5,
      request: {
        method: 'POST',
        url: `https://docs.example.com/mcp?trace=${n}`,
        headers: pairs({
          Accept: 'application/json, text/event-stream',
          Authorization: `Bearer ${tokenOf(hash(`token ${n >> 6}`, 'base64url'))}`,
          'User-Agent': 'Mozilla/5.0 (X11; Linux x86_64)',
          'X-Request-Id': hash(n).slice(0, 32),
        }),
        cookies: pairs({ sid: hash(`cookie ${n >> 4}`) }),
        postData: {
          mimeType: 'application/json',
          text: JSON.stringify({
            jsonrpc: '2.0',
            id: n,
            method: 'tools/call',
            params: { name: 'search', arguments: { query: `report ${n}` } },
          }),
        },
      },
      response: {
        status: 200,
        headers: pairs({ 'Content-Type': 'text/event-stream', Date: new Date(n * 1000).toUTCString() }),
        content: {
          mimeType: 'text/event-stream',
          text: `event: message\ndata: ${JSON.stringify({ jsonrpc: '2.0', id: n, result: { content: [content] } })}\n\n`,
        },
      },
    };
    size += JSON.stringify(entry, null, 2).length * 1.08;
    entries.push(entry);
  }
  return JSON.stringify({ log: { version: '1.2', creator: { name: 'generated', version: '1' }, entries } }, null, 2);
}
