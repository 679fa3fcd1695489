import { expect, test } from 'vitest';
import { byName, scratchWithModel, turns } from '../../support/agents.js';
import { connect } from '../../support/gateway.js';
import { call } from '../../support/scripted-model.js';
import { description, end, gateOn, taskGateway, withTasks } from '../../support/tasks.js';

const steps = [
  { name: 'build', suggestedRole: 'developer', gate: gateOn('a.txt') },
  { name: 'polish', suggestedRole: 'developer', advanceWhen: { file: 'b.txt' } },
  { ...end, suggestedRole: 'researcher' },
];
const advancing = (stepId) => call('advance_task_step', { ref: '1', stepId });

test('a dispatched task goes from gezel to gezel, under its hooks, and one keeps its own steps', async () => {
  const { scratch, requests } = await scratchWithModel(
    byName({
      Developer: turns(
        advancing('build'),
        call('make_dir', { path: 'forbidden' }),
        call('write_file', { path: 'a.txt', content: 'ok' }),
        advancing('build'),
        call('write_file', { path: 'b.txt', content: 'done' }),
        'Built.',
      ),
      Researcher: turns(advancing('end'), 'Closed.'),
    }),
  );
  const { start, record } = withTasks(await connect(scratch, ['--allow', 'write']), scratch);
  const hooks = [{ phase: 'PreToolUse', matcher: 'make_dir', decision: 'deny' }];
  const ref = await start({ steps, hooks }, { dispatch: true });
  await expect.poll(async () => (await record(ref)).status, { timeout: 20_000 }).toBe('complete');

  const heard = requests.filter(({ system }) => system.startsWith('You are Developer')).map(({ last }) => last);
  expect(heard.slice(0, 6)).toEqual([
    expect.stringContaining('Active step: build'),
    expect.stringContaining('rejected attempt 1'),
    expect.stringContaining('Refused by a hook'),
    expect.any(String),
    expect.stringContaining('Active step: polish'),
    expect.stringContaining('has taken over the step end'),
  ]);
  expect(requests.filter(({ turn }) => turn === 0)).toHaveLength(2);
});

test('nobody is started behind the back of an outside client', async () => {
  const { scratch, requests } = await scratchWithModel(() => 'Hello.', { files: { 'a.txt': 'ok' } });
  const { create, advance, ok } = withTasks(await connect(scratch), scratch);
  const ref = await create(steps);
  for (const { name } of steps) await advance(ref, name);
  expect(await ok('check_workers')).not.toContain('agent_');
  expect(requests).toEqual([]);
});

test('without a model, dispatch says so and gives the step to the caller', async () => {
  const { ok } = await taskGateway();
  const reply = await ok('create_task', { title: 'T', description, steps, dispatch: true });
  expect(reply).toMatch(/developer was not started: .*model[\s\S]*Active step: build/);
});
