import { once } from 'node:events';
import { createConnection } from 'node:net';
import { expect, test, vi } from 'vitest';
import { homeWithToys } from '../orchestrator/mcp/upstreams/toys.js';
import { connectHttp, eras, serveHttp } from '../support/gateway.js';
import { envelope } from '../support/raw-client.js';
import { scaled } from './support/chance.js';
import { expectFlat, footprintOf, gauged } from './support/footprint.js';

const maxConnections = 512;
const clientInfo = { name: 'leaver', version: '1' };
const rpc = (method, params) => JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
const initialize = rpc('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });

/** One connection, on which HTTP is written by hand. It reads only when asked to. */
class Line {
  constructor({ port, token }) {
    this.token = token;
    this.socket = createConnection({ port, host: '127.0.0.1' }).on('error', () => {});
    this.opened = once(this.socket, 'connect');
    this.closed = new Promise((resolve) => this.socket.once('close', resolve));
  }

  textOf(method, body = '', headers = {}) {
    const all = {
      host: '127.0.0.1',
      authorization: `Bearer ${this.token}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      'content-length': Buffer.byteLength(body),
      ...headers,
    };
    const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
    return `${method} /mcp HTTP/1.1\r\n${lines.join('')}\r\n${body}`;
  }

  send = (text) => new Promise((resolve) => this.socket.write(text, resolve));

  /** The first piece of the answer, which has to be a success. */
  async ask(...request) {
    await this.send(this.textOf(...request));
    const [piece = 'The gateway hung up.'] = await Promise.race([
      once(this.socket.resume(), 'data').catch(() => []),
      this.closed.then(() => []),
    ]);
    this.socket.pause();
    expect(String(piece)).toMatch(/^HTTP\/1\.1 200/);
    return String(piece);
  }

  async openSession() {
    return { 'mcp-session-id': (await this.ask('POST', initialize)).match(/mcp-session-id: (\S+)/i)[1] };
  }
}

const ways = {
  'say nothing': () => {},
  'stop within their headers': (line) => line.send(line.textOf('POST', initialize).slice(0, 60)),
  'stop within their body': (line) => line.send(line.textOf('POST', initialize).slice(0, -20)),
  'never close their session': (line) => line.openSession(),
  "never read their session's events": async (line) => line.ask('GET', '', await line.openSession()),
  'never read what they subscribed to': (line) =>
    line.ask('POST', rpc('subscriptions/listen', { _meta: envelope(), notifications: { toolsListChanged: true } }), {
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': 'subscriptions/listen',
    }),
};

test.each(Object.keys(ways))('1,000 connections that %s lock nobody out and leave nothing behind', async (way) => {
  const { scratch, toys } = homeWithToys({ toy: {} });
  const gateway = await serveHttp(scratch, ['--no-tls', '--allow', 'exec,third-party'], { env: gauged });
  const footprint = () => footprintOf(scratch, gateway.child.pid);
  const lines = [];
  const hangUp = () => {
    for (const { socket } of lines.splice(0)) socket.destroy();
  };
  scratch.defer(hangUp);

  async function abandon(count) {
    for (let made = 0; made < count; made++) {
      const line = new Line(gateway);
      lines.push(line);
      await line.opened;
      await ways[way](line);
    }
  }

  async function expectService() {
    for (const era of eras) {
      const { ok, client } = await connectHttp(scratch, gateway, { era });
      expect(await ok('toy_echo', { era })).toContain(era);
      await client.close();
    }
  }

  await expectService();
  const idle = await footprint();
  // A call that is under way outlasts them all.
  const patient = await connectHttp(scratch, gateway, { era: 'modern' });
  const waiting = patient.ok(
    'run_shell',
    { command: 'until [ -e done ]; do sleep 0.2; done; echo waited' },
    { timeout: 240_000 },
  );
  waiting.catch(() => {});

  await abandon(scaled(600));
  await expectService();
  const full = await footprint();
  await abandon(scaled(400));
  await expectService();
  // What the MCP SDK holds for a closed stream can stay for some seconds.
  await vi.waitFor(
    async () => {
      const later = await footprint();
      expectFlat(full, later, { openFiles: 8 + Math.max(0, maxConnections - scaled(600)) });
      expect(later.openFiles).toBeLessThan(idle.openFiles + maxConnections + 16);
    },
    { timeout: 25_000, interval: 2000 },
  );

  scratch.write('done', '');
  expect(await waiting).toMatch(/waited|Not finished/);
  hangUp();
  await expect.poll(async () => (await footprint()).openFiles, { timeout: 60_000 }).toBeLessThan(idle.openFiles + 12);
  expect(toys.toy.pids().length).toBeLessThanOrEqual(eras.length);
});
