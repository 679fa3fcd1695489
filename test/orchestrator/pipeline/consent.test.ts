import { describe, expect, test } from 'vitest';
import { connect, connectHttp, eras, gatewayWith, serveHttp } from '../../support/gateway.js';
import { envelope, rawClient } from '../../support/raw-client.js';
import { entry, lacks, Scratch } from '../../support/scratch.js';

const append = { path: 'a.txt', content: 'two\n' };
const asking = (options) => gatewayWith({ 'a.txt': 'one\n' }, { args: [], ...options });

describe.skipIf(lacks('script'))('through gezel approve', () => {
  test('the call waits, the user sees the diff, and the approval is used once', async () => {
    const { ok, fails, pending, scratch } = await asking();
    const id = await pending('append_to_file', append);
    expect(await fails('append_to_file', append)).toContain(
      `GEZEL_HOME=${scratch.home} ${process.execPath} ${entry} approve ${id}`,
    );
    expect(await scratch.json(['approvals'])).toMatchObject([
      { id, tool: 'append_to_file', preview: expect.stringContaining(' one\n+two') },
    ]);
    expect((await scratch.approve(id)).stdout).toContain('+two');
    await ok('append_to_file', append);
    expect(await pending('append_to_file', append)).not.toBe(id);
    expect(await fails('job_wait', { id })).toContain('used up');
    expect(scratch.read('a.txt')).toBe('one\ntwo\n');
  });

  test('job_wait runs the stored call, after a restart too, and for one of several racers', async () => {
    const { pending, scratch } = await asking();
    const id = await pending('append_to_file', append);
    const racers = await Promise.all([connect(scratch), connect(scratch)]);
    expect(await racers[0].fails('job_wait', { id, timeoutMs: 0 })).toContain(`Approval needed: ${id}`);
    await scratch.approve(id);
    const results = await Promise.all([...racers, ...racers].map(({ call }) => call('job_wait', { id, timeoutMs: 0 })));
    expect(results.filter(({ isError }) => !isError)).toHaveLength(1);
    expect(scratch.read('a.txt')).toBe('one\ntwo\n');
  });

  test('it binds the caller, the arguments and the file as it was', async () => {
    const { pending, scratch } = await asking();
    const id = await pending('append_to_file', append);
    await scratch.approve(id);
    const other = await connect(scratch, [], { name: 'other' });
    await other.pending('append_to_file', append);
    expect(await other.fails('job_wait', { id })).toContain('no job or approval');
    await pending('append_to_file', { ...append, content: 'three\n' });
    scratch.write('a.txt', 'changed\n');
    expect(await pending('job_wait', { id })).not.toBe(id);
    expect(scratch.read('a.txt')).toBe('changed\n');
  });

  test('always grants writes in the project, until it is revoked', async () => {
    const { ok, fails, pending, scratch } = await asking();
    const id = await pending('append_to_file', append);
    await scratch.approve(id, '--always');
    await ok('append_to_file', append);
    expect(await fails('job_wait', { id })).toContain('used up');
    await ok('write_file', { path: 'b.txt', content: '' });
    await scratch.approve(await pending('write_file', { path: '.envrc', content: '' }), '--always');
    const grants = await scratch.json(['grants']);
    expect(grants).toMatchObject([{ effect: 'write', project: 'work' }]);
    await scratch.cli(['grants', 'revoke', grants[0].id]);
    await pending('write_file', { path: 'c.txt', content: '' });
  });

  test('with no id it goes through the pending ones, and a preview cannot drive the terminal', async () => {
    const { ok, fails, pending, scratch } = await asking();
    const calls = ['x', 'y', 'z'].map((path) => ({ path, content: '\u001b[2Jhidden' }));
    for (const call of calls) await pending('write_file', call);
    const { stdout } = await scratch.terminal(['approve'], 'y\nn not that one\n\n');
    expect(stdout).toContain('\\u001b[2Jhidden');
    await ok('write_file', calls[0]);
    expect(await fails('write_file', calls[1])).toContain('not that one');
    expect(await scratch.json(['approvals'])).toHaveLength(1);
  });

  test('gezel call asks on a terminal', async () => {
    const scratch = new Scratch({ 'a.txt': 'one\n' });
    expect((await scratch.terminal(['call', 'append_to_file', JSON.stringify(append)], 'y\n')).status).toBe(0);
    expect(scratch.read('a.txt')).toBe('one\ntwo\n');
  });
});

test('approving needs a terminal', async () => {
  const { pending, scratch } = await asking();
  const id = await pending('append_to_file', append);
  expect(await scratch.cli(['approve', id], { input: 'y\n' })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('terminal'),
  });
  expect(await pending('append_to_file', append)).toBe(id);
});

test('a refusal’s reason reaches the model', async () => {
  const { fails, pending, scratch } = await asking();
  await scratch.cli(['deny', await pending('append_to_file', append), '--reason', 'use b.txt']);
  expect(await fails('append_to_file', append)).toContain('Their reason: use b.txt');
  expect((await scratch.json(['history']))[0].outcome).toBe('denied');
});

test('an approval expires, and can be withdrawn', async () => {
  const { ok, fails, pending, scratch } = await asking();
  await ok('job_cancel', { id: await pending('append_to_file', append) });
  scratch.configure('settings.json', { limits: { approvalMinutes: 0.0001 } });
  const id = await pending('append_to_file', append);
  expect(await scratch.json(['approvals'])).toEqual([]);
  expect(await fails('job_wait', { id })).toContain('expired');
});

test('an edit that cannot work fails without troubling the user', async () => {
  const { fails, scratch } = await asking();
  expect(await fails('replace_in_file', { path: 'a.txt', find: 'zzz', replace: '' })).toContain('not in a.txt');
  expect(await scratch.json(['approvals'])).toEqual([]);
});

describe.each(
  eras.flatMap((era) => [
    [era, 'stdio'],
    [era, 'http'],
  ]),
)('through elicitation, %s on %s', (era, transport) => {
  test('the user can cancel, refuse with a reason, accept once, and accept for good', async () => {
    const answers = [
      { action: 'cancel' },
      { action: 'decline' },
      { action: 'accept', content: { decision: 'refuse', reason: 'not now' } },
      { action: 'accept', content: {} },
      { action: 'accept', content: { decision: 'always' } },
    ];
    const scratch = new Scratch({ 'a.txt': 'one\n' });
    const options = { era, answer: () => answers.shift() };
    const { ok, fails, pending, questions } = await (transport === 'http'
      ? connectHttp(scratch, await serveHttp(scratch), options)
      : connect(scratch, [], options));
    await pending('append_to_file', append);
    expect(await fails('append_to_file', append)).toContain('refused');
    expect(await fails('append_to_file', append)).toContain('not now');
    for (let time = 0; time < 3; time++) await ok('append_to_file', append);
    expect(questions).toHaveLength(5);
    expect(questions[0].message).toContain('+two');
    expect(scratch.read('a.txt')).toBe('one\ntwo\ntwo\ntwo\n');
  });
});

test('an answer counts only with our signed state, for that call, once', async () => {
  const scratch = new Scratch({ 'a.txt': 'one\n' });
  const { request } = rawClient(scratch);
  const call = (extra) =>
    request('tools/call', {
      name: 'append_to_file',
      arguments: append,
      _meta: envelope({ elicitation: {} }),
      ...extra,
    });
  const inputResponses = { consent: { action: 'accept' } };

  const { resultType, requestState } = (await call({ inputResponses })).result;
  expect(resultType).toBe('input_required');
  expect(
    (await call({ inputResponses, requestState: `${requestState.slice(0, 9)}x${requestState.slice(10)}` })).error.code,
  ).toBe(-32602);
  expect((await call({ inputResponses, requestState, arguments: { ...append, content: 'evil' } })).error.code).toBe(
    -32602,
  );
  expect(scratch.read('a.txt')).toBe('one\n');
  expect((await call({ inputResponses, requestState })).result.content[0].text).toContain('Edited');
  scratch.write('a.txt', 'one\n');
  expect((await call({ inputResponses, requestState })).result.resultType).toBe('input_required');
  expect(scratch.read('a.txt')).toBe('one\n');
});
