import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findRoute } from '../../orchestrator/host/net/route.js';
import { bypassesProxy, isPublicAddress, parseHostPattern } from '../../policy/addresses.js';
import { holds } from '../support/property.js';

/** Decides only: the names resolve from this table, and nothing is contacted. */
const route = (url, addresses, rules = {}) =>
  findRoute(new URL(url), { allowPrivate: [], environment: {}, ...rules }, async (host) => {
    if (addresses === 'unknown') throw Object.assign(new Error('no such name'), { code: 'ENOTFOUND' });
    return addresses ?? [host];
  });

test('only addresses of the open internet are public', () => {
  const closed = `0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.2 169.254.169.254 168.63.129.16 172.31.0.1 192.168.1.1 192.0.0.192
    198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1%eth0 fd00:ec2::254 fec0::1 ff02::1 ::ffff:10.0.0.1 ::ffff:7f00:1
    ::7f00:1 64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1:: 2001::1 nonsense`;
  expect(closed.split(/\s+/).filter(isPublicAddress)).toEqual([]);
  const open = ['93.184.216.34', '172.32.0.1', '2606:4700::1111', '::ffff:8.8.8.8', '64:ff9b::808:808'];
  expect(open.filter(isPublicAddress)).toEqual(open);
});

test('an IPv4 address is judged alike in each of its IPv6 forms', () => {
  holds(
    fc.property(fc.ipV4(), (address) => {
      expect(isPublicAddress(`::ffff:${address}`)).toBe(isPublicAddress(address));
      expect(isPublicAddress(`64:ff9b::${address}`)).toBe(isPublicAddress(address));
    }),
  );
});

test('other spellings of a private address, and local names, are refused', async () => {
  for (const host of ['2130706433', '0x7f.1', '017700000001', '[::ffff:127.0.0.1]', '127.0.0.1.'])
    await expect(route(`http://${host}/`)).rejects.toThrow('private or local');
  for (const host of ['printer.local', 'PRINTER.LOCAL.', 'app.localhost', 'intranet', 'db.internal'])
    await expect(route(`http://${host}/`, ['8.8.8.8'], { allowPrivate: ['10.0.0.0/8'] })).rejects.toThrow('Refused');
});

test('a name is judged by what it resolves to, and only the addresses that pass are used', async () => {
  await expect(route('https://a.example/', ['10.0.0.5'])).rejects.toThrow(/address 10\.0\.0\.5.*"a\.example:443"/);
  expect(await route('https://a.example/', ['10.0.0.5', '8.8.8.8'])).toEqual({ addresses: ['8.8.8.8'] });
  await expect(route('https://a.example/', 'unknown')).rejects.toThrow('Cannot find the host a.example');
});

test('allowPrivate opens what it lists and no other port or address', async () => {
  const rules = { allowPrivate: ['127.0.0.1:8080', 'nas.local', '10.1.0.0/16', '[::1]:9', 'https://git.corp.example'] };
  expect(await route('http://localhost:8080', ['::1', '127.0.0.1'], rules)).toEqual({ addresses: ['127.0.0.1'] });
  for (const url of ['http://nas.local:5', 'http://wiki.example', 'https://git.corp.example'])
    expect(await route(url, ['10.1.0.9'], rules)).toEqual({ addresses: ['10.1.0.9'] });
  expect(await route('http://[::1]:9', undefined, rules)).toEqual({ addresses: ['::1'] });
  for (const url of ['http://127.0.0.1:8081', 'http://127.0.0.2:8080', 'http://10.2.0.1'])
    await expect(route(url, undefined, rules)).rejects.toThrow('Refused');
  await expect(route('http://git.corp.example', ['10.9.0.1'], rules)).rejects.toThrow('Refused');
  expect(['', '*', 'a b', 'host:port', 'host:70000', 'host/path'].filter(parseHostPattern)).toEqual([]);
});

test('a proxy is used as the variables say, and is no way around the rules', async () => {
  const rules = { environment: { HTTPS_PROXY: 'proxy.example:3128', no_proxy: '.direct.example' } };
  const proxy = new URL('http://proxy.example:3128');
  expect(await route('https://a.example', ['8.8.8.8'], rules)).toEqual({ proxy });
  expect(await route('https://a.example', 'unknown', rules)).toEqual({ proxy });
  for (const [url, more] of [['http://a.example'], ['https://x.direct.example'], ['https://a.example', { proxy: '' }]])
    expect(await route(url, ['8.8.8.8'], { ...rules, ...more })).toEqual({ addresses: ['8.8.8.8'] });
  await expect(route('https://a.example', ['8.8.8.8', '10.0.0.1'], rules)).rejects.toThrow('Refused');
  await expect(route('https://intranet', 'unknown', rules)).rejects.toThrow('Refused');
  await expect(route('https://a.example', ['8.8.8.8'], { proxy: 'socks5://p:1' })).rejects.toThrow('network.proxy');
  const bypasses = (list) => bypassesProxy({ host: 'api.example.com', port: 443 }, list);
  expect(['*', 'a, example.com', '*.example.com:443', 'ample.com', 'example.com:80', ''].map(bypasses)).toEqual([
    true,
    true,
    true,
    false,
    false,
    false,
  ]);
});
