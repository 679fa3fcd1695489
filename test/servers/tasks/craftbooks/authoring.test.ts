import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gatewayWith } from '../../../support/gateway.js';

const notes = {
  name: 'Notes',
  steps: [
    { name: 'Draft', prompt: 'Write {{task.dir}}.', deliverable: { path: 'notes.md' }, next: 'finish' },
    { name: 'Finish', terminal: true },
  ],
};
const content = JSON.stringify(notes);

async function authoring() {
  const gateway = await gatewayWith();
  const read = async (target) => JSON.parse(await gateway.ok('craftbook_read', { ...target, format: 'json' }));
  const routes = async (target) => (await read(target)).steps.map(({ id, next }) => (next ? `${id}>${next}` : id));
  return Object.assign(gateway, { read, routes });
}

test('a template is written, read back in both forms, and never lost to a bad or clashing write', async () => {
  const { ok, fails, read, scratch } = await authoring();
  const craftbook = 'notes';
  expect(await ok('craftbook_write', { content })).toContain(
    '1. draft: Draft (entry; delivers notes.md; completion gate',
  );
  const saved = await read({ craftbook });
  await ok('craftbook_write', { craftbook, content: await ok('craftbook_read', { craftbook, format: 'markdown' }) });
  expect(await read({ craftbook })).toEqual(saved);

  const broken = content.replace('"next":"finish"', '"next":"finnish"');
  expect(await fails('craftbook_write', { craftbook, content: broken })).toContain('Did you mean finish?');
  expect(await fails('craftbook_write', { content: content.replace('Write', 'Other') })).toContain('notes already');
  expect(await fails('craftbook_write', { craftbook: '../up', content })).toContain('must be up to 100 letters');
  expect(await fails('craftbook_read', { craftbook: 'ntoes' })).toContain('Did you mean notes?');
  expect(await fails('craftbook_read', {})).toContain('Say which craftbook');
  expect(await read({ craftbook })).toEqual(saved);
  expect(readdirSync(join(scratch.home, 'craftbooks'))).toEqual(['notes.json']);
});

test('step edits keep the routes whole', async () => {
  const { ok, fails, read, routes } = await authoring();
  const target = { craftbook: 'notes' };
  const edit = (tool, args) => ok(tool, { ...target, ...args });
  await ok('craftbook_write', { content });
  await edit('craftbook_add_step', { name: 'Check', after: 'draft' });
  await edit('craftbook_add_step', { name: 'Check', index: 0 });
  expect(await routes(target)).toEqual(['check-2', 'draft>check', 'check>finish', 'finish']);
  expect((await read(target)).entryStepId).toBe('check-2');
  expect(await edit('craftbook_add_step', { name: 'Late' })).toContain('No route leads to late');

  for (const stepId of ['check-2', 'check', 'late']) await edit('craftbook_remove_step', { stepId });
  expect(await routes(target)).toEqual(['draft', 'finish']);
  expect((await read(target)).entryStepId).toBe('draft');
  expect(await fails('craftbook_reorder_steps', { ...target, order: ['finish'] })).toContain('leaves out draft');
  await edit('craftbook_reorder_steps', { order: ['finish', 'draft'] });
  await edit('craftbook_set_entry', { stepId: 'finish' });
  await edit('craftbook_update', { name: 'Minutes', plan: 'Be brief.' });
  await edit('set_step_deliverable', { stepId: 'finish', path: 'rows.csv', kind: 'csv', columns: ['id'] });
  await edit('craftbook_update_step', { stepId: 'draft', gate: null, suggestedRole: 'writer', terminal: true });
  const book = await read(target);
  expect(book).toMatchObject({ id: 'notes', name: 'Minutes', plan: 'Be brief.', entryStepId: 'finish' });
  expect(book.steps[0].gate.checks.at(-1)).toEqual({ kind: 'csvShape', file: 'rows.csv', requiredColumns: ['id'] });
  expect(book.steps[1]).toEqual({
    id: 'draft',
    name: 'Draft',
    prompt: 'Write {{task.dir}}.',
    suggestedRole: 'writer',
    terminal: true,
  });

  const gate = { at: 'completion', checks: [{ kind: 'contain' }] };
  expect(await fails('craftbook_update_step', { ...target, stepId: 'draft', gate })).toContain(
    'Did you mean contains?',
  );
  await edit('craftbook_remove_step', { stepId: 'draft' });
  expect(await fails('craftbook_remove_step', { ...target, stepId: 'finish' })).toContain('one must remain');
});

test('a local book shadows a bundled one, whether it was edited or dropped in as a file', async () => {
  const { ok, fails, read, scratch } = await authoring();
  const markdown = '---\r\nname: My review\r\n---\r\n## Step: Look\r\n```yaml\r\nterminal: true\r\n```\r\nCafé.\r\n';
  scratch.configure('craftbooks/code-review.md', Buffer.from(`\ufeff${markdown}`, 'utf16le'));
  scratch.configure('craftbooks/plan.json', '{"name": "Half');
  const adding = ['One', 'Two', 'Three'].map((name) =>
    ok('craftbook_add_step', { craftbook: 'fix-bug', name, index: 1 }),
  );
  expect((await Promise.all(adding)).join()).toContain('shadows the bundled one');
  expect((await read({ craftbook: 'fix-bug' })).steps).toHaveLength(6);
  expect(await ok('invoke_craftbook', { craftbookId: 'code-review' })).toContain('Café.');

  const listed = await ok('list_craftbooks');
  expect(listed).toMatch(/^8 craftbooks/);
  expect(listed).toContain('- code-review: My review (local, shadows the bundled one, 1 step)');
  expect(listed).toMatch(/- plan \(local, shadows the bundled one\) cannot be used\. .*plan\.json: .*Line 1/);
  expect(await fails('invoke_craftbook', { craftbookId: 'plan' })).toContain('not valid JSON');
  expect(await ok('list_craftbooks', { filter: 'GIT HISTORY' })).toMatch(/^1 craftbook\..*\n- release-notes/);

  await ok('craftbook_update', { craftbook: 'code-review', description: 'Mine.' });
  expect(readFileSync(join(scratch.home, 'craftbooks/code-review.md'), 'utf8')).toContain('Mine.\n\n## Step: Look');
});

test("a task's copy is its own: it can grow freely, and each way of weakening its gate asks", async () => {
  const { ok, pending, read, routes } = await authoring();
  await ok('craftbook_write', { content });
  const [task] = (await ok('invoke_craftbook', { craftbookId: 'notes', title: 'My notes' })).split(' ');
  await ok('craftbook_update_step', { craftbook: 'notes', stepId: 'draft', gate: null });
  await ok('craftbook_add_step', { name: 'Polish {{task.num}}', after: 'draft' });
  expect(await routes({ task })).toEqual(['draft>polish-task-num', 'polish-task-num>finish', 'finish']);

  const book = await read({ task });
  expect(book.steps[1].name).toBe('Polish 1');
  await pending('craftbook_update_step', { task, stepId: 'draft', gate: null });
  await pending('craftbook_remove_step', { task, stepId: 'draft' });
  await pending('set_step_deliverable', { task, stepId: 'draft', path: 'notes.md', minBytes: 1 });
  await pending('craftbook_write', {
    task,
    content: await ok('craftbook_read', { craftbook: 'notes', format: 'json' }),
  });
  await ok('craftbook_write', { task, content: await ok('craftbook_read', { task, format: 'markdown' }) });
  expect(await read({ task })).toEqual(book);

  expect(await ok('export_task_craftbook', { task })).toContain('Saved the local craftbook my-notes');
  expect((await read({ craftbook: 'my-notes' })).steps).toEqual(book.steps);
});
