import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchWithModel } from '../support/agents.js';
import { serveHttp } from '../support/gateway.js';
import { freePort } from '../support/postgres.js';
import { entry, writeWithFolders } from '../support/scratch.js';

/** A hub with TLS on a repository, whose workers each get a home of their own. */
export async function startFleet(
  postgres,
  script,
  { files = { 'README.md': 'Hello\n' }, policy, allow = [], commits = true, env } = {},
) {
  const fleet = { databaseUrl: '${env:FLEET_DATABASE}', leaseSeconds: 3 };
  const { scratch, requests } = await scratchWithModel(script, { files, policy, settings: { fleet } });
  Object.assign(scratch.env, env, { FLEET_DATABASE: postgres.urlOf(`fleet_${randomUUID().slice(0, 8)}`) });
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  if (commits)
    for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'Start']]) await scratch.run('git', args);

  const port = await freePort();
  const allowing = allow.length > 0 ? ['--allow', allow.join()] : [];
  const startHub = () => serveHttp(scratch, allowing, { port });
  let workers = 0;

  async function startWorker(concurrency = 1) {
    const home = join(scratch.root, `worker-${++workers}`);
    writeWithFolders(join(home, 'settings.json'), readFileSync(join(scratch.home, 'settings.json')));
    const args = [entry, 'worker', '--hub', `https://127.0.0.1:${port}`, '--concurrency', String(concurrency)];
    const child = scratch.spawn(process.execPath, args, { env: { GEZEL_HOME: home }, cwd: scratch.userHome });
    let output = '';
    await new Promise((resolve, reject) => {
      child.stderr.on('data', (chunk) => {
        output += chunk;
        if (output.includes('Working for')) resolve();
      });
      child.closed.then(() => reject(new Error(`The worker ended: ${output}`)));
    });
    return child;
  }

  /** A call from another process on the hub's home, so it works while the hub is down. */
  async function call(tool, args = {}) {
    const { stdout, stderr } = await scratch.cli(['call', tool, JSON.stringify(args), ...allowing]);
    return stdout || stderr;
  }

  const spawn = async (prompt) => (await call('spawn_agent', { prompt })).match(/agent_\w+/)[0];
  return { scratch, requests, hub: await startHub(), startHub, startWorker, call, spawn };
}
