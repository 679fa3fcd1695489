import { request } from 'node:http';
import { expect, test } from 'vitest';
import { connectHttp, gatewayWith, serveHttp } from '../../support/gateway.js';
import { rawClient } from '../../support/raw-client.js';
import { Scratch } from '../../support/scratch.js';
import { smallHeap as env, many, mebibyte, nested } from './excess.js';

const rule = (path) => ({ rules: [{ verdict: 'deny', path }] });
const servers = (amount, entry) => ({
  mcpServers: Object.fromEntries(many(amount, (index) => [`s${index}`, entry])),
});

test('a config file past a limit is named, and calls go on once it is put right', async () => {
  const { call, ok, scratch } = await gatewayWith({}, { env });
  const cases = [
    ['settings.json', ' '.repeat(2 * mebibyte), 'list_dir', 'larger than 1 MiB'],
    ['settings.json', `{"a":${nested(200_000)}}`, 'list_dir', 'more than 100 levels'],
    ['policy.json', rule('a'.repeat(100_000)), 'list_dir', 'longer than 1024'],
    ['policy.json', rule('{a,b}'.repeat(200)), 'list_dir', 'more than 256 choices'],
    ['mcp.json', servers(20_000, { command: 'x' }), 'mcp_list_servers', 'more than 256 servers'],
    ['mcp.json', servers(1, { command: '${A}'.repeat(200_000) }), 'mcp_list_servers', 'larger than 128 KiB'],
  ];
  for (const [file, content, tool, reply] of cases) {
    scratch.configure(file, content);
    expect.soft((await call(tool)).text).toContain(reply);
    scratch.configure(file, {});
    await ok('list_dir');
  }
});

test('arguments and results past a limit are refused or cut', async () => {
  const { call, ok } = await gatewayWith({ 'wide.txt': `${'tea '.repeat(50)}\n`.repeat(50_000) }, { env });
  await ok('chain_save', { name: 'again', steps: [{ tool: 'list_dir' }] });
  await ok('chain_save', {
    name: 'again',
    overwrite: true,
    steps: [{ tool: 'chain_run', arguments: { name: 'again' } }],
  });
  const forwarded = (depth) => ({
    tool: 'mcp_call',
    arguments: depth > 0 ? forwarded(depth - 1) : { tool: 'list_dir' },
  });
  const cases = [
    ['search_tools', { query: 'tea '.repeat(mebibyte) }, '500'],
    ['x'.repeat(mebibyte), {}, 'No tool'],
    ['list_dir', { ['x'.repeat(mebibyte)]: 1 }, 'is unknown'],
    ['chain_run', { name: 'again' }, 'loop'],
    ['mcp_call', forwarded(200), /deep|mcp_call/],
    ['read_file', { path: 'wide.txt' }, /continue/i],
  ];
  for (const [tool, args, reply] of cases) {
    const { text } = await call(tool, args);
    expect.soft(text.slice(0, 300) + text.slice(-300)).toMatch(reply);
    expect.soft(text.length).toBeLessThanOrEqual(32_000);
    await ok('list_dir');
  }
});

test('a message on stdio that is too large or too deep is refused', async () => {
  const scratch = new Scratch();
  Object.assign(scratch.env, env);
  const { request, sendLine, child } = rawClient(scratch);
  await request('initialize', {
    protocolVersion: '2025-11-25',
    capabilities: {},
    clientInfo: { name: 'raw', version: '1' },
  });
  child.stdin.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\n');
  const callOf = (tool, args) =>
    `{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"${tool}","arguments":${args}}}`;
  const cases = [
    [callOf('write_file', `{"content":"${'a'.repeat(100 * mebibyte)}"}`), 'larger than 32 MiB'],
    [callOf('chain_save', `{"name":"a","steps":[{"tool":"stat","arguments":{"path":${nested(100_000)}}}]}`), 'nested'],
    [callOf('stat', `{"path":${nested(15 * mebibyte)}}`), 'nested'],
    [callOf('stat', `{"path":[${'{},'.repeat(10 * mebibyte)}{}]}`), 'a million values'],
  ];
  for (const [line, reply] of cases) {
    expect.soft(JSON.stringify(await sendLine(line)).slice(0, 1000)).toMatch(reply);
    expect((await request('tools/call', { name: 'list_dir' })).result.isError).toBeFalsy();
  }
});

test('over HTTP a body that is too large is refused, and the oldest of too many sessions ends', async () => {
  const scratch = new Scratch();
  const gateway = await serveHttp(scratch, ['--no-tls'], { env });
  const headers = {
    authorization: `Bearer ${gateway.token}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  };
  const post = async (message, session) => {
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, ...message });
    const response = await fetch(gateway.url, { method: 'POST', body, headers: { ...headers, ...session } });
    await response.text();
    return response;
  };
  expect((await post({ method: 'ping', params: JSON.parse(nested(600)) })).status).toBe(413);
  expect((await post({ method: 'a'.repeat(33 * mebibyte) })).status).toBe(413);

  const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'raw', version: '1' } };
  const sessions = [];
  while (sessions.length <= 256)
    sessions.push({ 'mcp-session-id': (await post({ method: 'initialize', params })).headers.get('mcp-session-id') });
  expect((await post({ method: 'ping' }, sessions[0])).status).toBe(404);
  expect((await post({ method: 'ping' }, sessions[256])).status).toBe(200);
  await (await connectHttp(scratch, gateway)).ok('list_dir');
});

test('while unfinished bodies fill their room, a long one is refused and a short one is served', async () => {
  const scratch = new Scratch();
  const gateway = await serveHttp(scratch, ['--no-tls'], { env });
  const headers = { authorization: `Bearer ${gateway.token}`, 'content-type': 'application/json' };
  const statuses = [];
  const uploads = many(5, () => {
    const upload = request(gateway.url, { method: 'POST', headers }, ({ statusCode }) => statuses.push(statusCode));
    upload.on('error', () => {}).write(Buffer.alloc(30 * mebibyte, ' '));
    return upload;
  });
  await expect.poll(() => statuses, { timeout: 20_000 }).toEqual([503]);
  const { ok, call } = await connectHttp(scratch, gateway);
  await ok('list_dir');

  for (const upload of uploads) upload.destroy();
  const long = () => call('stat', { path: 'a'.repeat(20 * mebibyte) }).catch(() => undefined);
  await expect.poll(long, { timeout: 20_000 }).toMatchObject({ isError: true });
});

test.each([
  [['call', 'stat', '-'], 33, 'larger than 32 MiB'],
  [['mcp', 'import', '-'], 17, 'larger than 16 MiB'],
  [['secret', 'set', 'A'], 1, 'larger than 64 KiB'],
])('gezel %s refuses too much on stdin', async (args, mebibytes, reply) => {
  const { status, stderr } = await new Scratch().cli(args, { input: 'a'.repeat(mebibytes * mebibyte), env });
  expect([status, stderr]).toEqual([1, expect.stringContaining(reply)]);
});
