import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { ConsoleAccess } from '../../../orchestrator/console/access.js';
import { previewLines } from '../../../orchestrator/console/page/parts/preview-lines.js';
import { signIn } from '../../support/console.js';
import { connectHttp, serveHttp } from '../../support/gateway.js';
import { holds } from '../../support/property.js';
import { Scratch } from '../../support/scratch.js';

test('the HTTP gateway serves the console, which takes only its own credential from its own page', async () => {
  const scratch = new Scratch();
  const gateway = await serveHttp(scratch, ['--no-tls', '--allow', 'network,send']);
  const link = await vi.waitUntil(() => gateway.output.match(/console +(\S+)/)?.[1]);
  const { origin, code, session, post, ask } = await signIn(scratch, link);
  const statusOf = async (...request) => (await post(...request)).status;
  const { token } = await ask('tokens.create', { name: 'ci', role: 'developer' });

  expect(await statusOf('session', { code })).toBe(401);
  for (const other of [gateway.token, token, code, '']) {
    const headers = { 'gezel-console': other, authorization: `Bearer ${other}` };
    expect(await statusOf('security.level', { level: 'free' }, headers)).toBe(401);
    expect(await statusOf('session', { code: other })).toBe(401);
    expect((await fetch(`${origin}/console/api/changes`, { headers })).status).toBe(401);
  }
  await expect(connectHttp(scratch, { url: gateway.url, token: session })).rejects.toThrow();

  for (const page of ['https://example.com', 'http://127.0.0.1:1', 'null'])
    expect(await statusOf('overview', {}, { 'gezel-console': session, origin: page })).toBe(403);
  const [rebound] = await once(get(`${origin}/console/`, { headers: { host: 'example.com' } }), 'response');
  expect(rebound.resume().statusCode).toBe(403);
  expect((await ask('security.show')).level).toBe('standard');

  const page = await fetch(origin);
  expect(await page.text()).toContain('<title>Gezel</title>');
  expect(page.headers.get('content-security-policy')).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
  expect(page.headers.get('content-security-policy')).not.toMatch(/unsafe|https?:/);
  expect((await fetch(`${origin}/console/..%2fmanifest.json`)).status).not.toBe(200);
  await expect(ask('constructor')).rejects.toThrow('no such request');
  await expect(ask('security.level', { level: 'fre' })).rejects.toThrow(/level.*lockdown/);

  scratch.configure('settings.json', { network: { allowPrivate: ['127.0.0.0/8', 'localhost'] } });
  const client = await connectHttp(scratch, gateway);
  for (const host of ['127.0.0.1', 'localhost'])
    expect(await client.fails('web_fetch', { url: `http://${host}:${gateway.port}/console/` })).toContain(
      "Gezel's console",
    );

  const files = readdirSync(scratch.home, { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
  const stored = files.map((file) => readFileSync(join(file.parentPath, file.name), 'latin1')).join();
  expect([code, session].filter((secret) => stored.includes(secret))).toEqual([]);
});

test('a link is good for an hour', () => {
  const access = new ConsoleAccess();
  const code = access.issueCode(0);
  expect(access.redeem(code, 3_600_001)).toBeUndefined();
  expect(access.admits(access.redeem(code, 3_600_000))).toBe(true);
});

test('a preview shows every line as it is, and colours only those inside a hunk', () => {
  const line = fc.constantFrom('@@ -1,2 +1,1 @@', '--- a/x', '+++ b/x', '-a', '+b', ' c', '$ rm x', '');
  holds(
    fc.property(fc.array(line, { minLength: 1 }), (lines) => {
      expect(previewLines(lines.join('\n')).map(({ content }) => content)).toEqual(lines);
    }),
  );
  const kinds = previewLines('--- a/x\n@@ -4,2 +4,2 @@\n c\n--- gone\n+new\n- a list').map(({ kind }) => kind);
  expect(kinds).toEqual(['file', 'hunk', 'same', 'removed', 'added', 'text']);
});
