import { rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { connect, gatewayWith } from '../../support/gateway.js';
import { allEnd, pidsIn } from '../../support/processes.js';

const args = ['--allow', 'exec'];
const always = () => ({ action: 'accept', content: { decision: 'always' } });

test('run_shell gives the exit code and both streams, as a terminal would show them', async () => {
  const { ok, fails } = await gatewayWith({}, { args });
  expect(await fails('run_shell', { command: 'echo out; echo err >&2; exit 3' })).toBe(
    'Exit code 3\nout\n[stderr]\nerr',
  );
  expect(await ok('run_shell', { command: String.raw`printf '\033[31m1%%\r50%%\rdone é\033[0m\r\n'` })).toBe(
    'Exit code 0\ndone é',
  );
  expect(await ok('run_shell', { command: 'echo a > /dev/stdout\necho b > /dev/stderr; true & wait' })).toBe(
    'Exit code 0\na\n[stderr]\nb',
  );
  expect(await fails('run_shell', { command: 'kill -KILL $$' })).toBe('Ended by SIGKILL');
  expect(await fails('run_shell', { command: 'no-such-program' })).toMatch(/^Exit code 127\n.*not found/s);
  expect(await fails('run_shell', { command: 'echo \0' })).toContain('NUL');
});

test('output streams as progress; a long one leads with its end; a flood is stopped', async () => {
  const { ok, fails, scratch } = await gatewayWith({}, { args });
  const onprogress = ({ message }) => scratch.write('seen', message);
  const command = 'echo first; until [ -s seen ]; do sleep 0.05; done; cat seen';
  expect(await ok('run_shell', { command }, { onprogress })).toBe('Exit code 0\nfirst\nfirst');

  const long = await ok('run_shell', { command: 'seq 50000' });
  expect(long.length).toBeLessThanOrEqual(32_000);
  expect(long).toContain('\n50000\n[from the start]\n1\n2\n');
  const path = long.match(/auto\/\w+\.txt/)[0];
  expect(await ok('grep_artifact', { path, pattern: '^25000$' })).toContain('25000');

  expect(await fails('run_shell', { command: 'yes flood' })).toMatch(/^Killed for printing more than 256 MiB/);
});

test('the user sees the exact command, and "always" holds for that command in that folder', async () => {
  const { ok, questions, scratch } = await gatewayWith({ 'src/a': '' }, { args: [], answer: always });
  await ok('run_shell', { command: 'echo one' });
  await ok('run_shell', { command: 'echo one' });
  expect(questions).toHaveLength(1);
  expect(questions[0].message).toContain(`$ echo one\n\nIt runs in ${scratch.workspace},`);
  await ok('run_shell', { command: 'echo one ' });
  await ok('run_shell', { command: 'echo one', cwd: 'src' });
  expect(questions).toHaveLength(3);
});

test('nothing runs before approval or under lockdown', async () => {
  const { pending, fails, scratch } = await gatewayWith();
  await pending('run_shell', { command: 'touch ran' });
  await pending('bash_background', { action: 'start', command: 'touch ran' });
  scratch.configure('policy.json', { level: 'lockdown' });
  expect(await fails('run_shell', { command: 'touch ran' })).toContain('the lockdown level denies exec');
  expect(scratch.exists('ran')).toBe(false);
});

test('a rule allows a command prefix, and nothing that is attached to it', async () => {
  const rules = [
    { verdict: 'allow', command: 'echo hello' },
    { verdict: 'deny', command: 'rm -rf' },
  ];
  const { ok, pending, fails, scratch } = await gatewayWith({}, { policy: { rules } });
  expect(await ok('run_shell', { command: 'echo hello "a; b" 2>&1' })).toBe('Exit code 0\nhello a; b');
  await pending('run_shell', { command: 'echo hello; touch ran' });
  expect(await fails('run_shell', { command: 'echo hello && /bin/rm -rf x' })).toContain('rule 2 of policy.json');
  scratch.configure('policy.json', { rules: [{ verdict: 'allow', command: 'npm test *' }] });
  expect(await fails('pwd')).toContain('must be the first words of one command');
});

test('cd is kept for each caller, and never leaves the workspace', async () => {
  const { ok, fails, scratch } = await gatewayWith({ 'a/b/file': '' }, { args });
  symlinkSync(scratch.userHome, scratch.path('out'));
  await ok('cd', { path: 'a' });
  await ok('cd', { path: 'b' });
  expect(await ok('run_shell', { command: 'ls; cd ..' })).toBe('Exit code 0 (in a/b)\nfile');
  for (const path of ['../../..', '/', '../../out']) expect(await fails('cd', { path })).toContain('outside');
  expect(await fails('cd', { path: 'file' })).toContain('is a file');
  expect(await fails('cd', { path: 'a' })).toContain('Paths start at the current folder, a/b');

  expect(await (await connect(scratch)).ok('pwd')).toBe(scratch.path('a/b'));
  expect(await (await connect(scratch, [], { name: 'other' })).ok('pwd')).toBe(scratch.workspace);

  rmSync(scratch.path('a'), { recursive: true });
  expect(await fails('run_shell', { command: 'ls' })).toContain('is gone');
  await ok('cd');
  expect(await ok('pwd')).toBe(scratch.workspace);
});

test('a background job is polled for what is new, listed and stopped', async () => {
  const { ok, fails, scratch } = await gatewayWith({}, { args });
  const job = (options) => ok('bash_background', options);
  const command = 'echo $$ > pids; echo ready; until [ -e go ]; do sleep 0.05; done; echo more >&2; sleep 600';
  const started = await job({ action: 'start', command, until: 'ready' });
  const [id] = started.split(' ');
  expect(started).toBe(`${id} running.\nready`);
  expect(await job({ action: 'poll', id })).toBe(`${id} running.\nNo new output.`);
  expect(await job({ action: 'poll', id, until: 'more', waitMs: 1 })).toContain('It has not printed "more"');
  scratch.write('go', '');
  expect(await job({ action: 'poll', id, until: 'more' })).toBe(`${id} running.\nmore`);
  expect(await job({ action: 'list' })).toContain(`${id} running: echo $$`);
  expect(await job({ action: 'stop', id })).toContain(`${id} stopped.`);
  await allEnd(await pidsIn(scratch, 'pids', 1));

  expect(await fails('bash_background', { action: 'poll', id: 'bg_0' })).toContain(`Yours are: ${id}`);
  expect(await fails('bash_background', { action: 'start' })).toBe('start needs a command.');
  const flood = await job({ action: 'start', command: 'seq 600000; exit 2', waitMs: 30_000 });
  expect(flood).toMatch(/finished\. Exit code 2\.\n.*\n600000\n\[from the start\]\n\[… \d+ earlier characters/s);
});
