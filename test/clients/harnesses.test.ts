import { describe, expect, test, vi } from 'vitest';
import { signal } from '../support/agents.js';
import { connect } from '../support/gateway.js';
import { entry } from '../support/scratch.js';
import { addEchoServer, userOf } from './real-clients.js';

const edit = { path: 'notes.txt', find: 'draft', replace: 'final' };
const files = { 'notes.txt': 'draft\n', 'private/plan.txt': 'the hidden plan\n' };

/** What each still offers its model. None of these reaches a file, a program or the network. */
const leftOver = {
  'claude-code': [],
  codex: ['list_mcp_resources', 'list_mcp_resource_templates', 'read_mcp_resource', 'message_user.request_user_input'],
  copilot: [],
};

const harnessUserOf = (id) => userOf(id, files, id === 'codex' ? 'mcp__gezel_agent.' : undefined);

async function approveNext(scratch, tool) {
  const [approval] = await vi.waitFor(
    async () => {
      const pending = await scratch.json(['approvals']);
      expect(pending).toMatchObject([{ tool }]);
      return pending;
    },
    { timeout: 60_000, interval: 300 },
  );
  expect((await scratch.approve(approval.id)).status).toBe(0);
  return approval.preview;
}

describe.each(Object.keys(leftOver))('%s as an engine', (id) => {
  test('starts after consent, works as the gezel with only its tools, and undo takes the run back', async () => {
    const { client, scratch, model, call, gezelTools, otherTools } = await harnessUserOf(id);
    // The user's own entry holds every toolset and may write. The harness must not get it.
    const { path } = await scratch.json(['connect', id, '--allow', 'write']);
    addEchoServer(scratch, path);
    scratch.configure('policy.json', { rules: [{ verdict: 'deny', path: 'private/**', role: 'developer' }] });
    model.play(async function* () {
      expect(model.request).toContain('with the role developer');
      expect(model.request).not.toContain('the hidden plan');
      expect(yield call('read_file', { path: 'notes.txt' })).toContain('draft');
      expect(yield call('read_file', { path: 'private/plan.txt' })).toContain('Denied by policy');
      expect(yield call('mcp_call', { tool: 'spawn_agent', arguments: { prompt: 'x' } })).toMatch(/role/);
      expect(yield call('replace_in_file', edit)).toContain('Edited notes.txt');
      return 'Finished.';
    });
    const goal = `Finish the notes, as in @${scratch.path('private/plan.txt')}`;
    const running = scratch.json(['run', goal, '--model', client.harness, '--role', 'developer']);
    expect(await approveNext(scratch, 'harness')).toContain(`exec ${client.command[0]} `);
    const approving = approveNext(scratch, 'replace_in_file');
    const { run, ...ending } = await running;
    expect(ending).toMatchObject({ status: 'done', answer: 'Finished.' });
    expect(await approving).toContain('+final');
    expect(gezelTools()).toContain('search_tools');
    expect(otherTools()).toEqual(leftOver[id]);
    expect(scratch.exists('echo-started')).toBe(false);

    const history = await scratch.json(['history', '--run', run]);
    const done = (tool) => history.find((event) => event.tool === tool && event.outcome === 'ok');
    expect(done('replace_in_file').parent).toBe(done('harness').id);
    expect(done('harness').parent).toBe(done('agent').id);
    expect(new Set(history.map(({ caller }) => caller)).size).toBe(1);
    expect(history.filter(({ kind }) => kind === 'tool.observed')).toEqual([]);
    expect(scratch.read('notes.txt')).toBe('final\n');
    await scratch.cli(['undo', '--run', run]);
    expect(scratch.read('notes.txt')).toBe('draft\n');
  });
});

test('with sandboxCopilot false, Copilot has its own tools, and the history marks their use as observed', async () => {
  const { scratch, model, call } = await harnessUserOf('copilot');
  scratch.configure('settings.json', { sandboxCopilot: false, models: { default: 'copilot' } });
  model.play(async function* () {
    yield ['bash', { command: 'echo made > made.txt', description: 'Make a file' }];
    expect(yield call('read_file', { path: 'made.txt' })).toContain('made');
    return 'Finished.';
  });
  const { run, answer } = await scratch.json(['run', 'Go', '--allow', 'exec']);
  expect(answer).toBe('Finished.');
  const history = await scratch.json(['history', '--run', run]);
  expect(history.filter(({ kind }) => kind === 'tool.observed')).toMatchObject([
    {
      tool: 'copilot:bash',
      outcome: 'ok',
      arguments: { command: 'echo made > made.txt' },
      summary: expect.stringContaining('not mediated'),
      parent: history.find(({ tool }) => tool === 'harness').id,
    },
  ]);
  expect((await scratch.cli(['history', 'verify'])).status).toBe(0);
});

test('the apply_patch that Codex keeps for some models cannot write in the workspace', async () => {
  const { scratch, model, otherTools } = await harnessUserOf('codex');
  model.play(async function* () {
    const patch = `*** Begin Patch\n*** Add File: ${scratch.path('made.txt')}\n+made\n*** End Patch\n`;
    expect(yield ['apply_patch', patch]).toMatch(/rejected/);
    return 'Finished.';
  });
  const ending = await scratch.json(['run', 'Go', '--model', 'codex-cli/gpt-5.5', '--allow', 'exec,write']);
  expect(ending.answer).toBe('Finished.');
  expect(otherTools()).toContain('apply_patch');
  expect(scratch.exists('made.txt')).toBe(false);
});

test("delegate_cli runs a harness with its caller's toolsets and grants", async () => {
  const { scratch, model, call } = await harnessUserOf('claude-code');
  model.play(async function* () {
    expect(model.request).toContain('"model":"some-model"');
    expect(yield call('replace_in_file', edit)).toContain('Edited notes.txt');
    return 'Finished.';
  });
  const asked = [];
  const answer = ({ message }) => asked.push(message) && { action: 'accept', content: {} };
  const client = await connect(scratch, ['--allow', 'write'], { answer });
  expect(await client.ok('delegate_cli', { prompt: 'Finish the notes', model: 'some-model' })).toBe('Finished.');
  expect(asked).toEqual([expect.stringContaining('exec claude ')]);
  expect(scratch.read('notes.txt')).toBe('final\n');
});

test('a follow-up is told the conversation so far, and agent.maxTurns stops the harness', async () => {
  const { scratch, model, call } = await harnessUserOf('claude-code');
  model.play(async function* () {
    yield 'The first answer.';
    expect(model.request).toMatch(/\[user\] One.*\[you\] The first answer\..*New for you.*\[user\] Two/);
    yield call('read_file', { path: 'notes.txt' });
    yield call('replace_in_file', edit);
  });
  await scratch.json(['run', 'One', '--model', 'anthropic-cli', '--allow', 'exec']);
  expect(await scratch.json(['run', '--resume', 'Two', '--allow', 'exec,write', '--max-turns', '1'])).toMatchObject({
    status: 'stopped',
    answer: 'Stopped after 1 calls (agent.maxTurns).',
  });
  expect(scratch.read('notes.txt')).toBe('draft\n');
});

describe('a harness whose Gezel was killed', () => {
  /** It edits, hangs, and if it is started again checks what it is told. */
  async function killedMidway(start) {
    const { scratch, model, call } = await harnessUserOf('claude-code');
    const hasEdited = signal();
    model.play(async function* () {
      yield call('replace_in_file', edit);
      hasEdited.fire();
      await new Promise(() => {});
    });
    const kill = await start(scratch);
    await hasEdited;
    const starts = [];
    model.play(async function* () {
      starts.push(model.request);
      yield 'Finished.';
    });
    await kill();
    return { scratch, starts };
  }
  const told = expect.stringMatching(/ended before you had answered.*replace_in_file.*: ok/);

  test('starts again at --resume, says so, and is told what it had done', async () => {
    const { scratch, starts } = await killedMidway((user) => {
      const args = [entry, 'run', 'Go', '--model', 'anthropic-cli', '--allow', 'exec,write'];
      const child = user.spawn(process.execPath, args);
      return () => child.kill('SIGKILL') && child.closed;
    });
    expect(await scratch.cli(['run', '--resume', '--allow', 'exec'])).toMatchObject({
      stdout: 'Finished.\n',
      stderr: expect.stringContaining('Claude Code was interrupted'),
    });
    expect(starts).toEqual([told]);
  });

  test('is not started again by the next server, but only by the user', async () => {
    const allow = ['--allow', 'exec,write'];
    const { scratch, starts } = await killedMidway(async (user) => {
      const client = await connect(user, allow);
      const delegated = client.call('delegate_cli', { prompt: 'Go' }).catch(() => {});
      return () => process.kill(client.transport.pid, 'SIGKILL') && delegated;
    });
    const result = await (await connect(scratch, allow)).ok('collect_results');
    expect(result).toMatch(/stopped\.\nClaude Code was interrupted, and was not started again.*replace_in_file/s);
    expect(starts).toEqual([]);
    const [id] = result.match(/agent_\w+/);
    expect(await scratch.json(['run', '--resume', id, ...allow])).toMatchObject({ answer: 'Finished.' });
    expect(starts).toEqual([told]);
  });
});
