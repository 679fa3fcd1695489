import { request } from 'node:https';
import { checkServerIdentity } from 'node:tls';
import { expect, test } from 'vitest';
import { RateLimits } from '../../orchestrator/mcp/http/rate-limits.js';
import { serveHttp } from '../support/gateway.js';
import { Scratch } from '../support/scratch.js';

function ping({ url, certificate }, token, headers = {}) {
  const options = {
    method: 'POST',
    ca: certificate,
    servername: '',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...headers },
  };
  return new Promise((resolve, reject) => {
    request(
      url,
      { ...options, checkServerIdentity: headers.host ? () => undefined : checkServerIdentity },
      (response) => resolve(response.resume()),
    )
      .on('error', reject)
      .end(JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping' }));
  });
}

test('--host needs TLS, has a certificate for that address, and limits each named token', async () => {
  const scratch = new Scratch();
  expect((await scratch.cli(['serve', '--http', '0', '--host', '127.0.0.2', '--no-tls'])).status).toBe(2);
  scratch.configure('settings.json', { limits: { requestsPerMinute: 2 } });
  const gateway = await serveHttp(scratch, ['--host', '127.0.0.2']);
  const [first, second] = await Promise.all(['first', 'second'].map((name) => scratch.json(['token', 'create', name])));

  expect((await ping(gateway, first.token)).statusCode).toBe(200);
  expect((await ping(gateway, first.token, { host: 'hub.example' })).statusCode).toBe(200);
  expect(await ping(gateway, first.token)).toMatchObject({
    statusCode: 429,
    headers: { 'retry-after': expect.any(String) },
  });
  expect((await ping(gateway, second.token)).statusCode).toBe(200);
  expect((await ping(gateway, second.token, { origin: 'https://page.example' })).statusCode).toBe(403);
  expect((await ping(gateway, 'wrong')).statusCode).toBe(401);
});

test("a token's share fills again with time", () => {
  const limits = new RateLimits(() => 60);
  for (let request = 0; request < 60; request++) limits.spend('ci', 0);
  expect(() => limits.spend('ci', 500)).toThrow('Wait 1 s');
  expect(() => limits.spend('ci', 1000)).not.toThrow();
});

test('a worker says what it lacks', async () => {
  const scratch = new Scratch();
  expect((await scratch.cli(['worker'])).status).toBe(2);
  expect((await scratch.cli(['worker', '--hub', 'http://hub.example'])).stderr).toContain('only over https');
  expect((await scratch.cli(['worker', '--hub', 'https://hub.example'])).stderr).toContain('Set fleet.databaseUrl');
});
