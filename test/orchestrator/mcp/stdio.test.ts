import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client as LegacyClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { countTokens } from 'gpt-tokenizer';
import { expect, test } from 'vitest';
import { coreTools } from '../../../registry/core-list.js';
import { connect, eras, gatewayWith } from '../../support/gateway.js';
import { envelope, rawClient } from '../../support/raw-client.js';
import { entry, repository, Scratch } from '../../support/scratch.js';

const manifest = JSON.parse(readFileSync(join(repository, 'dist/manifest.json'), 'utf8'));

test.each(eras)('a %s client gets the core list within 4,500 tokens, and can call unlisted tools', async (era) => {
  const { client, ok } = await gatewayWith({ a: 'x' }, { era });
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(
    coreTools.filter((name) => manifest.tools.some((tool) => tool.name === name)),
  );
  expect(countTokens(JSON.stringify(tools))).toBeLessThanOrEqual(4500);
  expect(client.getInstructions()).toContain('history');
  expect(await ok('stat', { path: 'a' })).toContain('file');
});

test('the settings can pin more tools', async () => {
  const { toolNames } = await gatewayWith({}, { settings: { tools: { pin: ['diff_files'] } } });
  expect((await toolNames()).at(-1)).toBe('diff_files');
});

test('a toolset served alone lists its own tools, under the same pipeline', async () => {
  const { toolNames, fails, pending } = await gatewayWith({ a: '' }, { args: ['workspace-fs-write'] });
  expect((await toolNames()).sort()).toEqual(
    manifest.toolsets.find(({ id }) => id === 'workspace-fs-write').tools.toSorted(),
  );
  expect(await fails('read_file', { path: 'a' })).toContain('offers only workspace-fs-write');
  await pending('delete_path', { path: 'a' });
});

test('a client on the 1.x SDK works', async () => {
  const scratch = new Scratch({ a: 'x' });
  const client = new LegacyClient({ name: 'old', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [entry, 'serve', '--tools', 'all'],
      cwd: scratch.workspace,
      env: scratch.env,
    }),
  );
  scratch.defer(() => client.close());
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('diff_files');
  expect((await client.callTool({ name: 'read_file', arguments: { path: 'a' } })).content).toEqual([
    { type: 'text', text: '1→x' },
  ]);
});

test.each(['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'])(
  'revision %s is spoken',
  async (protocolVersion) => {
    const { request } = rawClient(new Scratch());
    const { result } = await request('initialize', {
      protocolVersion,
      capabilities: {},
      clientInfo: { name: 'c', version: '1' },
    });
    expect(result.protocolVersion).toBe(protocolVersion);
    expect((await request('tools/call', { name: 'list_dir' })).result.content[0].text).toBe('[No entries.]');
  },
);

test('a malformed or oversized message gets an error, and the server goes on', async () => {
  const { sendLine, request, child } = rawClient(new Scratch());
  expect((await sendLine('{oops')).error.code).toBe(-32700);
  const huge = await request('tools/call', {
    name: 'write_file',
    arguments: { path: 'a', content: 'x'.repeat(33 * 1024 * 1024) },
  });
  expect(huge).toMatchObject({ id: 1, error: { message: expect.stringContaining('32 MiB') } });
  expect((await request('tools/list', { _meta: envelope() })).result.tools.length).toBeGreaterThan(0);
  child.stdin.end();
  expect(await child.closed).toEqual([0, null]);
});

test.each(eras)('started in the user’s home, it takes the workspace that a %s client names', async (era) => {
  const scratch = new Scratch({ a: 'x', '../user/private': '' });
  const cwd = scratch.userHome;
  const byRoots = await connect(scratch, [], { era, cwd, roots: [{ uri: pathToFileURL(scratch.workspace).href }] });
  const byVariable = await connect(scratch, [], { era, cwd, env: { WORKSPACE_FOLDER_PATHS: scratch.workspace } });
  const unnamed = await connect(scratch, ['--allow', 'write'], { era, cwd });
  expect([await byRoots.ok('list_dir'), await byVariable.ok('list_dir'), await unnamed.ok('list_dir')]).toEqual([
    'a (1 B)',
    'a (1 B)',
    '[No entries.]',
  ]);
  await unnamed.ok('write_file', { path: 'b', content: '' });
  expect(scratch.exists('../home/projects/default/workspace/b')).toBe(true);
});
