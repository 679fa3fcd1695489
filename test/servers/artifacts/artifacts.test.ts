import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gatewayWith } from '../../support/gateway.js';

test('artifacts are written without asking, outside the workspace, and can be listed, sliced and searched', async () => {
  const { ok, fails, scratch } = await gatewayWith({}, { args: [] });
  expect(await ok('list_artifacts')).toBe('No artifacts yet.');
  await ok('write_artifact', { path: 'artifacts/reports/Audit.md', content: 'one\nTwo\nthree\ntwo again\n' });
  expect(readdirSync(scratch.workspace)).toEqual([]);
  expect([await ok('list_artifacts'), await ok('list_artifacts', { recursive: false })]).toEqual([
    'reports/Audit.md (24 B)',
    'reports/',
  ]);
  expect(await ok('read_artifact', { path: 'audit.md', head: 1 })).toBe('one\n');
  expect(await ok('read_artifact', { path: 'reports/Audit.md', tail: 1 })).toBe('two again\n');
  expect(await ok('read_artifact', { path: 'audit.md', lines: { start: 2, count: 2 } })).toBe('Two\nthree\n');
  expect(await ok('grep_artifact', { path: 'audit.md', pattern: '^two', maxMatches: 1 })).toMatch(
    /^2 matching lines.*\n2:Two$/,
  );
  expect(await fails('read_artifact', { path: 'audit.md', head: 1, tail: 1 })).toContain('only one');
  expect(await fails('read_artifact', { path: 'reports/audi.md' })).toContain('Did you mean reports/Audit.md?');
});

test('an artifact path cannot leave the artifacts folder', async () => {
  const { fails } = await gatewayWith();
  expect(await fails('write_artifact', { path: '../../../policy.json', content: '{}' })).toContain(
    'outside the artifacts',
  );
  expect(await fails('read_artifact', { path: '../../../state/signing.key' })).toContain('outside the artifacts');
});

test('an artifact can be validated and copied into the workspace', async () => {
  const { ok, scratch } = await gatewayWith();
  await ok('write_artifact', { path: 'data.json', content: '{"a":1}\r\n' });
  expect(await ok('validate', { path: 'data.json', where: 'artifact' })).toMatch(/^PASS/);
  await ok('copy_artifact_to_workspace', { source: 'data.json', dest: 'out/data.json' });
  expect(scratch.read('out/data.json')).toBe('{"a":1}\r\n');
});
