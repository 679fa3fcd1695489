import { expect, test } from 'vitest';
import { connect } from '../../support/gateway.js';
import { script } from '../../support/scripts.js';
import { end, gateOn, taskGateway } from '../../support/tasks.js';

test('writing the awaited file completes the step, and a near miss costs no attempt', async () => {
  const { create, ok, record, advance } = await taskGateway({ 'a.txt': 'ok, from before' });
  const advanceWhen = { file: 'a.txt', minBytes: 3, requireChange: true };
  const ref = await create([
    { name: 'a', advanceWhen, gate: gateOn('a.txt', { maxAttempts: 1 }) },
    { name: 'b', advanceWhen: { file: '{{task.dir}}/b.json', sniff: 'json-valid', artifact: true } },
    { name: 'c', prompt: 'Judge it.' },
    end,
  ]);
  const write = (path, content) => ok('write_file', { path, content });
  expect(await write('other.txt', 'x')).not.toContain(ref);
  expect(await write('a.txt', 'ok')).not.toContain(ref);
  expect(await write('a.txt', 'wrong')).toContain('would not pass this yet');
  expect(await write('a.txt', 'ok now')).toContain('Active step: b');
  expect(await ok('write_artifact', { path: 'tasks/1/b.json', content: '{' })).not.toContain('Active');
  expect(await ok('write_artifact', { path: 'tasks/1/b.json', content: '{}' })).toContain('Judge it.');

  await advance(ref, 'c', { next: 'b' });
  await write('other.txt', 'y');
  expect((await record(ref)).activeStepId).toBe('b');
});

test("hooks refuse and ask for the task's worker alone, also after a restart, and never allow", async () => {
  const { start, ok, fails, pending, scratch } = await taskGateway({ 'a.txt': 'a' }, { args: [] });
  await ok('list_dir');
  const hooks = [
    { phase: 'PreToolUse', decision: 'allow' },
    { phase: 'PreToolUse', matcher: '^read_file$', decision: 'deny', label: 'no peeking' },
    { phase: 'PreToolUse', matcher: 'list_dir', decision: 'ask' },
  ];
  const ref = await start({ hooks, steps: [end] });
  const peek = { path: 'a.txt' };
  expect(await fails('read_file', peek)).toBe(`Refused by a hook of the task ${ref}: no peeking`);
  expect(await fails('mcp_call', { tool: 'read_file', arguments: peek })).toContain('no peeking');
  const source = script("await gezel.fs.read('a.txt');", { requires: ['workspace.read'] });
  expect(await fails('run_installed_script', { name: 'probe', source })).toContain('no peeking');
  await pending('list_dir');
  await pending('write_file', { path: 'b.txt', content: 'b' });

  await ok('set_task_status', { ref, status: 'paused' });
  expect(await (await connect(scratch)).fails('read_file', peek)).toContain('no peeking');
  await (await connect(scratch, [], { name: 'another-client' })).ok('read_file', peek);
  await ok('set_task_status', { ref, status: 'canceled' });
  await ok('read_file', peek);
  await pending('set_task_status', { ref, status: 'active' });
});

test('a hook script sees the call and its result, and one that crashes refuses', async () => {
  const { start, ok, fails, scratch } = await taskGateway({ 'a.txt': 'a secret' });
  const body = `const { args, result } = gezel.input;
    const isBad = args.path === 'b.txt' || result?.includes('secret');
    gezel.output(isBad ? { decision: 'deny', message: gezel.input.toolName + ' is out' } : { decision: 'allow' });`;
  await start({
    scripts: { guard: script(body), crash: script('throw new Error("boom");') },
    hooks: [
      { phase: 'PreToolUse', matcher: 'write_file', script: 'guard' },
      { phase: 'PostToolUse', matcher: 'read_file', script: 'guard' },
      { phase: 'PreToolUse', matcher: 'make_dir', script: 'crash' },
    ],
    steps: [end],
  });
  expect(await fails('write_file', { path: 'b.txt', content: '' })).toContain('write_file is out');
  await ok('write_file', { path: 'c.txt', content: '' });
  expect(await fails('read_file', { path: 'a.txt' })).toMatch(/^read_file ran, but .*: read_file is out$/);
  expect(await fails('make_dir', { path: 'd' })).toContain('boom');
  expect(['b.txt', 'c.txt', 'd'].filter(scratch.exists)).toEqual(['c.txt']);
});
