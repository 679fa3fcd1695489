import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository, Scratch } from './support/scratch.js';

async function outputOf(example) {
  const { status, stdout, stderr } = await new Scratch().run(process.execPath, [join(repository, 'examples', example)]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return stdout;
}

test('edit-and-undo shows the diff, edits and restores', async () => {
  expect(await outputOf('edit-and-undo.mjs')).toMatch(
    /\+Hello, Gezel.*After the edit: Hello, Gezel.*After the undo: Hello, world/s,
  );
});

test('reviewer-over-http finds the open file and is refused the private one', async () => {
  const output = await outputOf('reviewer-over-http.mjs');
  expect(output).toMatch(/The launch is in May.*Denied by policy/s);
  expect(output).not.toContain('bonus');
});
