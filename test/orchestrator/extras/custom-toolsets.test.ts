import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { connect, gatewayWith } from '../../support/gateway.js';
import { repository, Scratch } from '../../support/scratch.js';

const example = join(repository, 'examples/toolset/changelog.mjs');
const contract = pathToFileURL(join(repository, 'dist/toolset/index.js'));

/** A module in the form that imports nothing. `fields` replace those of its one tool. */
const moduleWith = (id, fields = '') => `
  export default ({ defineToolset, z }) => defineToolset({ id: '${id}', summary: 'A test', modules: [{
    tool: { name: 'ping', description: 'Answers.', input: z.object({}), effects: () => [], run: async () => 'pong', ${fields} },
  }] });`;

test('the example is found, asks with a diff, is recorded and can be undone', async () => {
  const settings = { customToolsets: [example] };
  const { ok, fails, scratch } = await gatewayWith({ 'CHANGELOG.md': '## Unreleased\n' }, { settings, args: [] });
  expect(await ok('search_tools', { query: 'changelog' })).toContain('changelog_add');
  expect(await fails('changelog_add', { change: 'Faster' })).toMatch(/^Approval needed/);
  expect((await scratch.json(['approvals']))[0].preview).toContain('+- Faster');
  expect(await fails('changelog_add', { change: 7 })).toMatch(/change: expected string/);

  const alone = await connect(scratch, ['changelog', '--allow', 'write']);
  expect(await alone.toolNames()).toEqual(['changelog_list', 'changelog_add']);
  await alone.ok('changelog_add', { change: 'Faster' });
  expect(await ok('changelog_list')).toBe('- Faster');
  await scratch.cli(['undo']);
  expect(scratch.read('CHANGELOG.md')).toBe('## Unreleased\n');
});

test("another copy's errors and rich output are understood, and effects are enforced", async () => {
  const scratch = new Scratch({ 'a.txt': 'a' });
  scratch.configure(
    'own.mjs',
    `
    import { defineToolset, RichOutput, ToolError, z } from '${contract}';
    console.log('not protocol');
    const tool = (name, run) => ({ name, description: name, input: z.object({}), effects: () => [], run });
    export default defineToolset({ id: 'own', summary: 'A test', modules: [{
      a: tool('picture', async () => new RichOutput([{ type: 'image', data: 'AA==', mimeType: 'image/png' }])),
      b: tool('refuse', async () => { throw new ToolError('Not today.', 'denied'); }),
      c: tool('peek', async (_args, { fs }) => String(await fs.read('a.txt'))),
    }] });`,
  );
  scratch.configure('settings.json', { customToolsets: ['own.mjs'] });
  const { call, fails } = await connect(scratch);
  expect((await call('picture')).content).toEqual([{ type: 'image', data: 'AA==', mimeType: 'image/png' }]);
  expect(await fails('peek')).toContain('a.txt');
  expect(await fails('refuse')).toBe('Not today.');
  expect((await scratch.json(['history']))[0]).toMatchObject({ tool: 'refuse', outcome: 'denied' });
});

test('each broken module is named with its cause, and the rest works', async () => {
  const broken = {
    'syntax.mjs': ['export default {', /Unexpected/],
    'throws.mjs': ['throw new Error("No luck")', /No luck\./],
    'empty.mjs': ['export const a = 1;', /default export/],
    'waits.mjs': ['await 1;', /await at its top level/],
    'input.mjs': [moduleWith('a', 'input: {}'), /tools\[0\]\.input.*zod 4/],
    'effects.mjs': [moduleWith('b', 'effects: undefined'), /tools\[0\]\.effects is required/],
    'name.mjs': [moduleWith('c', "name: 'read_file'"), /already a tool named read_file/],
    'id.mjs': [moduleWith('memory'), /already a toolset memory/],
    'absent.mjs': [undefined, /no such file/],
  };
  const scratch = new Scratch({ 'a.txt': 'a' });
  for (const [name, [source]] of Object.entries(broken)) if (source) scratch.configure(name, source);
  scratch.configure('good.mjs', `\ufeff${moduleWith('good').replaceAll('\n', '\r\n')}`);
  scratch.configure('settings.json', { customToolsets: [...Object.keys(broken), 'good.mjs'] });

  const findings = (await scratch.json(['doctor'])).filter(({ check }) => check === 'toolsets');
  expect(findings.map(({ detail }) => detail)).toEqual([
    ...Object.entries(broken).map(([name, [, cause]]) =>
      expect.stringMatching(`${name} was not loaded.*${cause.source}`),
    ),
    expect.stringMatching(/^good, from/),
  ]);
  expect(await scratch.cli(['call', 'ping'])).toMatchObject({
    status: 0,
    stdout: 'pong\n',
    stderr: expect.stringContaining('throws.mjs'),
  });
  expect(await (await connect(scratch)).ok('read_file', { path: 'a.txt' })).toContain('a');
});
