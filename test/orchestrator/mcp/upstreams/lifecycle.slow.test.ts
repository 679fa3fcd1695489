import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { connect, connectHttp, serveHttp } from '../../../support/gateway.js';
import { allEnd, isAlive, onlyPrograms, writeProgram } from '../../../support/processes.js';
import { envelope } from '../../../support/raw-client.js';
import { entry, Scratch } from '../../../support/scratch.js';
import { legacyHttpServer } from './remote-servers.js';
import { gatewayWithToys, homeWithToys } from './toys.js';

const allow = ['--allow', 'third-party'];
const soon = { timeout: 20_000, interval: 20 };

describe('a local server', () => {
  test('starts at first use, stops when idle, and is listed from the cache afterwards', async () => {
    const gateway = await gatewayWithToys({ toy: {}, other: {} }, { settings: { upstreams: { idleMs: 300 } } });
    const { ok, toys, scratch } = gateway;
    await gateway.toolNames();
    expect(gateway.client.getInstructions()).toContain('other, toy');
    expect(await ok('mcp_list_servers')).toContain('toy: starts at first use');
    expect(toys.toy.pids()).toEqual([]);

    expect(await ok('toy_echo', { n: 1 })).toBe('echo {"n":1}');
    await allEnd(toys.toy.pids());
    expect(toys.other.pids()).toEqual([]);

    const later = await connect(scratch, allow);
    expect(await later.ok('mcp_list_tools', { server: 'toy' })).toContain('toy_echo');
    expect(toys.toy.pids()).toHaveLength(1);
    expect(await ok('toy_echo')).toBe('echo {}');
  });

  test('is restarted after a crash, and a call with an unknown outcome is not repeated', async () => {
    const { ok, fails, toys } = await gatewayWithToys({ toy: {}, hasty: { entry: { timeoutMs: 200 } } });
    expect(await fails('toy_crash')).toMatch(/exited with code 3[\s\S]*unknown, so it was not repeated/);
    expect(await ok('toy_echo')).toBe('echo {}');
    expect(toys.toy.calls()).toEqual(['crash', 'echo']);

    expect(await fails('hasty_hang')).toMatch(/within 0.2 s.*raise timeoutMs[\s\S]*not repeated/);
    await expect.poll(() => toys.hasty.notes().slice(1), soon).toEqual(['call hang', 'cancelled']);
  });

  test('that is slow, dead or missing holds up neither the others nor the exit', async () => {
    const servers = {
      slow: { startMs: 600_000 },
      dead: { dies: 'No licence file.' },
      missing: { entry: { command: 'no-such-launcher' } },
      noisy: { noise: 'Listening…\nno line break: ' },
    };
    const { scratch, toys } = homeWithToys(servers);
    const env = onlyPrograms(scratch);
    const { ok, fails, toolNames, transport } = await connect(scratch, [...allow, '--tools', 'all'], { env });
    const waiting = fails('slow_echo').catch(() => 'closed');
    expect(await fails('dead_echo')).toMatch(/exited with code 7.*No licence file\./);
    expect(await fails('missing_echo')).toMatch(new RegExp(`no-such-launcher.*Tried: ${env.PATH}`));
    expect(await ok('noisy_echo')).toBe('echo {}');
    expect(await toolNames()).toEqual(expect.arrayContaining(['read_file', 'noisy_echo']));
    expect(await ok('mcp_list_servers')).toMatch(
      /dead: failed: .*No licence[\s\S]*noisy: running[\s\S]*slow: starting/,
    );

    process.kill(transport.pid, 'SIGTERM');
    await allEnd([transport.pid, ...toys.slow.pids()]);
    await waiting;
  });

  test('keeps a long call alive with progress, past the timeout and the change to a job', async () => {
    const settings = { limits: { jobAfterMs: 1000 } };
    const { ok } = await gatewayWithToys({ toy: { entry: { timeoutMs: 1000 } } }, { settings });
    await ok('toy_echo');
    const steps = [];
    const onprogress = ({ progress }) => steps.push(progress);
    expect(await ok('toy_work', { steps: 18, stepMs: 100 }, { onprogress })).toBe('worked');
    expect(steps.slice(0, 17)).toEqual(Array.from({ length: 17 }, (_, index) => index + 1));
  });

  test('gets the start-up time that its entry names', async () => {
    const servers = { patient: { startMs: 600, entry: { startupTimeoutMs: 100_000 } }, hasty: { startMs: 600 } };
    const { ok, fails } = await gatewayWithToys(servers, { settings: { upstreams: { startupTimeoutMs: 300 } } });
    expect(await Promise.all([ok('patient_echo'), fails('hasty_echo')])).toEqual([
      'echo {}',
      expect.stringMatching(/not ready within 0.3 s.*raise startupTimeoutMs/),
    ]);
  });

  test.each(['closed', 'killed'])('behind a wrapper ends with it when the gateway is %s', async (fate) => {
    const { scratch, toys } = homeWithToys({ toy: { lingers: true } });
    // As desktop clients start us: npx is beside Node or on the login PATH, not on ours.
    const folder = join(scratch.userHome, 'bin');
    writeProgram(join(folder, 'wrapper'), `"${process.execPath}" "$@"; echo ended`);
    writeProgram(join(folder, 'shell'), `PATH="${folder}:$PATH"; for last; do :; done; eval "$last"`);
    scratch.configure('mcp.json', { mcpServers: { toy: { ...toys.toy.entry, command: 'wrapper' } } });
    const env = { PATH: '/usr/bin:/bin', SHELL: join(folder, 'shell') };
    const { ok, client, transport } = await connect(scratch, allow, { env });
    expect(await ok('toy_echo')).toBe('echo {}');
    if (fate === 'killed') process.kill(transport.pid, 'SIGKILL');
    else await client.close();
    await allEnd(toys.toy.pids());
  });

  test('is shared by 100 sessions and 100 stateless requests, and gone once they are idle', async () => {
    const settings = { upstreams: { idleMs: 1500 }, limits: { sessionIdleMs: 1000 } };
    const { scratch, toys } = homeWithToys({ toy: {} }, { settings });
    const { url, token } = await serveHttp(scratch, ['--no-tls', ...allow]);
    const post = (method, params, headers) =>
      fetch(url, {
        method: 'POST',
        headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...headers },
        body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
      });
    const echo = async (params, headers) => (await post('tools/call', { name: 'toy_echo', ...params }, headers)).text();
    const greeting = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'one', version: '1' } };
    const modern = { 'mcp-protocol-version': '2026-07-28', 'mcp-method': 'tools/call', 'mcp-name': 'toy_echo' };
    let session = {};
    for (let count = 0; count < 100; count++) {
      expect(await echo({ _meta: envelope() }, modern)).toContain('echo {}');
      session = { 'mcp-session-id': (await post('initialize', greeting)).headers.get('mcp-session-id') };
      expect(await echo({}, session)).toContain('echo {}');
    }
    expect(toys.toy.pids()).toHaveLength(1);
    expect(isAlive(toys.toy.pids()[0])).toBe(true);
    await allEnd(toys.toy.pids());
    await expect.poll(() => echo({}, session), { ...soon, interval: 1600 }).toContain('The session has ended');
  });
});

describe('a remote server', () => {
  async function gatewayTo(url, settings = {}) {
    const scratch = new Scratch();
    scratch.configure('settings.json', settings);
    scratch.configure('mcp.json', { mcpServers: { far: { type: 'http', url } } });
    return connect(scratch, allow);
  }

  test('that has lost the session is initialized again, and the request is retried once', async () => {
    let refusesCalls = false;
    const far = await legacyHttpServer((request, response) => {
      if (request.url === '/mcp') return response.writeHead(307, { location: '/mcp/' }).end();
      return refusesCalls && request.body.includes('tools/call') && response.writeHead(404).end();
    });
    const countOf = (method) => far.sent(method).filter(({ url }) => url === '/mcp/').length;
    const { ok, fails } = await gatewayTo(`${far.url}/mcp`);
    await ok('far_was_cancelled');
    far.sessions.clear();
    expect(await ok('far_was_cancelled')).toBe('false');
    expect([countOf('initialize'), countOf('tools/call')]).toEqual([2, 3]);

    refusesCalls = true;
    expect(await fails('far_was_cancelled')).toContain('no longer knows the session');
    expect(countOf('tools/call')).toBe(5);
  });

  test('is reached through the configured proxy', async () => {
    const proxy = await legacyHttpServer();
    const { ok } = await gatewayTo('http://tools.invalid/mcp', { network: { proxy: proxy.url } });
    expect(await ok('far_was_cancelled')).toBe('false');
    expect(proxy.sent('tools/call').map(({ url }) => url)).toEqual(['http://tools.invalid/mcp']);
  });

  test('that fails mid-call is not called again, and each failure names its cause', async () => {
    let fail = () => false;
    const far = await legacyHttpServer((request, response) => request.body.includes('tools/call') && fail(response));
    const { fails } = await gatewayTo(far.url);
    const failures = [
      [(response) => response.destroy(), /connection to .* failed[\s\S]*not repeated/],
      [(response) => response.writeHead(502).end('Bad gateway'), /HTTP 502: Bad gateway[\s\S]*not repeated/],
      [(response) => response.writeHead(401).end(), /wants authorization.*mcp login far/],
    ];
    for (const [failure, message] of failures) {
      fail = failure;
      expect(await fails('far_touch')).toMatch(message);
    }
    expect(far.sent('tools/call')).toHaveLength(3);
    far.server.close().closeAllConnections();
    await expect.poll(() => fails('far_touch'), soon).toContain('cannot be reached (ECONNREFUSED)');
  });
});

test('Gezel is not fronted through a wrapper or by its own address, but one with another home is', async () => {
  const scratch = new Scratch();
  const gateway = await serveHttp(scratch, ['--no-tls', ...allow]);
  const wrapper = join(scratch.root, 'start-tools');
  writeProgram(wrapper, `exec "${process.execPath}" "${entry}" serve --allow third-party`);
  const mcpServers = {
    wrapped: { command: wrapper, env: { GEZEL_HOME: scratch.home } },
    looped: { url: gateway.url, headers: { authorization: `Bearer ${gateway.token}` } },
    other: { command: wrapper, env: { GEZEL_HOME: join(dirname(scratch.home), 'other-home') } },
  };
  scratch.write('.mcp.json', JSON.stringify({ mcpServers }));
  const { ok, fails } = await connectHttp(scratch, gateway);
  for (const server of ['wrapped', 'looped'])
    expect(await fails('mcp_list_tools', { server })).toContain('which Gezel never fronts');
  const inner = await ok('mcp_call', { tool: 'other_mcp_call', arguments: { tool: 'mcp_list_servers' } });
  expect(inner).toContain('No third-party servers');
});
