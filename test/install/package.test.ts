import { cpSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { repository, Scratch, writeWithFolders } from '../support/scratch.js';
import { expectItWorks, megabytesIn, npm, timeout } from './installed.js';

async function install(scratch, ...args) {
  const folder = join(scratch.root, 'app');
  writeWithFolders(join(folder, 'package.json'), '{}');
  await npm(folder, 'install', ...args);
  return { folder, entry: join(folder, 'node_modules/gezel-mcp/dist/gezel.cjs') };
}

test('from a tarball, with install scripts off, it works and takes under 300 MB', { timeout }, async () => {
  const scratch = new Scratch();
  const packed = await npm(repository, 'pack', '--ignore-scripts', '--silent', '--pack-destination', scratch.root);
  const { folder, entry } = await install(scratch, '--ignore-scripts', join(scratch.root, packed.trim()));
  const megabytes = megabytesIn(join(folder, 'node_modules'));
  console.log(`Installed size: ${megabytes} MB`);
  expect(megabytes).toBeLessThan(300);
  expect(await npm(folder, 'exec', '--no', '--', 'gezel', '--version')).toMatch(/^\d+\.\d+\.\d+/);

  cpSync(join(repository, 'examples/toolset/changelog.mjs'), join(folder, 'changelog.mjs'));
  scratch.configure('settings.json', { customToolsets: [join(folder, 'changelog.mjs')] });
  scratch.write('CHANGELOG.md', '## Unreleased\n- Tidier\n');
  expect(await scratch.run(process.execPath, [entry, 'call', 'changelog_list'])).toMatchObject({
    stdout: '- Tidier\n',
  });
  await expectItWorks(scratch, entry);
});

test('from a git URL, it builds itself and works', { timeout }, async () => {
  const scratch = new Scratch();
  const source = join(scratch.root, 'source');
  const ignored = ['node_modules', 'dist', '.cache', '.git'];
  cpSync(repository, source, { recursive: true, filter: (path) => !ignored.includes(basename(path)) });
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    [...identity, 'commit', '-qm', 'Source'],
  ])
    expect(await scratch.run('git', args, { cwd: source })).toMatchObject({ status: 0 });
  const { entry } = await install(scratch, `git+${pathToFileURL(source)}`);
  await expectItWorks(scratch, entry);
});
