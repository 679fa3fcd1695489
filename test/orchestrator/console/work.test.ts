import { expect, test } from 'vitest';
import { templates } from '../../../orchestrator/scripts/authoring/templates.js';
import { openConsole } from '../../support/console.js';
import { gatewayWith } from '../../support/gateway.js';
import { startModelProvider } from '../../support/model-provider.js';
import { Scratch } from '../../support/scratch.js';

test("a model's draft is repaired once, and can be edited, run and traced", async () => {
  const sound = templates.action('tally');
  const drafts = [sound.replace("'workspace.read'", ''), `Here it is:\n\`\`\`ts\n${sound}\`\`\`\nEnjoy.`];
  const provider = await startModelProvider({ reply: () => drafts.shift() });
  const scratch = new Scratch({ 'a.md': '', 'b.txt': '', 'c.txt': '' });
  const { ask } = await openConsole(scratch);
  const script = { name: 'tally', scope: 'project' };

  await expect(ask('scripts.draft', { ...script, wish: 'Count files.' })).rejects.toThrow('models.default');
  scratch.configure('settings.json', provider.settings);
  await ask('scripts.draft', { ...script, wish: 'Count files.' });
  expect(JSON.stringify(provider.requests[1].body)).toContain('needs the capability workspace.read');
  const { source, hash } = await ask('scripts.read', script);
  expect(source).toBe(sound);

  await ask('scripts.save', { ...script, source: `${source}gezel.log('done');\n`, replaces: hash });
  await expect(ask('scripts.save', { ...script, source: '', replaces: hash })).rejects.toThrow('changed elsewhere');
  await expect(ask('scripts.create', { ...script, template: 'blank' })).rejects.toThrow('already exists');
  await expect(ask('scripts.read', { name: '../settings', scope: 'user' })).rejects.toThrow('no user script');

  const { id } = await ask('scripts.run', { ...script, input: { ending: '.txt' } });
  expect(await ask('scripts.trace', { id })).toMatchObject({
    output: { files: 2 },
    logs: 'done\n',
    trigger: { kind: 'manual' },
    calls: [{ kind: 'fs.listAll' }],
  });
  expect(await ask('scripts.runs', script)).toMatchObject([{ id, status: 'ok' }]);
  const [outer, inner] = (await ask('history.run', { id })).events;
  expect([outer.tool, inner.tool, inner.parent]).toEqual(['run_installed_script', 'gezel.fs.listAll', outer.id]);
  expect((await ask('history.run', { id: outer.run })).events).toContainEqual(inner);
});

test('a gate that is attached in the console holds the step, and the board shows why', async () => {
  const { scratch, ok, fails } = await gatewayWith();
  const { ask } = await openConsole(scratch);
  const steps = [{ name: 'Write' }, { name: 'Ship', terminal: true }];
  await ok('create_task', { title: 'Docs', description: 'Write a README that says how to install and run it.', steps });
  await ok('todowrite', { todos: [{ content: 'Outline', status: 'in_progress' }] });
  await ask('scripts.create', { name: 'long-enough', scope: 'user', template: 'gate' });

  const place = { ref: 'work/1', stepId: 'write', name: 'long-enough' };
  await ask('tasks.attach', { ...place, moment: 'gate', scope: 'user', inputs: { minLines: 2 } });
  await fails('advance_task_step', { ref: 'work/1', stepId: 'write' });
  const { tasks, lists } = await ask('tasks.board');
  expect(tasks[0].steps[0]).toMatchObject({
    scripts: { gate: ['long-enough'] },
    gate: { result: 'rejected', attempts: 1, rejection: expect.stringContaining('README.md') },
  });
  expect(lists).toMatchObject([{ owner: 'test-client', items: [{ content: 'Outline' }] }]);

  scratch.write('README.md', 'one\ntwo\n');
  await ok('advance_task_step', { ref: 'work/1', stepId: 'write' });
  const atExit = { ...place, stepId: 'ship', moment: 'onExit' };
  await ask('tasks.attach', { ...atExit, scope: 'user', inputs: {} });
  await ask('tasks.detach', { ...atExit, index: 0 });
  await ask('tasks.status', { ref: 'work/1', status: 'paused' });
  expect((await ask('tasks.show', place)).task).toMatchObject({
    status: 'paused',
    steps: [{ gate: { result: 'passed' } }, { scripts: { onExit: [] } }],
  });
});
