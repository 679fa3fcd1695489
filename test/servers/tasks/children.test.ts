import { join } from 'node:path';
import { expect, test } from 'vitest';
import { migrations } from '../../../orchestrator/store/migrations.js';
import { openRecords } from '../../../orchestrator/store/shared-database.js';
import { taskRecords } from '../../../servers/common/tasks/records.js';
import { connect } from '../../support/gateway.js';
import { description, end, gateOn, taskGateway } from '../../support/tasks.js';

const spawnsSteps = [{ name: 'Greet', prompt: 'Greet {{who}} in {{task.dir}}.' }];

test('a fan-out and a request make children from their variations', async () => {
  const { create, ok, fails, advance } = await taskGateway();
  const ref = await create(undefined, { spawnsSteps, fanout: { count: 2, variations: [{ context: { who: 'Al' } }] } });
  expect(await ok('get_task', { ref: '2' })).toContain('Greet Al in tasks/2.');
  expect(await ok('get_task', { ref: '3' })).toContain('Greet {{who}}');
  await ok('spawn_task_instances', { ref, count: 1, variations: [{ title: 'For {{who}}', context: { who: 'Bo' } }] });
  expect(await advance('2', 'greet')).toContain('is complete');
  expect(await ok('list_task_children', { ref, status: 'active' })).toMatch(
    /^\S+\/4 \[active\] For Bo .*\n\S+\/3 [^\n]*$/,
  );
  expect(await fails('update_task', { ref, fanout: { count: 5 } })).toContain('fanout is fixed');
  expect(await fails('spawn_task_instances', { ref: '2', count: 1 })).toContain('no craftbook for children');
});

test('a spawn step makes a child for each item, once', async () => {
  const { start, ok, held, advance, scratch } = await taskGateway();
  const ref = await start({
    steps: [{ name: 'list' }, { name: 'fan', spawnFanout: true }, { name: 'collect' }, end],
    spawn: {
      overFile: 'items.json',
      itemsPath: 'rows',
      steps: [{ name: 'Bill {{who}} {{tags}}', id: 'bill', gate: gateOn('{{who}}.txt') }],
    },
  });
  expect(await advance(ref, 'list')).toMatch(/paused at fan.*items.json was not found/);
  scratch.write('items.json', '\ufeff{"rows": [{"who": "Al", "tags": [1]}, {"who": "Bo"}]}');
  expect(await ok('set_task_status', { ref, status: 'active' })).toMatch(
    /Made 2 child tasks[\s\S]*Active step: collect/,
  );
  expect(await advance(ref, 'collect', { next: 'fan' })).toContain('Active step: collect');
  expect((await ok('list_task_children', { ref })).split('\n')).toHaveLength(2);
  expect(await held('2', 'bill')).toMatch(/Bill Al \[1\][\s\S]*Al.txt was not found/);
});

test('a schedule fires once across processes, by its overlap rule', async () => {
  const { create, ok, fails, record, scratch } = await taskGateway();
  const other = await connect(scratch);
  const cron = '0 9 1 1 *';
  const refs = {};
  for (const cronOverlap of ['skip', 'queue', 'concurrent'])
    refs[cronOverlap] = await create(undefined, { spawnsSteps, cron, cronOverlap });
  const database = openRecords(join(scratch.home, 'state', 'tasks.db'), taskRecords.migrations);
  const childrenOf = async (ref) => (await ok('list_task_children', { ref })).match(/^\S+\/\d+(?= \[)/gm) ?? [];
  const counts = () => Promise.all(Object.values(refs).map(async (ref) => (await childrenOf(ref)).length));
  const past = '2020-01-01T00:00:00.000Z';
  const chores = openRecords(join(scratch.home, 'state', 'gezel.db'), migrations);

  async function tick() {
    database.run(`UPDATE tasks SET fields = json_set(fields, '$.cron.nextTickAt', ?) WHERE num <= 3`, past);
    chores.run('UPDATE chores SET due_at = 0');
    // Scheduling anything makes a process look at what is due.
    const wake = ({ ok }) =>
      ok('create_task', { title: 'Wake', description, spawnsSteps, cron }).then((text) =>
        ok('set_task_status', { ref: text.split(' ')[0], status: 'canceled' }),
      );
    await Promise.all([wake({ ok }), wake(other)]);
    for (const ref of Object.values(refs))
      await expect.poll(async () => (await record(ref)).cron.nextTickAt, { timeout: 15_000 }).not.toBe(past);
  }
  await tick();
  expect(await counts()).toEqual([1, 1, 1]);
  await tick();
  expect(await counts()).toEqual([1, 1, 2]);
  for (const ref of [refs.skip, refs.queue])
    await ok('advance_task_step', { ref: (await childrenOf(ref))[0], stepId: 'greet' });
  await expect.poll(counts, { timeout: 15_000 }).toEqual([1, 2, 2]);

  await ok('update_task', { ref: refs.skip, cron: '' });
  expect((await record(refs.skip)).cron).toBeUndefined();
  for (const [given, complaint] of Object.entries({
    daily: 'five fields',
    '61 * * * *': 'not valid',
    '0 0 31 2 *': 'never due',
  }))
    expect(await fails('update_task', { ref: refs.skip, cron: given })).toContain(complaint);
  expect(await fails('create_task', { title: 'T', description, cron })).toContain('need spawnsCraftbookId');
});
