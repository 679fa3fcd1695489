import { mkdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parsePackageSpec } from '../../../servers/execution/packages/package-specs.js';
import { connect, gatewayWith } from '../../support/gateway.js';
import { onlyPrograms, writeProgram } from '../../support/processes.js';
import { Scratch } from '../../support/scratch.js';

const always = () => ({ action: 'accept', content: { decision: 'always' } });

test.each([
  ...['../a', './a', '/a', 'a/b', 'a.tgz', 'https://example.com/a', 'github:a/b', '--global', '-g', 'a b', '@a/..'],
  ...['a@npm:b', 'a@file:..', 'a@..', 'a@workspace:*', 'a@b/c', 'a@git+ssh://h/a', 'a@b.tar.gz', 'a@--force', 'a@~/b'],
])('%s is not a registry package', (spec) => {
  expect(() => parsePackageSpec({ package: spec })).toThrow('are not accepted');
  if (spec.startsWith('a@')) expect(() => parsePackageSpec({ package: 'a', version: spec.slice(2) })).toThrow();
});

test('a lasting approval of a script is bound to its arguments, package.json, the script and its imports', async () => {
  const scripts = { prebuild: 'npm run -s inner', inner: 'node tools/inner', build: 'node "tools/my build.mjs"' };
  const files = {
    'package.json': `\ufeff${JSON.stringify({ scripts }, null, 2).replaceAll('\n', '\r\n')}`,
    'tools/inner.js': '',
    'tools/my build.mjs': 'import { word } from "./word.mjs"; console.log(word, process.argv.slice(2).join())',
    'tools/word.mjs': 'export const word = "built";',
  };
  const { ok, call, questions, scratch } = await gatewayWith(files, { answer: () => answers.shift() });
  const answers = [always()];
  const build = { script: 'build', args: ['--fast', '$A'] };
  expect(await ok('run_package_script', build)).toMatch(/\nbuilt --fast,\$A$/);
  expect(questions[0].message).toContain("$ npm run build -- --fast '$A'\n  prebuild: npm run -s inner\n  inner: node");

  const asks = async (args = build) => {
    answers.push({ action: 'accept', content: { decision: 'refuse' } });
    return (await call('run_package_script', args)).text.includes('The user refused');
  };
  expect(await asks({ script: 'build' })).toBe(true);
  for (const [path, content] of Object.entries(files)) {
    scratch.write(path, `${content} `);
    expect(await asks(), path).toBe(true);
    scratch.write(path, content);
  }
  scratch.write('README.md', 'unrelated');
  expect(await asks()).toBe(false);
  scratch.write('.npmrc', 'script-shell=other');
  expect(await asks()).toBe(true);
});

test('an approval given once does not cover a script that changed while it waited', async () => {
  const files = {
    'package.json': JSON.stringify({ scripts: { go: 'sh go.sh' } }),
    'go.sh': '. ./lib.sh',
    'lib.sh': '',
  };
  const { pending, fails, scratch } = await gatewayWith(files);
  const id = await pending('run_package_script', { script: 'go' });
  await scratch.approve(id);
  scratch.write('lib.sh', 'touch ran');
  expect(await fails('job_wait', { id })).toMatch(/^Approval needed/);
  expect(scratch.exists('ran')).toBe(false);
});

test('run_npx takes installed or declared binaries only, and is bound to the file behind the link', async () => {
  const manifest = { name: 'app', bin: 'cli.js', devDependencies: { linter: '^3', absent: '1' } };
  const files = {
    'web/package.json': JSON.stringify(manifest),
    'web/cli.js': 'console.log("own")',
    'node_modules/linter/package.json': JSON.stringify({ version: '3.1.0', bin: { lint: 'lint.sh' } }),
  };
  const { ok, fails, questions, scratch } = await gatewayWith(files, { answer: always });
  writeProgram(scratch.path('node_modules/linter/lint.sh'), 'echo linted "$@"');
  mkdirSync(scratch.path('node_modules/.bin'));
  symlinkSync('../linter/lint.sh', scratch.path('node_modules/.bin/lint'));

  const lint = { bin: 'lint', args: ['src'], folder: 'web' };
  expect(await ok('run_npx', lint)).toBe('Exit code 0 (in web)\nlinted src');
  await ok('run_npx', lint);
  expect(questions).toHaveLength(1);
  writeProgram(scratch.path('node_modules/linter/lint.sh'), 'echo changed');
  await ok('run_npx', lint);
  expect(questions).toHaveLength(2);

  expect(await ok('run_npx', { bin: 'app', folder: 'web' })).toContain('own');
  expect(await fails('run_npx', { bin: 'lnit' })).toContain('Did you mean lint?');
  expect(await fails('run_npx', { bin: 'sh' })).toContain('No binary sh');
  expect(await fails('run_npx', { bin: '../lint' })).toContain('must be a bare name');
  expect(await ok('list_packages', { folder: 'web' })).toContain(
    'linter 3.1.0 (^3, dev), bin: lint\nabsent not installed (1, dev)',
  );
});

test("scripts are listed, run by the lock file's manager, and mistakes are named", async () => {
  const scratch = new Scratch({ 'app/package.json': '{"scripts": {"test": "vitest", "n": 1}}', 'pnpm-lock.yaml': '' });
  const env = onlyPrograms(scratch, { pnpm: 'echo pnpm "$@"' });
  const { ok, fails } = await connect(scratch, ['--allow', 'exec'], { env });
  expect(await ok('list_package_scripts', { folder: 'app' })).toBe('test: vitest');
  expect(await ok('run_package_script', { script: 'test', args: ['-u'], folder: 'app' })).toContain('pnpm run test -u');
  expect(await fails('run_package_script', { script: 'tset', folder: 'app' })).toContain('Did you mean test?');
  expect(await fails('list_package_scripts')).toContain('Set folder to one that has: app.');
  scratch.write('package.json', '{\n"scripts": {,}}');
  expect(await fails('list_package_scripts')).toContain('package.json is not valid JSON (line 2');
});
