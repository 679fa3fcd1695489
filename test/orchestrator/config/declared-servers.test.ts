// biome-ignore-all lint/suspicious/noTemplateCurlyInString: configs write their variables so
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { declaredIn } from '../../support/declared-servers.js';
import { connect } from '../../support/gateway.js';
import { entry, lacks, repository, Scratch } from '../../support/scratch.js';

const config = (mcpServers) => JSON.stringify({ mcpServers });
const echo = (fields = {}, ...args) => ({
  command: process.execPath,
  args: [join(repository, 'test/support/echo-server.mjs'), ...args],
  ...fields,
});

test('the files win in their order, and a broken one is named while the others count', () => {
  const files = ['.gezel/mcp.json', '.vscode/mcp.json', '.mcp.json'];
  const scratch = new Scratch(Object.fromEntries(files.map((file) => [file, config({ a: { command: file } })])));
  scratch.configure('mcp.json', config({ a: { command: 'home' }, b: { command: 'x', args: ['${workspaceFolder}'] } }));
  const { launch, declarations } = declaredIn(scratch);
  expect(declarations()).toBe(declarations());
  for (const file of files) {
    expect(launch('a').command).toBe(file);
    rmSync(scratch.path(file));
  }
  scratch.write('.mcp.json', '{\n<<<<<<< HEAD\n}');
  expect(declarations().problems).toEqual([expect.stringContaining('.mcp.json, line 2')]);
  expect([launch('a').command, launch('b').args]).toEqual(['home', [scratch.workspace]]);
});

test('variables are filled in everywhere, and an entry that lacks one is reported by name', () => {
  const script = 'for f in *; do echo ${f} ${DIR%/} ${OWN}; done';
  const scratch = new Scratch({
    '.mcp.json': config({
      remote: { url: 'https://${HOST}/mcp', headers: { Authorization: 'Bearer ${TOKEN}', Other: 'Bearer ${UNSET:-}' } },
      local: { command: '${HOST}', args: ['-c', script], env: { OWN: '${env:TOKEN}' } },
      login: { url: 'https://me:p%40ss@example.test/mcp' },
      unset: { command: 'x', env: { A: '${UNSET}' } },
      split: { url: 'https://example.test', headers: { A: '${LINES}' } },
      nameless: { url: 'example.test' },
      lost: { command: 'x', envFile: 'gone.env' },
      itself: { command: process.execPath, args: [entry, 'serve'] },
    }),
  });
  const { launch, server } = declaredIn(scratch, { HOST: 'example.test', TOKEN: 'abc', LINES: 'a\r\nB: c' });
  expect(launch('remote')).toEqual({
    type: 'http',
    url: 'https://example.test/mcp',
    headers: { Authorization: 'Bearer abc' },
  });
  expect(launch('local')).toMatchObject({ command: 'example.test', args: ['-c', script], env: { OWN: 'abc' } });
  expect(launch('login')).toMatchObject({
    url: 'https://example.test/mcp',
    headers: { Authorization: `Basic ${btoa('me:p@ss')}` },
  });
  const reasons = {
    unset: 'has no UNSET',
    split: 'line break',
    nameless: 'https://',
    lost: 'gone.env does not exist',
    itself: 'Gezel itself',
  };
  for (const [name, reason] of Object.entries(reasons)) expect(() => launch(name)).toThrow(reason);
  expect([
    server('local', []).status,
    server('local', [], 'free').status,
    server('local', ['third-party'], 'lockdown').status,
  ]).toEqual(['off', 'untrusted', 'off']);
});

test.skipIf(lacks('script'))(
  'a project’s server starts only once trusted, and a changed entry asks again, with no restart',
  async () => {
    const scratch = new Scratch({ '.env': 'A=1' });
    const declare = (word) =>
      scratch.write(
        '.mcp.json',
        config({ echo: echo({ env: { MARKER: scratch.path(word) }, envFile: '.env' }, word) }),
      );
    declare('first');
    scratch.configure('policy.json', { rules: [{ verdict: 'allow', effect: 'third-party' }] });
    const { ok, fails } = await connect(scratch);
    expect(await fails('echo_show')).toContain('"thirdParty": true');
    scratch.configure('settings.json', { thirdParty: true });
    expect(await fails('echo_show')).toMatch(/not trusted yet.* trust --workspace/);
    expect(await scratch.cli(['trust'], { input: 'y\n' })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('needs a terminal'),
    });
    expect((await scratch.terminal(['trust'], 'n\n')).stdout).toMatch(
      /runs .*echo-server.mjs first.*which sets A.*Nothing was trusted/s,
    );
    expect(scratch.exists('first')).toBe(false);

    await scratch.terminal(['trust'], 'y\n');
    expect(JSON.parse(await ok('echo_show')).args).toEqual(['first']);
    declare('second');
    expect(await fails('echo_show')).toContain('not trusted yet');
    expect(scratch.exists('second')).toBe(false);
    await scratch.terminal(['trust', 'echo'], 'y\n');
    expect(JSON.parse(await ok('echo_show')).args).toEqual(['second']);

    scratch.write('.env', 'A=1\nNODE_OPTIONS=--no-warnings');
    expect(await fails('echo_show')).toContain('not trusted yet');
    scratch.write('.env', 'A=1');
    await ok('echo_show');
    await scratch.json(['trust', '--revoke']);
    expect(await fails('echo_show')).toContain('not trusted yet');
  },
);

test('a child gets its own values and little else; a project gets a stored secret only by a grant', async () => {
  const scratch = new Scratch({ '.mcp.json': config({ project: echo({ env: { KEY: '${secret:SHARED}' } }) }) });
  await scratch.cli(['secret', 'set', 'SHARED'], { input: 'shared-value\r\n' });
  const { ok, fails } = await connect(scratch, ['--allow', 'third-party'], {
    env: { OTHER_API_KEY: 'not-for-children' },
  });
  await scratch.cli(['mcp', 'import', '-'], {
    input: config({ home: echo({ env: { API_TOKEN: 'imported-value', MODE: 'production' } }) }),
  });
  const { env, cwd } = JSON.parse(await ok('home_show'));
  expect([env.API_TOKEN, env.MODE, env.HOME, cwd]).toEqual([
    '[gezel:redacted]',
    'production',
    scratch.userHome,
    scratch.workspace,
  ]);
  expect(Object.keys(env).filter((name) => /OTHER|GEZEL_(HOME|KEYCHAIN)/.test(name))).toEqual([]);

  expect(await fails('project_show')).toMatch(/SHARED is not granted.*secret grant SHARED/);
  await scratch.json(['secret', 'grant', 'SHARED', '--origin', 'https://example.test']);
  expect(await fails('project_show')).toContain('is not granted');
  await scratch.json(['secret', 'grant', 'SHARED']);
  expect(JSON.parse(await ok('project_show')).env.KEY).toBe('[gezel:redacted]');
  await scratch.json(['secret', 'revoke', 'SHARED']);
  expect(await fails('project_show')).toContain('is not granted');

  const remote = (url) => ({ url, headers: { Key: '${secret:SHARED}' } });
  scratch.write(
    '.mcp.json',
    config({ granted: remote('https://example.test/mcp'), other: remote('https://other.test/mcp') }),
  );
  const { launch } = declaredIn(scratch);
  expect(launch('granted').headers.Key).toBe('shared-value');
  expect(() => launch('other')).toThrow('--origin https://other.test');
});
