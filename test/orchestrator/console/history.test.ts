import { expect, test } from 'vitest';
import { openConsole } from '../../support/console.js';
import { gatewayWith } from '../../support/gateway.js';

test('calls can be filtered, counted, compared, tried against a rule, and undone', async () => {
  const files = { 'a.txt': 'one\n', 'notes/plan.md': 'needle\n', 'private/x': '' };
  const policy = { rules: [{ verdict: 'deny', path: 'private/**' }] };
  const { scratch, ok, fails, pending } = await gatewayWith(files, { policy });
  const { ask } = await openConsole(scratch);
  await ok('write_file', { path: 'a.txt', content: 'two\n' });
  await ok('write_file', { path: './a.txt', content: 'three\n' });
  await ok('read_file', { path: 'notes/plan.md' });
  await ok('grep_files', { pattern: 'needle' });
  await fails('read_file', { path: 'private/x' });
  await pending('run_shell', { command: 'npm test' });

  const toolsOf = async (filter) => (await ask('history.list', filter)).events.map(({ tool }) => tool);
  expect(await toolsOf({ outcome: 'denied' })).toEqual(['read_file']);
  expect(await toolsOf({ text: 'NEEDLE' })).toEqual(['grep_files']);
  expect(await toolsOf({ caller: 'nobody' })).toEqual([]);
  const { totals, hasMore } = await ask('history.list', { limit: 1 });
  expect(hasMore).toBe(true);
  expect(totals).toContainEqual(expect.objectContaining({ tool: 'read_file', calls: 2, refusals: 1 }));

  const trialOf = async (rule) =>
    (await ask('rules.try', { rule })).examples.map(
      ({ event, before, after, isPartial }) => `${event.tool} ${before} ${after}${isPartial ? ' partly' : ''}`,
    );
  expect(await trialOf({ verdict: 'deny', path: 'notes' })).toEqual([
    'grep_files allow deny partly',
    'read_file allow deny',
  ]);
  expect(await trialOf({ verdict: 'allow', command: 'npm test' })).toEqual(['run_shell ask allow']);
  expect(await trialOf({ verdict: 'deny', effect: 'write', path: '/a.txt' })).toHaveLength(2);
  expect(await trialOf({ verdict: 'deny', role: 'reviewer' })).toEqual([]);
  expect((await ask('security.show')).rules).toEqual(policy.rules);

  const [second, first] = (await ask('history.list', { tool: 'write_file' })).events;
  expect((await ask('history.call', { id: first.id })).changes.preview).toMatch(/\+\+\+ b\/a.txt\n.*\n-one\n\+two/);
  expect((await ask('history.call', { id: second.id })).changes.preview).toContain('-two\n+three');
  await expect(ask('history.undo', { owner: 'call', id: first.id })).rejects.toThrow('has changed since');
  await ask('history.undo', { owner: 'run', id: first.run });
  expect(scratch.read('a.txt')).toBe('one\n');
  const run = await ask('history.run', { id: first.run });
  expect([run.events.length, run.changes.isUndone]).toEqual([6, true]);
  expect(await ask('history.verify')).toEqual(await scratch.json(['history', 'verify']));
});
