import { execFile, spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { entry, interleaved, scratchEnv, startServer } from './harness.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** mcp-hub contacts its makers at start, and two of the peers listen on every interface. */
const offline = [
  '--map-root-user',
  '--net',
  '--pid',
  '--kill-child',
  '--mount-proc',
  'sh',
  '-c',
  'ip link set lo up && exec "$@"',
  'sh',
];

async function measureHttp(scratch) {
  if (spawnSync('unshare', [...offline, 'true']).status !== 0) {
    console.log('The HTTP gateways are not compared: the peers run only under unshare, with ip to bring up loopback.');
    return [];
  }
  const load = [process.execPath, '--import', 'tsx', here('gateways/load.ts'), scratch];
  const { stdout } = await promisify(execFile)('unshare', [...offline, ...load], { env: scratchEnv(scratch) });
  const [ours, ...peers] = JSON.parse(stdout);
  const beside = (name, unit, figure, target) =>
    peers.map((peer) => ({ name, unit, ours: ours[figure], against: peer.name, theirs: peer[figure], ...target }));
  return [
    ...beside('proxied call over HTTP, p50', 'ms', 'p50', { atMost: 1 }),
    ...beside('calls, 32 at once', '/s', 'rate', { atLeast: 1.5 }),
    ...beside('memory after the load', 'MB', 'memory'),
  ];
}

async function measureStart(scratch) {
  const starts = [20, 0].map((serverCount) => {
    const env = scratchEnv(join(scratch, `with-${serverCount}`));
    const cwd = join(env.HOME, 'workspace');
    const servers = Array.from({ length: serverCount }, (_, index) => [
      `server${index}`,
      { command: 'node', args: [here('gateways/echo-server.mjs'), `--port=${index}`], env: { LEVEL: 'info' } },
    ]);
    for (const folder of [cwd, env.GEZEL_HOME]) mkdirSync(folder, { recursive: true });
    writeFileSync(join(env.GEZEL_HOME, 'settings.json'), '{"thirdParty": true}');
    if (serverCount > 0)
      writeFileSync(join(env.GEZEL_HOME, 'mcp.json'), JSON.stringify({ mcpServers: Object.fromEntries(servers) }));
    return async () => {
      const began = performance.now();
      const server = await startServer([entry, 'serve'], { cwd, env });
      const elapsed = performance.now() - began;
      await server.stop();
      return elapsed;
    };
  });
  const [ours, theirs] = await interleaved(41, starts);
  return { name: 'start with 20 declared servers', unit: 'ms', ours, against: 'with none', theirs, atMost: 1.1 };
}

export default async function measure(scratch) {
  return [...(await measureHttp(scratch)), await measureStart(scratch)];
}
