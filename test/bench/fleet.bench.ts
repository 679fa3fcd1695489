import assert from 'node:assert';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort, lacksPostgres, startPostgres } from '../support/postgres.js';
import { call, startScriptedModel } from '../support/scripted-model.js';
import { entry, residentMegabytes, scratchEnv, startServer, timed } from './harness.js';

const [runs, turns, concurrency] = [200, 3, 2];
/** Before the timing, so that each worker's code is compiled alike. */
const warmUpRunsPerWorker = 16;

/** Linux counts it in hundredths of a second. */
function cpuMs(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
  return (Number(user) + Number(system)) * 10;
}

export default async function measure(scratch) {
  if (lacksPostgres) throw new Error("The fleet is measured on Debian's PostgreSQL. Install the package postgresql.");
  const cwd = join(scratch, 'workspace');
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'lines.txt'), 'a line\n'.repeat(100));
  const commit = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', 'commit', '-m', 'Start'];
  for (const args of [['init'], ['add', '.'], commit])
    execFileSync('git', args, { cwd, env: scratchEnv(scratch), stdio: 'ignore' });

  const postgres = await startPostgres();
  const model = await startScriptedModel(async ({ turn }) => {
    await sleep(200);
    return turn < turns - 1 ? call('read_file', { path: 'lines.txt', startLine: turn + 1 }) : 'Read.';
  });
  const settings = JSON.stringify({
    ...model.settings,
    fleet: { databaseUrl: postgres.urlOf('bench') },
    limits: { jobAfterMs: 600_000 },
  });
  const children = [];

  function optionsFor(name) {
    const env = scratchEnv(join(scratch, name));
    mkdirSync(env.GEZEL_HOME, { recursive: true });
    writeFileSync(join(env.GEZEL_HOME, 'settings.json'), settings);
    return { cwd, env };
  }

  function start(name, args, readyText) {
    const child = spawn(process.execPath, [entry, ...args], {
      ...optionsFor(name),
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    children.push(child);
    return new Promise((resolve) =>
      child.stderr.on('data', (chunk) => String(chunk).includes(readyText) && resolve(child)),
    );
  }

  try {
    const port = await freePort();
    const hub = await start('hub', ['serve', '--http', String(port)], 'serving');
    const client = await startServer([entry, 'serve'], optionsFor('hub'));
    const startWorker = (name) =>
      start(name, ['worker', '--hub', `https://127.0.0.1:${port}`, '--concurrency', String(concurrency)], 'Working');
    const runAll = async (count) => {
      const ids = [];
      for (let run = 0; run < count; run++)
        ids.push((await client.call('spawn_agent', { prompt: 'Read' })).match(/agent_\w+/)[0]);
      assert.equal((await client.call('collect_results', { ids })).match(/done\.\nRead\./g).length, count);
    };
    const runsPerSecond = async (workers) => {
      await runAll(warmUpRunsPerWorker * workers);
      return (runs * 1000) / (await timed(() => runAll(runs)));
    };

    await startWorker('worker1');
    const withOne = await runsPerSecond(1);
    await Promise.all(['worker2', 'worker3', 'worker4'].map(startWorker));
    const before = cpuMs(hub.pid);
    const withFour = await runsPerSecond(4);
    const rows = [
      {
        name: `${runs} runs of ${turns} turns, four workers`,
        unit: 'runs/s',
        ours: withFour,
        against: 'one',
        theirs: withOne,
        atLeast: 3,
      },
      {
        name: "the hub's CPU time for a turn",
        unit: 'ms',
        ours: (cpuMs(hub.pid) - before) / (runs + 4 * warmUpRunsPerWorker) / turns,
      },
      { name: "the hub's memory", unit: 'MB', ours: residentMegabytes(hub.pid) },
    ];
    await client.stop();
    return rows;
  } finally {
    await Promise.all(children.map((child) => child.kill() && once(child, 'close')));
    model.stop();
    postgres.remove();
  }
}
