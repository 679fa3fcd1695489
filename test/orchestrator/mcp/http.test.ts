import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import { connect as connectSocket } from 'node:net';
import { describe, expect, test } from 'vitest';
import { maxConnections } from '../../../orchestrator/mcp/http/connections.js';
import { connect, connectHttp, eras, serveHttp } from '../../support/gateway.js';
import { Scratch } from '../../support/scratch.js';

const initialize = {
  method: 'initialize',
  params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'c', version: '1' } },
};

async function post({ url, token, certificate }, headers = {}, message = initialize) {
  const request = (url.startsWith('https') ? https : http).request(url, {
    method: 'POST',
    ca: certificate,
    agent: false,
    headers: {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...headers,
    },
  });
  const [response] = await once(request.end(JSON.stringify({ jsonrpc: '2.0', id: 1, ...message })), 'response');
  response.resume();
  return { status: response.statusCode, session: response.headers['mcp-session-id'] };
}

async function stop({ child }) {
  child.kill();
  await child.closed;
}

test.each(eras)('a %s client reaches the gateway and each toolset', async (era) => {
  const scratch = new Scratch({ a: 'x' });
  const server = await serveHttp(scratch, ['--no-tls'], { env: { GEZEL_TOKEN: 'chosen-by-the-user' } });
  const gateway = await connectHttp(scratch, { ...server, token: 'chosen-by-the-user' }, { era });
  expect(await gateway.ok('read_file', { path: 'a' })).toBe('1→x');
  const artifacts = await connectHttp(scratch, { ...server, url: `${server.url}/artifacts` }, { era });
  expect(await artifacts.toolNames()).toHaveLength(4);
  expect(await artifacts.fails('read_file', { path: 'a' })).toContain('out of scope');
  expect(await post({ ...server, url: `${server.url}/nothing` })).toMatchObject({ status: 404 });
});

test('a request needs the token, a loopback Host and no foreign Origin', async () => {
  const server = await serveHttp(new Scratch());
  const status = async (headers) => (await post(server, headers)).status;
  expect(await status({ origin: 'http://localhost:3000' })).toBe(200);
  expect([await status({ authorization: '' }), await status({ authorization: 'Bearer wrong' })]).toEqual([401, 401]);
  for (const headers of [
    { host: 'evil.example' },
    { host: 'localhost.evil.example' },
    { origin: 'https://evil.example' },
    { origin: 'null' },
  ]) {
    expect(await status(headers)).toBe(403);
  }
  expect([await status({ 'content-type': 'text/plain' }), await status({ 'content-length': '99999999' })]).toEqual([
    415, 413,
  ]);
});

test('TLS is the default; at each start the token is new and the certificate the same', async () => {
  const scratch = new Scratch();
  const first = await serveHttp(scratch, []);
  expect(first.url).toMatch(/^https:\/\/127\.0\.0\.1:/);
  expect(first.output).not.toContain(first.token);
  await expect(post({ ...first, certificate: undefined })).rejects.toThrow(/self.signed/);
  expect((await scratch.cli(['serve', '--http', String(first.port)])).stderr).toContain('in use');
  await stop(first);
  const second = await serveHttp(scratch, []);
  expect((await post({ ...second, certificate: first.certificate })).status).toBe(200);
  expect((await post({ ...second, token: first.token })).status).toBe(401);
});

test('a named token has its own name, role and project, until it is revoked', async () => {
  const scratch = new Scratch({ mine: '', '../theirs/a': 'theirs' });
  const server = await serveHttp(scratch, ['--no-tls', '--allow', 'write']);
  const { token } = await scratch.json(['token', 'create', 'lead', '--role', 'voorman', '--workspace', '../theirs']);
  const { ok, fails } = await connectHttp(scratch, { ...server, token });
  expect(await ok('list_dir')).toBe('a (6 B)');
  expect(await fails('write_file', { path: 'a', content: '' })).toContain('out of scope');
  for (const project of ['work', 'all'])
    expect(await fails('search_history', { project })).toContain('only the project theirs');
  expect((await scratch.json(['history']))[0].caller).toBe('lead');
  expect(JSON.stringify(await scratch.json(['token', 'list']))).not.toContain(token);

  const { session } = await post(server);
  expect((await post({ ...server, token }, { 'mcp-session-id': session }, { method: 'ping' })).status).toBe(404);
  await scratch.cli(['token', 'revoke', 'lead']);
  await expect(ok('list_dir')).rejects.toThrow();
});

test('idle sessions expire', async () => {
  const scratch = new Scratch();
  scratch.configure('settings.json', { limits: { sessionIdleMs: 100 } });
  const server = await serveHttp(scratch);
  const { session } = await post(server);
  const ping = async () => (await post(server, { 'mcp-session-id': session }, { method: 'ping' })).status;
  await expect.poll(ping, { interval: 400, timeout: 20_000 }).toBe(404);
});

test('abandoned connections make way for a client', async () => {
  const scratch = new Scratch();
  const server = await serveHttp(scratch);
  const sockets = [];
  scratch.defer(() => sockets.map((socket) => socket.destroy()));
  for (let index = 0; index < maxConnections + 50; index++) {
    sockets.push(
      connectSocket(server.port, '127.0.0.1')
        .on('error', () => {})
        .resume(),
    );
    await once(sockets.at(-1), 'connect');
  }
  expect((await post(server)).status).toBe(200);
  await expect.poll(() => sockets.filter(({ destroyed }) => !destroyed).length).toBeLessThanOrEqual(maxConnections);
});

describe('attach', () => {
  test.each(eras)('bridges a %s client over TLS, with elicitation, and follows a restart', async (era) => {
    const scratch = new Scratch({ a: 'old' });
    const first = await serveHttp(scratch, []);
    const { ok } = await connect(scratch, [], {
      command: 'attach',
      era,
      answer: () => ({ action: 'accept', content: {} }),
    });
    await ok('write_file', { path: 'a', content: 'new' });
    await stop(first);
    await expect(ok('list_dir')).rejects.toThrow('No HTTP gateway is running');
    await serveHttp(scratch, []);
    expect(await Promise.all([ok('read_file', { path: 'a' }), ok('list_dir')])).toEqual(['1→new', 'a (3 B)']);
  });

  test('can narrow the role, and says when nothing runs', async () => {
    const scratch = new Scratch();
    expect(await scratch.cli(['attach'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('gezel serve --http'),
    });
    await serveHttp(scratch);
    const { toolNames } = await connect(scratch, ['--role', 'meester'], { command: 'attach' });
    expect(await toolNames()).not.toContain('read_file');
  });
});
