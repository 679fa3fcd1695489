import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connect, gatewayWith } from '../../support/gateway.js';
import { allEnd, isAlive, pidsIn, writeProgram } from '../../support/processes.js';
import { Scratch, writeWithFolders } from '../../support/scratch.js';

const args = ['--allow', 'exec'];
/** A process that notes its id and then stays. */
const stays = `sh -c 'echo $$ >> pids; exec sleep 600'`;
const ignoresTerm = `sh -c 'trap "" TERM; echo $$ >> pids; exec sleep 600'`;
const inOwnSession = `node -e 'console.log(String(child_process.spawn("sleep", ["600"], { detached: true, stdio: "ignore" }).pid))' >> pids`;

test('stdin is closed, so cat returns at once, in the background too', async () => {
  const { ok } = await gatewayWith({}, { args });
  expect(await ok('run_shell', { command: 'cat' })).toBe('Exit code 0');
  const started = await ok('bash_background', { action: 'start', command: 'cat', waitMs: 20_000 });
  expect(started).toContain('finished. Exit code 0');
});

test('a command that never ends holds up no other call, and is killed at its deadline with its whole pipeline', async () => {
  const { ok, fails, scratch } = await gatewayWith({ 'a.txt': 'a' }, { args });
  const order = [];
  const command = `echo started; ${stays} | ${ignoresTerm} | cat`;
  const endless = fails('run_shell', { command, timeoutMs: 2000 }).finally(() => order.push('endless'));
  const pids = await pidsIn(scratch, 'pids', 2);
  await ok('read_file', { path: 'a.txt' });
  order.push('read');
  expect(await endless).toMatch(/^Timed out after 2 s.*bash_background\.\nstarted$/);
  expect(order).toEqual(['read', 'endless']);
  await allEnd(pids);
});

test('cancelling ends the tree, with a child in a session of its own', async () => {
  const { call, scratch } = await gatewayWith({}, { args });
  const controller = new AbortController();
  const running = call('run_shell', { command: `${inOwnSession} & ${stays}` }, { signal: controller.signal });
  const pids = await pidsIn(scratch, 'pids', 2);
  controller.abort();
  await expect(running).rejects.toThrow();
  await allEnd(pids);
});

test('what a command leaves running is ended, and the reply says so', async () => {
  const { ok } = await gatewayWith({}, { args });
  const reply = await ok('run_shell', { command: 'sleep 600 & echo $!' });
  expect(reply).toContain('What it left running was ended');
  expect(isAlive(reply.split('\n').at(-1))).toBe(false);
});

test.each(['closed', 'SIGTERM', 'SIGKILL'])('commands and background jobs end when the server is %s', async (how) => {
  const { ok, call, client, transport, scratch } = await gatewayWith({}, { args });
  await ok('bash_background', { action: 'start', command: `${inOwnSession} & ${ignoresTerm}` });
  call('run_shell', { command: `${stays} | cat` }).catch(() => {});
  const pids = await pidsIn(scratch, 'pids', 3);
  if (how === 'closed') await client.close();
  else process.kill(transport.pid, how);
  await allEnd(pids);
});

test('programs are found on the login PATH when the server was started without it', async () => {
  const scratch = new Scratch();
  writeProgram(join(scratch.userHome, 'tools', 'greet'), 'echo hello');
  writeWithFolders(join(scratch.userHome, '.profile'), 'echo Welcome; echo x >> ~/logins; export PATH=~/tools:$PATH\n');
  const { ok, toolNames } = await connect(scratch, [...args, '--tools', 'all'], {
    env: { PATH: '/usr/bin:/bin', SHELL: '/bin/sh' },
  });
  await toolNames();
  expect(scratch.exists('../user/logins')).toBe(false);
  expect(await ok('run_shell', { command: 'greet' })).toBe('Exit code 0\nhello');
  await ok('run_shell', { command: 'greet' });
  expect(scratch.read('../user/logins')).toBe('x\n');
});

test("Gezel's own secrets stay out of the environment, and the user's variables stay in", async () => {
  const env = { GEZEL_TOKEN: 'dummy-gateway', MODEL_KEY: 'dummy-model', APP_TOKEN: 'dummy-app', APP_MODE: 'test' };
  const settings = { providers: { a: { type: 'openai', apiKey: '${env:MODEL_KEY}' } } };
  const { ok, scratch } = await gatewayWith({}, { args, env, settings });
  await ok('run_shell', { command: 'env > seen' });
  const passed = Object.keys(env).filter((name) => scratch.read('seen').includes(`${name}=`));
  expect(passed).toEqual(['APP_TOKEN', 'APP_MODE']);
});
