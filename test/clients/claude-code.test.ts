import { cpSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { repository } from '../support/scratch.js';
import { userOf } from './real-clients.js';

const target = 'sdk/wording.ts';
const edit = { path: target, find: 'export function formatBytes(', replace: 'export function formatSize(' };

test('Claude Code searches, reads, is refused an edit, gets it approved and edits; undo restores the bytes', async () => {
  const { scratch, drive } = await userOf('claude-code');
  const filter = (path) => !['node_modules', 'dist', '.git'].includes(basename(path));
  cpSync(repository, scratch.workspace, { recursive: true, filter });
  const original = scratch.bytes(target);
  expect((await scratch.cli(['connect', 'claude-code'])).status).toBe(0);

  async function* session() {
    expect(yield ['mcp__gezel__grep_files', { pattern: '^export function formatBytes' }]).toContain(target);
    expect(yield ['mcp__gezel__read_file', { path: target }]).toContain(`→${edit.find}`);

    const refusal = yield ['mcp__gezel__replace_in_file', edit];
    const [, id] = refusal.match(/Approval needed: (ask_\w+)/);
    expect(scratch.bytes(target)).toEqual(original);
    const { stdout, status } = await scratch.approve(id);
    expect(stdout).toContain(`+${edit.replace}`);
    expect(status).toBe(0);

    expect(yield ['mcp__gezel__replace_in_file', edit]).toContain(target);
    return 'Finished.';
  }
  await drive(session);
  expect(scratch.read(target)).toBe(original.toString().replace(edit.find, edit.replace));

  const history = (await scratch.json(['history'])).reverse();
  expect(new Set(history.map(({ caller }) => caller))).toEqual(new Set(['claude-code']));
  // The client repeats the call once it has dismissed our question, which is a second pending row.
  expect([...new Set(history.map(({ tool, outcome }) => `${tool} ${outcome}`))]).toEqual([
    'grep_files ok',
    'read_file ok',
    'replace_in_file pending',
    'replace_in_file ok',
  ]);
  expect((await scratch.cli(['undo'])).status).toBe(0);
  expect(scratch.bytes(target)).toEqual(original);
  expect((await scratch.cli(['history', 'verify'])).status).toBe(0);
});
