// Runs in a network namespace of its own, where the fixed ports are free. Prints each gateway's figures as JSON.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { entry, interleaved, peerFile, residentMegabytes, scratchEnv, timed } from '../harness.js';
import { connect } from './thin-client.js';

const atOnce = 32;
const [scratch] = process.argv.slice(2);
const env = { ...scratchEnv(scratch), GEZEL_TOKEN: 'a-dummy-token-for-the-benchmark' };
const echo = { command: process.execPath, args: [fileURLToPath(new URL('echo-server.mjs', import.meta.url))] };
const workspace = join(scratch, 'workspace');
const config = join(env.GEZEL_HOME, 'mcp.json');
const rules = [
  { verdict: 'deny', tool: '*_delete*' },
  { verdict: 'allow', tool: 'bench_echo' },
];

for (const folder of [workspace, env.GEZEL_HOME]) mkdirSync(folder, { recursive: true });
writeFileSync(config, JSON.stringify({ mcpServers: { bench: echo } }));
writeFileSync(join(env.GEZEL_HOME, 'policy.json'), JSON.stringify({ rules }));
writeFileSync(join(env.GEZEL_HOME, 'settings.json'), '{"thirdParty": true}');

const gateways = [
  {
    name: 'gezel',
    args: (port) => [entry, 'serve', '--http', port, '--no-tls', '--tools', 'all'],
    token: env.GEZEL_TOKEN,
  },
  {
    name: 'supergateway',
    args: (port) => [
      ...[peerFile('supergateway/dist/index.js'), '--stdio', `"${echo.command}" "${echo.args[0]}"`, '--port', port],
      ...['--outputTransport', 'streamableHttp', '--stateful', '--logLevel', 'none'],
    ],
  },
  {
    name: 'mcp-proxy',
    args: (port) => [peerFile('mcp-proxy/dist/bin/mcp-proxy.mjs'), '--port', port, '--', echo.command, ...echo.args],
  },
  { name: 'mcp-hub', args: (port) => [peerFile('mcp-hub/dist/cli.js'), '--port', port, '--config', config], sse: true },
];

async function connectOnceReady(port, gateway) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await connect(`http://127.0.0.1:${port}/mcp`, gateway);
    } catch (error) {
      if (attempt === 150) throw new Error(`${gateway.name} did not come up`, { cause: error });
      await sleep(200);
    }
  }
}

async function callsPerSecond({ call }, callsEach) {
  const caller = async () => {
    for (let made = 0; made < callsEach; made++) await call();
  };
  return (atOnce * callsEach * 1000) / (await timed(() => Promise.all(Array.from({ length: atOnce }, caller))));
}

const portOf = (index) => String(4801 + index);
const children = gateways.map(({ args }, index) =>
  spawn(process.execPath, args(portOf(index)), { cwd: workspace, env, stdio: ['pipe', 'ignore', 'ignore'] }),
);
const exits = children.map((child) => once(child, 'exit'));
try {
  const clients = await Promise.all(gateways.map((gateway, index) => connectOnceReady(portOf(index), gateway)));
  for (const client of clients) await callsPerSecond(client, 160);
  const batches = clients.map(
    ({ call }) =>
      async () =>
        (await interleaved(50, [() => timed(call)]))[0],
  );
  await interleaved(40, batches);
  const latencies = await interleaved(31, batches);
  const rates = await interleaved(
    5,
    clients.map((client) => () => callsPerSecond(client, 50)),
  );
  const figures = gateways.map(({ name }, index) => ({
    name,
    p50: latencies[index],
    rate: rates[index],
    memory: residentMegabytes(children[index].pid),
  }));
  console.log(JSON.stringify(figures));
  for (const client of clients) client.close();
} finally {
  for (const child of children) child.kill();
  await Promise.all(exits);
}
// A session whose start was tried again may have left a connection open.
process.exit();
