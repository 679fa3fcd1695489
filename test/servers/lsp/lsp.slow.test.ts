import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdits } from '../../../servers/code/lsp/edit-preview.js';
import { Source } from '../../../servers/common/lsp/sources.js';
import { connect, gatewayWith } from '../../support/gateway.js';
import { allEnd, onlyPrograms, pidsIn, writeProgram } from '../../support/processes.js';
import { holds } from '../../support/property.js';
import { repository, Scratch, writeWithFolders } from '../../support/scratch.js';

const standIn = join(repository, 'test/support/language-server.mjs');
const toy = { command: process.execPath, args: [standIn], extensions: ['toy'] };
const settingsWith = (server, more) => ({ lsp: { servers: { toy: { ...toy, ...server } }, ...more } });
const hover = (symbol, more) => ({ action: 'hover', path: 'a.toy', symbol, ...more });
const answering = (decision) => () => ({ action: 'accept', content: { decision } });

test('answers obey path rules and the wall, and a rename is a patch that keeps each encoding', async () => {
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
  const files = { 'a.toy': '😀 one secret\n', 'b c.toy': utf16('é\r\none one\r\n'), 'private/p.toy': 'one hidden' };
  const policy = { rules: [{ verdict: 'deny', path: 'private/**' }] };
  const { ok, fails, scratch } = await gatewayWith(files, { policy, settings: settingsWith({ trusted: true }) });
  writeWithFolders(join(scratch.root, 'other.toy'), 'beyond');

  expect((await ok('lsp', { action: 'references', path: 'a.toy', symbol: 'one' })).split('\n')).toEqual([
    'toy found 4 references for one at a.toy:1:4:',
    '[Left out 1 place in files that a path rule withholds.]',
    'a.toy:1:4: 😀 one secret',
    'b c.toy:2:1: one one',
    'b c.toy:2:5: one one',
    `${join(scratch.root, 'other.toy')}:1:1: (outside the workspace)`,
  ]);
  expect(await fails('lsp', hover('secret'))).toContain('defined in a file that a path rule withholds');
  expect(await fails('lsp', hover('one', { path: 'private/p.toy' }))).toContain('Denied by policy');

  const diff = await ok('lsp', { action: 'rename', path: 'a.toy', line: 1, column: 5, newName: '$&two' });
  expect(diff).toContain('INCOMPLETE: it also changes 2 files');
  expect(scratch.read('a.toy')).toBe(files['a.toy']);
  await ok('apply_patch', { diff });
  expect(scratch.read('a.toy')).toBe('😀 $&two secret\n');
  expect(scratch.bytes('b c.toy')).toEqual(utf16('é\r\n$&two $&two\r\n'));

  expect(await fails('lsp', hover('secret', { line: 7 }))).toBe('a.toy has only 1 line.');
  expect(await fails('lsp', hover('é', { path: 'b c.toy', line: 2 }))).toContain('Line 2 has no é, but line 1 has');
  expect(await fails('lsp', hover('none'))).toContain('a.toy has no none');
  expect(await fails('lsp', hover(undefined))).toContain('Name the place');
  expect(await fails('lsp', hover('a', { action: 'rename' }))).toBe('rename needs newName.');
  expect(await fails('lsp', hover('a', { server: 'tyo' }))).toContain('Did you mean toy?');
  expect(await fails('lsp', { action: 'code_actions', path: 'a.toy' })).toBe('toy does not offer code actions.');
  expect(await pidsIn(scratch, 'pids', 1)).toHaveLength(1);
});

test('published diagnostics follow the file, and silence is not taken for a clean file', async () => {
  const settings = settingsWith({ trusted: true });
  const { ok, fails, scratch } = await gatewayWith({ 'a.toy': 'good bad' }, { settings });
  const check = { action: 'diagnostics', path: 'a.toy' };
  expect(await ok('lsp', check)).toBe('toy found 1 problem in a.toy:\na.toy:1:6: error: Bad.');
  scratch.write('a.toy', 'good\nbad');
  expect(await ok('lsp', { ...check, line: 1 })).toBe('toy found no problems in line 1 of a.toy.');
  scratch.write('a.toy', 'silent');
  scratch.configure('settings.json', settingsWith({ trusted: true }, { timeoutSeconds: 0.2 }));
  expect(await fails('lsp', check)).toContain('does not show that it is clean');
});

test('a server that crashes, hangs or prints noise is named and replaced, and an idle one is stopped', async () => {
  const server = { trusted: true, settings: { toy: { greeting: 'hello' } } };
  const files = { 'a.toy': 'one crash hang noise moving' };
  const { ok, fails, scratch } = await gatewayWith(files, { settings: settingsWith(server) });
  expect(await fails('lsp', hover('crash'))).toMatch(/toy ended unexpectedly\. Exit code 3\.\nout of toys$/);
  expect(await fails('lsp', hover('noise'))).toContain('sent something that is not LSP');
  expect(await Promise.all([ok('lsp', hover('moving')), ok('lsp', hover('one'))])).toEqual([
    'hello moving',
    'hello one',
  ]);
  scratch.configure('settings.json', settingsWith(server, { timeoutSeconds: 1 }));
  expect(await fails('lsp', hover('hang'))).toContain('did not answer within 1 s. It was stopped.');
  scratch.configure('settings.json', settingsWith(server, { idleSeconds: 0.1 }));
  await ok('lsp', hover('one'));
  await allEnd(await pidsIn(scratch, 'pids', 4));
});

test('a server that is not trusted starts only with approval, and ends with the gateway', async () => {
  const options = { settings: settingsWith(), answer: answering('once') };
  const { ok, questions, client, scratch } = await gatewayWith({ 'a.toy': 'one' }, options);
  const other = await connect(scratch);
  await other.pending('lsp', hover('one'));
  expect(scratch.exists('pids')).toBe(false);

  await ok('lsp', hover('one'));
  await ok('lsp', hover('one'));
  expect(questions).toHaveLength(1);
  expect(questions[0].message).toMatch(/\$ .*language-server\.mjs.*can run the workspace's own code/s);
  await client.close();
  await allEnd(await pidsIn(scratch, 'pids', 1));

  scratch.configure('policy.json', { level: 'lockdown' });
  expect(await other.fails('lsp', hover('one'))).toContain('the lockdown level denies exec');
});

test("a trusted server's copy in the workspace asks, and asks again once it has changed", async () => {
  const scratch = new Scratch({ 'a.py': 'one', 'a.ts': 'one', 'a.zig': '' });
  const env = onlyPrograms(scratch, { tsc: 'echo Version 5.9.3' });
  const { call, fails, questions } = await connect(scratch, [], { env, answer: answering('always') });
  const python = hover('one', { path: 'a.py' });
  expect(await fails('lsp', python)).toContain('Install pyright-langserver, basedpyright-langserver, or pylsp');
  expect(await fails('lsp', hover('one', { path: 'a.ts' }))).toContain('Install tsc (typescript 7 or later)');
  expect(await fails('lsp', hover('one', { path: 'a.zig' }))).toContain('Name one under lsp.servers');

  writeProgram(scratch.path('.venv/bin/pyright-langserver'), 'exit 1');
  await call('lsp', python);
  expect(await fails('lsp', python)).toContain('ended unexpectedly. Exit code 1');
  expect(questions.map(({ message }) => message.match(/\$ (.*)/)[1])).toEqual([
    './.venv/bin/pyright-langserver --stdio',
  ]);
  writeProgram(scratch.path('.venv/bin/pyright-langserver'), 'exit 2');
  await call('lsp', python);
  expect(questions).toHaveLength(2);

  scratch.configure('settings.json', { lsp: { servers: { pyrigth: { trusted: false } } } });
  expect(await fails('lsp', python)).toContain('needs a command and extensions. Did you mean pyright?');
});

test('edits in any order change what their ranges name, whatever the line endings', () => {
  const piece = fc.string({ unit: fc.constantFrom('a', ' ', '😀', 'é') });
  const line = fc.record({ kept: piece, old: piece, replacement: piece, ending: fc.constantFrom('\n', '\r\n') });
  const property = fc.property(fc.array(line), (lines) => {
    const edits = lines.map(({ kept, old, replacement }, line) => ({
      range: { start: { line, character: kept.length }, end: { line, character: kept.length + old.length } },
      newText: replacement,
    }));
    const textWith = (part) => lines.map((one) => one.kept + one[part] + one.ending).join('');
    expect(applyEdits(new Source('a', textWith('old')), edits.reverse())).toBe(textWith('replacement'));
  });
  holds(property, 200);
});
