import { expect, test } from 'vitest';
import { gatewayAt, untrustedIn } from './site.js';

const echo = ({ method, headers, body }, response) =>
  response.writeHead(201, { 'content-type': 'application/json' }).end(JSON.stringify({ method, headers, body }));
const bodyOf = (text) => untrustedIn(text).replace(/^.*?\n\n/s, '');

test('fetch_url returns any status with its headers and body', async () => {
  const bytes = Buffer.of(0, 1, 2, 255);
  const { ok, fails, at } = await gatewayAt(
    {
      '/page': ['<p>Raw &amp; "real"</p>', { 'content-type': 'text/html', etag: '"7"' }],
      '/bytes': [bytes, { 'content-type': 'application/octet-stream' }],
      '/echo': echo,
      '/never': () => {},
    },
    { args: ['--allow', 'network,send'] },
  );
  const page = await ok('fetch_url', at('/page'));
  expect(page).toMatch(/^HTTP 200\nUntrusted content.*\netag: "7"\n/s);
  expect(bodyOf(page)).toBe('<p>Raw &amp; "real"</p>');
  expect(bodyOf(await ok('fetch_url', { ...at('/bytes'), method: 'HEAD' }))).toBe('');
  expect(bodyOf(await ok('fetch_url', at('/bytes')))).toBe(`bodyBase64: ${bytes.toString('base64')}`);
  expect(await ok('fetch_url', at('/gone'))).toMatch(/^HTTP 404/);
  expect(await ok('fetch_url', { ...at('/page'), maxBytes: 6 })).toMatch(/truncated at maxBytes.*\n<p>Raw\n/s);
  expect(await fails('fetch_url', { ...at('/never'), timeoutMs: 50 })).toContain('within 0.05 s');

  const put = await ok('fetch_url', { ...at('/echo'), method: 'PUT', headers: { 'X-Id': '5' }, body: '{"é":1}' });
  expect(JSON.parse(bodyOf(put))).toMatchObject({
    method: 'PUT',
    body: '{"é":1}',
    headers: { 'x-id': '5', 'content-type': 'application/json' },
  });
  expect(await fails('fetch_url', { ...at('/echo'), headers: { a: 'b\r\nc: d' } })).toContain('line break');
});

test('http_request asks before a POST, and sends a secret only where it is granted', async () => {
  const { ok, fails, at, site, scratch, questions } = await gatewayAt(
    { '/echo': echo },
    { answer: () => ({ action: 'accept', content: { decision: 'once' } }) },
  );
  const request = { ...at('/echo'), credential: 'SHOP' };
  expect(await fails('http_request', request)).toContain('No secret SHOP is stored');
  await scratch.cli(['secret', 'set', 'SHOP'], { input: 'shop-key-0123456789' });
  expect(await fails('http_request', request)).toContain('secret grant SHOP --origin');
  expect(site.requests).toEqual([]);

  await scratch.cli(['secret', 'grant', 'SHOP', '--origin', site.url]);
  const text = await ok('http_request', { ...request, method: 'POST', body: 'two teas' });
  expect(questions.map(({ message }) => message)).toEqual([
    expect.stringContaining(`POST ${site.url}/echo\nAuthorization: the stored secret SHOP\n\ntwo teas`),
  ]);
  expect(site.requests[0].headers.authorization).toBe('Bearer shop-key-0123456789');
  expect(text).toMatch(/^HTTP 201.*Bearer \[gezel:redacted\]/s);
});
