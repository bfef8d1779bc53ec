import { readFileSync } from 'node:fs';
import { createServer as createProxy } from 'node:http';
import { createServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { program } from '../support/cli.js';
import { call, filesIn, newSecret, ran, recordOf, scratch } from '../support/engagement.js';
import { listen, overHttp, serveTools } from '../support/servers.js';

/** An HTTPS server with a certificate from a private authority, both made by openssl. */
async function secureServer(name = 'IP:127.0.0.1') {
  const cwd = scratch();
  const issue = (own, ...more) =>
    program(
      'openssl',
      [
        'req',
        '-x509',
        '-newkey',
        'ec',
        '-pkeyopt',
        'ec_paramgen_curve:P-256',
        '-nodes',
        '-subj',
        `/CN=${own}`,
        '-keyout',
        `${own}.key`,
        '-out',
        `${own}.pem`,
        ...more,
      ],
      { cwd },
    );
  await issue('ca');
  await issue('server', '-CA', 'ca.pem', '-CAkey', 'ca.key', '-addext', `subjectAltName=${name}`);
  const [key, cert] = ['server.key', 'server.pem'].map((file) => readFileSync(join(cwd, file)));
  const server = await serveTools({}, { create: (handle) => createServer({ key, cert }, handle) });
  return { ...server, url: server.url.replace('http:', 'https:'), ca: join(cwd, 'ca.pem') };
}

const runOn = (path, env) => ran({ path, operations: ['tools/call echo'], cases: { a: call('echo') } }, { env });

test('a private authority works, and a certificate error is BLOCKED with its cause', async () => {
  const server = await secureServer();
  const untrusted = await runOn(overHttp(server), { NODE_TLS_REJECT_UNAUTHORIZED: '0' });
  expect(untrusted.result('a')).toMatchObject({
    status: 'BLOCKED',
    reasonCode: 'certificate',
    reason: expect.stringContaining('UNABLE_TO_VERIFY_LEAF_SIGNATURE'),
  });
  expect(server.requests).toEqual([]);
  expect((await runOn(overHttp(server, undefined, { ca: server.ca }))).result('a').status).toBe('PASS');
  expect((await runOn(overHttp(server), { NODE_EXTRA_CA_CERTS: server.ca })).result('a').status).toBe('PASS');
  const misnamed = await secureServer('DNS:other.example.com');
  expect((await runOn(overHttp(misnamed, undefined, { ca: misnamed.ca }))).result('a').reason).toContain(
    'ERR_TLS_CERT_ALTNAME_INVALID',
  );
});

test('HTTPS_PROXY and NO_PROXY are honoured, and a refusing proxy is no failure of the product', async () => {
  const server = await secureServer();
  const password = newSecret();
  const tunnels = [];
  const proxy = createProxy().on('connect', ({ url, headers }, socket) => {
    socket.on('error', () => {});
    if (headers['proxy-authorization'] !== `Basic ${btoa(`user:${password}`)}`)
      return socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    tunnels.push(url);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(server.port, '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  const address = `127.0.0.1:${await listen(proxy)}`;
  const path = overHttp(server, undefined, { ca: server.ca });
  const { dir, result } = await runOn(path, { HTTPS_PROXY: `http://user:${password}@${address}` });
  expect([result('a').status, tunnels]).toEqual(['PASS', Array(2).fill(`127.0.0.1:${server.port}`)]);
  expect(recordOf(dir).conditions.paths[0].proxy).toBe(`http://${address}`);
  expect([...filesIn(dir).values()].join()).not.toContain(password);
  expect((await runOn(path, { HTTPS_PROXY: `http://${address}` })).result('a')).toMatchObject({
    reasonCode: 'no-connection',
    reason: expect.stringContaining('proxy answered HTTP 403'),
  });
  expect((await runOn(path, { HTTPS_PROXY: `http://${address}`, NO_PROXY: '127.0.0.1' })).result('a').status).toBe(
    'PASS',
  );
});
