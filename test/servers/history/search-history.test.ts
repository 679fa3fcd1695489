import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gatewayWith } from '../../support/gateway.js';

test('search_history filters by text, kind, caller and time', async () => {
  const { ok, fails } = await gatewayWith({ 'a.txt': 'x' });
  await ok('read_file', { path: 'a.txt' });
  await ok('write_file', { path: 'notes.md', content: 'y' });
  expect(await ok('search_history', { query: 'NOTES' })).toMatch(
    /^\S+ call_\w+ workspace.write test-client: write_file .* → ok: Created notes.md[^\n]*$/,
  );
  expect(await ok('search_history', { kind: 'workspace.write, tool.gated', gezel: 'test-client' })).not.toContain(
    'read_file',
  );
  expect(await ok('search_history', { to: '2001-01-01' })).toBe('No events match.');
  expect(await fails('search_history', { from: 'yesterday' })).toContain('ISO');
});

test('it covers this project unless asked, and leaves out what the rules now withhold', async () => {
  const { ok, scratch } = await gatewayWith();
  mkdirSync(`${scratch.root}/other`);
  await scratch.cli(['call', 'stat', '{"path":"elsewhere.txt"}', '--workspace', `${scratch.root}/other`]);
  await ok('write_file', { path: 'private/plan.md', content: 'the merger' });
  expect(await ok('search_history')).toContain('the merger');
  scratch.configure('policy.json', { rules: [{ verdict: 'deny', path: 'private/**' }] });
  expect(await ok('search_history')).not.toMatch(/merger|elsewhere/);
  expect(await ok('search_history', { project: 'all' })).toContain('[other] cli: stat');
});
