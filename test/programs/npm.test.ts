import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, test } from 'vitest';
import { Connection, connect, gatewayWith } from '../support/gateway.js';
import { startRegistry } from '../support/npm-registry.js';
import { allEnd, pidsIn, writeProgram } from '../support/processes.js';
import { entry, Scratch, writeWithFolders } from '../support/scratch.js';

const always = () => ({ action: 'accept', content: { decision: 'always' } });

test('npm_install asks, installs privately without scripts, and run_npx runs what it installed', async () => {
  const scratch = new Scratch();
  const marker = join(scratch.root, 'script-ran');
  const greeter = {
    name: '@acme/greeter',
    bin: { greet: 'cli.js' },
    dependencies: { word: '^1' },
    scripts: { postinstall: `touch ${marker}` },
    files: { 'cli.js': '#!/usr/bin/env node\nconsole.log(require("word"), process.argv[2])' },
  };
  const registry = await startRegistry(scratch, [
    { name: 'word', version: '1.0.0', files: { 'index.js': 'module.exports = "hello"' } },
    { ...greeter, version: '1.2.0' },
    { ...greeter, version: '2.0.0' },
  ]);
  writeWithFolders(join(scratch.userHome, '.npmrc'), `registry=${registry.url}\nignore-scripts=false\n`);
  const seenWhenAsked = [];
  const answer = () => {
    seenWhenAsked.push(registry.requests.length);
    return always();
  };
  const { ok, questions } = await connect(scratch, [], { answer });

  const packages = [{ package: '@acme/greeter', version: '>=1 <2' }];
  expect(await ok('npm_install', { packages })).toContain('Installed @acme/greeter@1.2.0');
  expect(questions[0].message).toContain('@acme/greeter@>=1 <2 from 127.0.0.1');
  expect(seenWhenAsked).toEqual([0]);
  expect(existsSync(marker)).toBe(false);
  expect(readdirSync(scratch.workspace)).toEqual([]);
  expect(await ok('list_packages')).toMatch(/^Private packages:\n@acme\/greeter 1.2.0 \(.*\), bin: greet\n/);

  const greeting = { bin: 'greet', args: ['a; b'] };
  expect(await ok('run_npx', greeting)).toBe('Exit code 0\nhello a; b');
  await ok('run_npx', greeting);
  await ok('npm_install', { packages: [{ package: '@acme/greeter@latest' }] });
  expect(questions).toHaveLength(2);
  await ok('run_npx', greeting);
  expect(questions).toHaveLength(3);
});

test('a missing package and a dependency on a repository each get a clear error', async () => {
  const { fails, scratch } = await gatewayWith({}, { args: ['--allow', 'network'] });
  const dependencies = { inner: `git+file://${scratch.workspace}` };
  const { url } = await startRegistry(scratch, [{ name: 'outer', version: '1.0.0', dependencies }]);
  scratch.configure('settings.json', { packages: { registry: url } });
  expect(await fails('npm_install', { packages: [{ package: 'nothing' }] })).toContain('has no such package');
  expect(await fails('npm_install', { packages: [{ package: 'outer' }] })).toContain('outside the registry');
});

test('a server that was started through npx ends with all its commands when its client is killed', async () => {
  const scratch = new Scratch();
  writeProgram(
    scratch.path('node_modules/.bin/served'),
    `echo $PPID $$ | tr ' ' '\\n' >> pids; exec node '${entry}' "$@"`,
  );
  // `cat` holds the server's stdin, as the client's process would.
  const line = `sh -c 'echo $$ > client; exec cat' | npx --offline --no-update-notifier served serve --allow exec`;
  const parameters = { command: 'sh', args: ['-c', line], cwd: scratch.workspace, env: scratch.env };
  const { ok } = await new Connection().open(scratch, new StdioClientTransport(parameters));
  await ok('bash_background', { action: 'start', command: `sh -c 'echo $$ >> pids; exec sleep 600' | cat` });
  const pids = await pidsIn(scratch, 'pids', 3);
  process.kill(...(await pidsIn(scratch, 'client', 1)), 'SIGKILL');
  await allEnd(pids);
});
