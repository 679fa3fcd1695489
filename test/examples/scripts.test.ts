import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository, Scratch } from '../support/scratch.js';

const outputOf = async (scratch, name) =>
  (await scratch.json(['script', 'run', join(repository, 'examples/scripts', `${name}.ts`)])).output;

test('todo-report lists the markers, and remembers their count', async () => {
  const scratch = new Scratch({ 'src/a.ts': 'a();\n// TODO: b\n' });
  expect(await outputOf(scratch, 'todo-report')).toEqual({ found: 1, change: null, report: 'reports/TODO.md' });
  scratch.write('b.py', '# TODO');
  expect(await outputOf(scratch, 'todo-report')).toMatchObject({ found: 2, change: 1 });
  expect((await scratch.cli(['call', 'read_artifact', '{"path": "reports/TODO.md"}'])).stdout).toContain(
    'src/a.ts:2 // TODO: b',
  );
});

test('changelog-gate rejects until the version has its section', async () => {
  const scratch = new Scratch({ 'package.json': '{"version": "1.2.0"}' });
  expect(await outputOf(scratch, 'changelog-gate')).toEqual({
    decision: 'reject',
    message: 'Add a section "## 1.2.0" to CHANGELOG.md.',
  });
  scratch.write('CHANGELOG.md', '## 1.2.0\n');
  expect((await outputOf(scratch, 'changelog-gate')).decision).toBe('approve');
});
