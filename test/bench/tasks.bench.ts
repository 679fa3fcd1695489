import assert from 'node:assert';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { entry, interleaved, scratchEnv, startServer, timed } from './harness.js';

const rounds = 200;
const against = 'at 1,000 tasks';
const gate = { at: 'completion', checks: [{ kind: 'minBytes', file: 'work.txt', bytes: 1 }] };
const steps = [
  { name: 'Build', prompt: 'Build it. '.repeat(50), gate },
  { name: 'Finish', terminal: true },
];

/** A server whose one project has that many tasks, all of them active, made as the children of one. */
async function serverWith(scratch, size) {
  const folder = join(scratch, String(size));
  const cwd = join(folder, 'workspace');
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(cwd, 'work.txt'), 'done');
  const server = await startServer([entry, 'serve', 'tasks'], { cwd, env: scratchEnv(folder) });
  const description = 'One of many tasks, which are there to fill the store.';
  for (let made = 0; made < size; made += 200)
    await server.call('create_task', { title: 'Task', description, spawnsSteps: steps, fanout: { count: 199 } });
  assert.match(await server.call('get_task', { ref: String(size) }), /is active/);

  let round = 0;
  // Tasks from all over the store. Each 200th, from the first, is a parent.
  const nextChild = () => String(((round * 200) % size) + 2 + Math.floor((round++ * 200) / size));
  return { ...server, nextChild };
}

export default async function measure(scratch) {
  const servers = [await serverWith(scratch, 10_000), await serverWith(scratch, 1000)];
  const cases = {
    list_tasks: ({ call }) => call('list_tasks', {}),
    'list_tasks, by a status that none has': ({ call }) => call('list_tasks', { status: 'paused' }),
    'advance_task_step, through a gate': async ({ call, nextChild }) =>
      assert.match(await call('advance_task_step', { ref: nextChild(), stepId: 'build' }), /its gate approved/),
  };
  const rows = [];
  for (const [name, work] of Object.entries(cases)) {
    const [ours, theirs] = await interleaved(
      rounds,
      servers.map((server) => () => timed(() => work(server))),
    );
    rows.push({ name: `${name}, at 10,000 tasks`, unit: 'ms', ours, against, theirs, atMost: 2 });
  }
  await Promise.all(servers.map(({ stop }) => stop()));
  return rows;
}
