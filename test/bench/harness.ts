import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const entry = fileURLToPath(new URL('../../dist/gezel.cjs', import.meta.url));

/** A file in one of the peers' packages. */
export const peerFile = (path) => fileURLToPath(new URL(`node_modules/${path}`, import.meta.url));

/** Nothing of the user's own environment. */
export const scratchEnv = (scratch) => ({
  PATH: process.env.PATH,
  HOME: scratch,
  GEZEL_HOME: join(scratch, 'gezel-home'),
});

export const median = (values) => values.toSorted((left, right) => left - right)[values.length >> 1];

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The contenders take turns, so that a busy moment hits them alike. Returns the median of what each returns. */
export async function interleaved(rounds, contenders) {
  const samples = contenders.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, contender] of contenders.entries()) samples[index].push(await contender());
  }
  return samples.map(median);
}

export function residentMegabytes(pid) {
  return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;
}

/** A stdio MCP server behind the thinnest possible client, so that the figures are the server's. */
export async function startServer(args, options) {
  const child = spawn(process.execPath, args, { stdio: ['pipe', 'pipe', 'ignore'], ...options });
  const closed = once(child, 'close');
  const waiting = new Map();
  createInterface({ input: child.stdout }).on('line', (line) => {
    const message = JSON.parse(line);
    waiting.get(message.id)?.(message);
    waiting.delete(message.id);
  });
  closed.then(([status]) => {
    for (const settle of waiting.values()) settle({ error: `${args[0]} ended with the status ${status}` });
  });
  let lastId = 0;
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const request = async (method, params) => {
    const id = ++lastId;
    const reply = await new Promise((resolve) => {
      waiting.set(id, resolve);
      send({ id, method, params });
    });
    if (reply.error || reply.result.isError) throw new Error(`${method} failed: ${JSON.stringify(reply)}`);
    return reply.result;
  };

  await request('initialize', {
    protocolVersion: '2025-11-25',
    capabilities: {},
    clientInfo: { name: 'bench', version: '1' },
  });
  send({ method: 'notifications/initialized' });
  await request('tools/list', {});
  return {
    pid: child.pid,
    ping: () => request('ping', {}),
    call: async (name, args) => (await request('tools/call', { name, arguments: args })).content[0].text,
    async stop() {
      child.stdin.end();
      await closed;
    },
  };
}
