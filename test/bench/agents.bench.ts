import assert from 'node:assert';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { call, startScriptedModel } from '../support/scripted-model.js';
import { entry, interleaved, median, scratchEnv, startServer, timed } from './harness.js';

const workerTurns = 10;

/** A different line at each turn, so that no call is a repeat. */
const readLine = (turn) => call('read_file', { path: 'lines.txt', startLine: turn + 1, endLine: turn + 1 });

export default async function measure(scratch) {
  const options = { cwd: join(scratch, 'workspace'), env: scratchEnv(scratch) };
  for (const folder of [options.cwd, options.env.GEZEL_HOME]) mkdirSync(folder);
  writeFileSync(join(options.cwd, 'lines.txt'), `${'x'.repeat(79)}\n`.repeat(300));
  const useModel = ({ settings }) => {
    const agent = { concurrency: 50, maxTurns: 300, contextTokens: 1_000_000 };
    writeFileSync(join(options.env.GEZEL_HOME, 'settings.json'), JSON.stringify({ ...settings, agent }));
  };
  return [await costPerTurn(options, useModel), await manyWorkers(options, useModel)];
}

/** From the end of one reply to the first byte of the next request, in a conversation that a warm loop starts. */
async function costPerTurn(options, useModel) {
  const gaps = new Map();
  let repliedAt = 0;
  const model = await startScriptedModel(({ turn, receivedAt, last }) => {
    gaps.set(turn, [...(gaps.get(turn) ?? []), receivedAt - repliedAt]);
    repliedAt = performance.now();
    return turn < 205 ? readLine(turn) : last;
  });
  useModel(model);
  const server = await startServer([entry, 'serve'], options);
  for (let round = 0; round < 6; round++) {
    if (round === 1) gaps.clear();
    const [id] = (await server.call('spawn_agent', { prompt: 'Read' })).match(/agent_\w+/);
    assert.match(await server.call('collect_results', { ids: [id] }), /done\.\n205→/);
    model.requests.length = 0;
  }
  await server.stop();
  model.stop();
  const around = (turn) => median([...gaps].flatMap(([at, values]) => (Math.abs(at - turn) <= 5 ? values : [])));
  return {
    name: 'agent loop, turn 200',
    unit: 'ms',
    ours: around(200),
    against: 'turn 10',
    theirs: around(10),
    atMost: 1.5,
  };
}

async function manyWorkers(options, useModel) {
  const model = await startScriptedModel(async ({ turn }) => {
    await sleep(200);
    return turn < workerTurns - 1 ? readLine(turn) : 'Read.';
  });
  useModel(model);
  const server = await startServer([entry, 'serve'], options);
  const runWorkers = (workers) => () =>
    timed(async () => {
      const started = await Promise.all(
        Array.from({ length: workers }, () => server.call('spawn_agent', { prompt: 'Read' })),
      );
      const answers = await server.call('collect_results', { ids: started.map((text) => text.match(/agent_\w+/)[0]) });
      assert.equal(answers.match(/done\.\nRead\./g).length, workers);
    });
  const [one, fifty] = await interleaved(3, [runWorkers(1), runWorkers(50)]);
  await server.stop();
  model.stop();
  return {
    name: `50 workers of ${workerTurns} turns`,
    unit: 'ms',
    ours: fifty,
    against: 'one',
    theirs: one,
    atMost: 2,
  };
}
