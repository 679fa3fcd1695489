import { expect, test } from 'vitest';
import { byName, scratchWithModel, turns } from '../../support/agents.js';
import { call } from '../../support/scripted-model.js';

test("equal calls in an agent's chain each make their own task", async () => {
  const steps = Array(2).fill({ tool: 'task_create', arguments: { title: 'Water the plants' } });
  const script = turns(
    call('chain_save', { name: 'twice', steps }),
    call('chain_run', { name: 'twice' }),
    call('list_tasks'),
    ({ last }) => last,
  );
  const { scratch } = await scratchWithModel(script);
  expect((await scratch.cli(['run', 'Go'])).stdout.match(/Water the plants/g)).toHaveLength(2);
});

test('with no default model, a delegate uses that of its starter', async () => {
  const script = byName({
    Meester: turns(call('consult_developer', { question: 'Ready?' }), ({ last }) => last),
    Developer: ({ model }) => `Ready on ${model}.`,
  });
  const { scratch } = await scratchWithModel(script, { settings: { models: {} } });
  const { stdout } = await scratch.cli(['run', 'Go', '--role', 'meester', '--model', 'local/other']);
  expect(stdout).toContain('Ready on other.');
});
