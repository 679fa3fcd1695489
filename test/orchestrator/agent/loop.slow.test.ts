import { describe, expect, test } from 'vitest';
import { scratchWithModel, signal, turns } from '../../support/agents.js';
import { connect } from '../../support/gateway.js';
import { entry, lacks, Scratch } from '../../support/scratch.js';
import { call, wireFormats } from '../../support/scripted-model.js';

const append = (content) => call('append_to_file', { path: 'log', content });
const resultsIn = ({ messages }) => messages.filter(({ role }) => role === 'tool').map(({ text }) => text);

describe.each(wireFormats)('on the %s format', (type) => {
  test('a run reads, edits and answers, as a tree of calls that undo reverses', async () => {
    const script = turns(
      ['Let me look.', call('read_file', { path: 'a.txt' }), call('read_file', { path: 'b.txt' })],
      call('replace_in_file', { path: 'a.txt', find: 'one', replace: 'three' }),
      'All done.',
    );
    const files = { 'a.txt': 'one\n', 'b.txt': 'two\n', 'AGENTS.md': 'Indent with tabs.' };
    const { scratch, requests } = await scratchWithModel(script, { type, files });
    await scratch.cli(['call', 'save_memory', '{"text": "The sum belongs in a.txt"}']);
    const { status, stdout, stderr } = await scratch.cli(['run', 'Work out the sum', '--allow', 'write']);

    expect({ status, stdout }).toEqual({ status: 0, stdout: 'All done.\n' });
    expect(stderr).toMatch(/Let me look\.\n· read_file {"path":"a.txt"}/);
    expect(requests[0].system).toMatch(/Indent with tabs.*The sum belongs in a.txt/s);
    expect(resultsIn(requests[1])).toEqual(['1→one', '1→two']);
    expect(scratch.read('a.txt')).toBe('three\n');

    const [root, ...below] = await scratch.json(['history', '--run', stderr.match(/run_\w+/)[0]]);
    expect(root).toMatchObject({ tool: 'agent', caller: 'default', outcome: 'ok' });
    expect(below.map(({ parent }) => parent)).toEqual(Array(4).fill(root.id));
    await scratch.cli(['undo', '--run', root.run]);
    expect(scratch.read('a.txt')).toBe('one\n');
  });

  test('rate limits, faults and broken streams are tried again, and bad arguments go back to the model', async () => {
    const faults = [{ status: 429 }, { status: 503 }, { reply: append('lost'), breaksOff: true }];
    const script = turns(
      () => faults.shift() ?? [call('read_file', '{"path": '), call('read_file', { pth: 'a' }), call('reed_file')],
      { reply: call('write_file', '{"path": "a", "content": "lo'), isCut: true },
      'Sorry.',
    );
    const { scratch, requests } = await scratchWithModel(script, { type, files: { log: '' } });
    expect((await scratch.cli(['run', 'Go', '--allow', 'write'])).stdout).toBe('Sorry.\n');
    expect(resultsIn(requests.at(-1))).toEqual([
      expect.stringContaining('must be one JSON object'),
      expect.stringContaining('path'),
      expect.stringContaining('Did you mean read_file?'),
      expect.stringContaining('reached its limit'),
    ]);
    expect(scratch.read('log')).toBe('');
  });
});

test('with no model it says how to set one, Ollama first', async () => {
  const { status, stderr } = await new Scratch().cli(['run', 'Hello']);
  expect(status).toBe(1);
  expect(stderr).toMatch(/No model is set.*Ollama.*"providers"/s);
});

test('a refused key ends the run at once, with the fix', async () => {
  const { scratch, requests } = await scratchWithModel(() => ({ status: 401 }));
  expect(await scratch.cli(['run', 'Go'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('providers.local.apiKey'),
  });
  expect(requests).toHaveLength(1);
});

test('a call that is repeated in vain gets a warning, and then ends the run', async () => {
  const { scratch, requests } = await scratchWithModel(() => call('read_file', { path: 'absent' }));
  expect(await scratch.json(['run', 'Go'])).toMatchObject({
    status: 'stopped',
    answer: expect.stringContaining('kept calling read_file'),
  });
  expect(requests.map(({ last }) => last.includes('same result'))).toEqual([false, false, false, true, true, true]);
});

test.each([
  [{ maxTurns: 2 }, 'after 2 turns'],
  [{ maxTokens: 10 }, 'agent.maxTokens'],
  [{ maxMinutes: 0.02 }, 'agent.maxMinutes'],
])('a run stops at %o, and can go on', async (agent, reason) => {
  let isWaiting = 'maxMinutes' in agent;
  const script = ({ turn }) => (isWaiting ? signal() : turn < 2 ? append(`${turn}`) : 'Done.');
  const { scratch } = await scratchWithModel(script, { files: { log: '' }, settings: { agent } });
  const stopped = await scratch.cli(['run', 'Go', '--allow', 'write']);
  expect(stopped).toMatchObject({ status: 1, stderr: expect.stringContaining(reason) });

  isWaiting = false;
  scratch.configure('settings.json', { ...JSON.parse(scratch.read('../home/settings.json')), agent: {} });
  expect(
    (await scratch.cli(['run', '--resume', stopped.stderr.match(/agent_\w+/)[0], '--allow', 'write'])).stdout,
  ).toBe('Done.\n');
  expect(scratch.read('log')).toBe('01');
});

test.each([
  ['before the window fills', 12_000, Number.POSITIVE_INFINITY],
  ['when the provider says that it is full', 1_000_000, 20_000],
])('the conversation is condensed %s', async (_when, contextTokens, maxChars) => {
  let reads = 0;
  const script = ({ tools, messages }) => {
    if (tools.length === 0) return `Goal: ${messages[0].text.match(/the secret word/)}. Read ${reads} files.`;
    if (JSON.stringify(messages).length > maxChars) return { status: 400, message: 'prompt is too long' };
    return reads < 12 ? call('read_file', { path: 'big', startLine: ++reads }) : messages[0].text;
  };
  const files = { big: 'a line of text\n'.repeat(200) };
  const { scratch, requests } = await scratchWithModel(script, { files, settings: { agent: { contextTokens } } });
  expect((await scratch.cli(['run', 'Find the secret word'])).stdout).toMatch(/^\[summary\].*Goal: the secret word/s);
  expect(Math.max(...requests.map(({ messages }) => JSON.stringify(messages).length))).toBeLessThan(30_000);
});

test.each(['SIGINT', 'SIGKILL'])(
  'after %s in the middle of a command, a resumed run repeats no change',
  async (how) => {
    const script = turns(
      [append('1'), call('run_shell', { command: 'printf 2 >> log; sleep 30' }), append('3')],
      (request) => resultsIn(request)[1],
    );
    const { scratch } = await scratchWithModel(script, { files: { log: '' } });
    const child = scratch.spawn(process.execPath, [entry, 'run', 'Go', '--allow', 'write,exec']);
    await expect.poll(() => scratch.read('log'), { timeout: 30_000 }).toBe('12');
    expect((await scratch.cli(['run', '--resume'])).stderr).toContain('still running in another process');
    child.kill(how);
    expect((await child.closed)[0]).toBe(how === 'SIGINT' ? 1 : null);
    expect(await scratch.json(['sessions'])).toMatchObject([{ status: 'interrupted' }]);

    const { stdout } = await scratch.cli(['run', '--resume', '--allow', 'write,exec']);
    expect(stdout).toContain('may or may not have taken effect');
    expect(scratch.read('log')).toBe('123');
  },
);

test.skipIf(lacks('script'))('approvals are asked inline, and a reason reaches the model', async () => {
  const script = turns(append('1'), append('2'), ({ last }) => last);
  const { scratch } = await scratchWithModel(script, { files: { log: '' } });
  const { stdout } = await scratch.terminal(['run', 'Go'], 'y\nn once is enough\n');
  expect(stdout).toMatch(/\+1.*Approve ask_.*Their reason: once is enough/s);
  expect(scratch.read('log')).toBe('1');
});

test('a chat keeps its conversation, which can be resumed and searched', async () => {
  const { scratch } = await scratchWithModel(({ messages }) => `I have ${messages.length}.`);
  expect((await scratch.cli(['chat'], { input: 'The walrus is late\n\nAnd now?\n' })).stdout).toBe(
    'I have 1.\nI have 3.\n',
  );
  expect((await scratch.cli(['chat', '--resume'], { input: 'Again\n/exit\nUnread\n' })).stdout).toBe('I have 5.\n');

  const search = (args, ...options) => scratch.cli(['call', 'search_sessions', JSON.stringify(args), ...options]);
  const { ok } = await connect(scratch);
  expect(await ok('search_sessions', { q: 'a "walrus' })).toMatch(/agent_\w+ \[work\] to default: The walrus is late/);
  scratch.configure('settings.json', { roles: { developer: { add: ['history'] } } });
  expect((await search({ q: 'walrus', project: 'default' }, '--role', 'developer')).stderr).toContain(
    'team-management',
  );
});

test('a checkpoint rewinds the files and the conversation together', async () => {
  const script = (request) =>
    request.last.includes('Went back')
      ? JSON.stringify([...resultsIn(request), request.last])
      : turns(
          [append('kept'), call('checkpoint_save', { name: 'safe' })],
          [append(' lost'), call('write_file', { path: 'new/file', content: 'x' })],
          call('checkpoint_restore', { note: 'That way is a dead end.' }),
        )(request);
  const { scratch } = await scratchWithModel(script, { files: { log: '' } });
  const seen = JSON.parse((await scratch.cli(['run', 'Go', '--allow', 'write'])).stdout);
  expect(seen).toEqual([
    expect.stringContaining('+kept'),
    'Saved the checkpoint safe.',
    expect.stringContaining('dead end'),
  ]);
  expect([scratch.read('log'), scratch.exists('new')]).toEqual(['kept', false]);
});
