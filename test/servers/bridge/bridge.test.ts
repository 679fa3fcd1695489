import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FileLocks } from '../../../orchestrator/store/file-locks.js';
import { connect, gatewayWith } from '../../support/gateway.js';

test('search_tools finds unlisted tools in scope, with their schemas', async () => {
  const { ok, scratch } = await gatewayWith();
  expect(await ok('search_tools', { query: 'compare two files', limit: 1 })).toMatch(
    /^diff_files .*read-only.*\n\{.*"leftPath"/,
  );
  expect(await ok('search_tools', { query: 'mkdir' })).toMatch(/^make_dir/);
  const voorman = await connect(scratch, ['--role', 'voorman']);
  expect(await voorman.ok('search_tools', { query: 'make_dir create a folder' })).not.toContain('make_dir');
});

test('mcp_call is judged and recorded as its target', async () => {
  const policy = {
    rules: [
      { verdict: 'deny', tool: 'make_dir' },
      { verdict: 'allow', tool: 'mcp_call' },
    ],
  };
  const { ok, fails, pending, scratch } = await gatewayWith({ a: 'x' }, { args: [], policy });
  expect(await ok('mcp_call', { tool: 'stat', arguments: '{"path":"a"}' })).toContain('"file"');
  expect(await fails('mcp_call', { tool: 'mkdir', arguments: { path: 'd' } })).toContain('Denied');
  await pending('mcp_call', { tool: 'delete_path', arguments: { path: 'a' } });
  const history = await scratch.json(['history']);
  expect(history.map(({ tool, outcome }) => `${tool} ${outcome}`)).toEqual([
    'delete_path pending',
    'make_dir denied',
    'stat ok',
  ]);
});

test('mcp_call_readonly refuses whatever can change something', async () => {
  const { ok, fails, scratch } = await gatewayWith({ a: 'x' });
  expect(await ok('mcp_call_readonly', { tool: 'read_file', arguments: { path: 'a' } })).toBe('1→x');
  for (const tool of ['rm', 'write_artifact', 'mcp_call', 'job_wait']) {
    expect(await fails('mcp_call_readonly', { tool, arguments: { path: 'a' } })).toContain('can change things');
  }
  expect(scratch.exists('a')).toBe(true);
});

describe('a call that takes too long for a client', () => {
  /** An edit that waits, because this process holds the file's lock. */
  async function blockedEdit(jobAfterMs) {
    const gateway = await gatewayWith({ a: 'old', b: '' }, { settings: { limits: { jobAfterMs } } });
    const { scratch } = gateway;
    await gateway.call('write_file', { path: 'b', content: '' });
    await expect.poll(() => scratch.exists('../home/state/runtime/locks')).toBe(true);
    const locks = new FileLocks(() => join(scratch.home, 'state', 'runtime', 'locks'));
    const release = await new Promise((held) => locks.hold([scratch.path('a')], undefined, () => new Promise(held)));
    scratch.defer(release);
    return { ...gateway, release, edit: (options) => gateway.ok('write_file', { path: 'a', content: 'new' }, options) };
  }

  test('becomes a job that only its caller can follow', async () => {
    const { ok, edit, release, scratch } = await blockedEdit(1000);
    const id = (await edit()).match(/job (call_\w+)/)[1];
    expect(await ok('job_wait', { id, timeoutMs: 10 })).toContain('still running');
    expect(await (await connect(scratch, [], { name: 'other' })).fails('job_wait', { id })).toContain('no job');
    release();
    await expect.poll(() => ok('job_wait', { id }), { timeout: 20_000 }).toContain('Replaced a');
    expect(scratch.read('a')).toBe('new');
  });

  test('can be cancelled, and then changes nothing', async () => {
    const { ok, fails, edit, release, scratch } = await blockedEdit(1000);
    const id = (await edit()).match(/job (call_\w+)/)[1];
    expect(await ok('job_cancel', { id })).toContain('Cancelled');
    release();
    expect(await fails('job_wait', { id })).toContain('Cancelled');
    expect(scratch.read('a')).toBe('old');
  });

  test('ends when the client cancels its request', async () => {
    const { edit, release, scratch } = await blockedEdit(50_000);
    await expect(edit({ signal: AbortSignal.timeout(300) })).rejects.toThrow();
    await expect
      .poll(async () => (await scratch.json(['history']))[0].summary, { timeout: 20_000 })
      .toContain('Cancelled by the client');
    release();
    expect(scratch.read('a')).toBe('old');
  });
});
