import { expect, test } from 'vitest';
import { gatewayWith } from '../../support/gateway.js';
import { lockedPackages, lockFilesSavedAs } from './lock-files.js';

const packagesIn = (reply) => reply.match(/^\S+ \S+(?= \()/gm).sort();

test('every kind of lock file is read, however it was saved, and advisories are said to be unchecked', async () => {
  const { ok, scratch } = await gatewayWith(lockFilesSavedAs());
  const reply = await ok('list_dependencies');
  expect(packagesIn(reply)).toEqual(lockedPackages.toSorted());
  expect(reply).toContain('left 1.0.0 (npm, MIT)');
  expect(reply).toContain('Advisories were not checked');

  const onWindows = lockFilesSavedAs((text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le'));
  for (const [path, bytes] of Object.entries(onWindows)) scratch.write(path, bytes);
  expect(await ok('list_dependencies')).toBe(reply);

  scratch.write('npm/package-lock.json', '<<<<<<< HEAD\n{}');
  scratch.write(
    'npm/package.json',
    '{"dependencies": {"left": "^1.0.0", "own": "git+https://me:hunter2@example.com/own"}}',
  );
  const damaged = await ok('list_dependencies');
  expect(damaged).toContain('npm/package-lock.json does not parse');
  expect(damaged).toContain('left ^1.0.0 (npm, direct, not locked)');
  expect(damaged).not.toContain('hunter2');
});
