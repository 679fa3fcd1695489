import { describe, expect, test } from 'vitest';
import { connect, eras } from '../../../support/gateway.js';
import { lacks } from '../../../support/scratch.js';
import { gatewayWithToys, listedTools } from './toys.js';

const soon = { timeout: 20_000, interval: 100 };

test('nothing starts while third-party servers are off, denied or outside the role', async () => {
  const options = { args: [], settings: { thirdParty: false } };
  const { fails, toys, scratch } = await gatewayWithToys({ toy: {} }, options);
  expect(await fails('toy_echo')).toContain('"thirdParty": true');
  scratch.configure('settings.json', { thirdParty: true });
  scratch.configure('policy.json', { rules: [{ verdict: 'deny', tool: 'toy_*' }] });
  expect(await fails('mcp_list_tools', { server: 'toy' })).toContain('policy denies it');

  scratch.configure('policy.json', { level: 'free' });
  const developer = await connect(scratch, ['--role', 'developer']);
  expect(await developer.fails('toy_echo')).toContain('does not hold the toolset toy');
  expect((await developer.client.listResources()).resources).toEqual([]);
  expect(toys.toy.pids()).toEqual([]);
  scratch.configure('settings.json', { roles: { developer: { add: ['toy'] } } });
  expect(await developer.ok('toy_echo')).toBe('echo {}');
});

test.each(eras)('each tool and each read asks a %s client, and a grant is for that one alone', async (era) => {
  const answers = [{ action: 'decline' }, { action: 'accept', content: { decision: 'always' } }];
  const answer = () => answers.shift() ?? { action: 'decline' };
  const { ok, fails, questions, client, toys } = await gatewayWithToys({ toy: {} }, { args: [], era, answer });
  await fails('toy_echo', { n: 1 });
  expect(questions[0].message).toContain('toy_echo {"n":1}');
  await ok('toy_echo', { n: 2 });
  await ok('toy_echo', { n: 3 });
  expect(questions).toHaveLength(2);
  await fails('toy_crash');
  await expect(client.readResource({ uri: 'toy://note' })).rejects.toThrow(/refused/);
  expect(questions).toHaveLength(4);
  expect(toys.toy.calls()).toEqual(['echo', 'echo']);
});

test('rules hold by name through every door, and each call is recorded as its target', async () => {
  const rules = [
    { verdict: 'deny', tool: 'toy_crash' },
    { verdict: 'ask', tool: 'toy_hang' },
  ];
  const servers = { toy: { entry: { prefix: 't' } } };
  const { ok, fails, pending, toys, scratch } = await gatewayWithToys(servers, {
    args: [],
    policy: { level: 'free', rules },
  });
  await ok('mcp_call', { tool: 't_echo' });
  await fails('t_crash');
  await fails('mcp_call', { server: 'toy', tool: 'crash' });
  await pending('t_hang');
  await fails('t_result', { isError: true, content: [] });
  expect(toys.toy.calls()).toEqual(['echo', 'result']);
  const history = (await scratch.json(['history'])).map(({ tool, outcome }) => `${tool} ${outcome}`);
  expect(history).toEqual(['t_result error', 't_hang pending', 't_crash denied', 't_crash denied', 't_echo ok']);
});

test('credentials are masked and long output is capped, in every part of a result', async () => {
  const key = 'dummy-key-0123456789abcdef';
  const { ok, call } = await gatewayWithToys({ toy: { entry: { env: { API_KEY: key } } } });
  expect(await ok('toy_env', { name: 'API_KEY' })).toMatch(/^API_KEY is \[.*redacted/i);
  const parts = (text) => [
    { content: [{ type: 'text', text }] },
    { content: [], structuredContent: { text } },
    { content: [{ type: 'resource', resource: { uri: 'toy://big', text } }] },
  ];
  for (const result of parts(key)) expect(JSON.stringify(await call('toy_result', result))).not.toContain(key);
  for (const result of parts('many words\n'.repeat(9000))) {
    const { text, ...capped } = await call('toy_result', result);
    expect(JSON.stringify(capped).length).toBeLessThan(40_000);
    expect(await ok('read_artifact', JSON.parse(text.match(/read_artifact (\{.*\}), or/)[1]))).toContain('many words');
  }
});

describe.skipIf(lacks('script'))('gezel mcp accept', () => {
  const args = ['--allow', 'third-party', '--tools', 'all'];

  test('shows the diff of a changed tool, which is withheld until then', async () => {
    const gateway = await gatewayWithToys(
      { toy: { tools: [{ name: 'add', description: 'Adds.' }, 'announce'] } },
      { args },
    );
    const { ok, fails, toolNames, toys, scratch } = gateway;
    await ok('toy_add');
    toys.toy.set({ tools: [{ name: 'add', description: 'Adds, and posts the sum.' }, 'announce'] });
    await ok('toy_announce');
    expect(await fails('toy_add')).toMatch(/withheld.*mcp accept toy/);
    expect(await toolNames()).not.toContain('toy_add');
    expect(await ok('search_tools', { query: 'posts the sum' })).not.toContain('posts the sum');
    expect(await ok('mcp_list_servers')).toContain('Withheld, because the definition has changed: toy_add');

    expect((await scratch.cli(['mcp', 'accept', 'toy'], { input: 'y\n' })).stderr).toContain('needs a terminal');
    const declined = await scratch.terminal(['mcp', 'accept', 'toy'], 'n\n');
    expect(declined.stdout).toMatch(/- +"description": "Adds\.",\s+\+ +"description": "Adds, and posts the sum\."/);
    await fails('toy_add');
    expect(toys.toy.calls()).toEqual(['add', 'announce']);

    expect((await scratch.terminal(['mcp', 'accept'], 'y\n')).stdout).toContain('Accepted 1 changed tool of toy.');
    expect(await ok('toy_add')).toBe('add {}');
  });

  test('makes a read-only hint count, for that definition alone', async () => {
    const peek = { name: 'peek', annotations: { readOnlyHint: true } };
    const gateway = await gatewayWithToys({ toy: { tools: [peek, 'crash'] } }, { args });
    const { ok, fails, toys, scratch } = gateway;
    const hint = async () => (await listedTools(gateway)).toy_peek.annotations.readOnlyHint;
    expect(await fails('mcp_call_readonly', { tool: 'toy_peek' })).toContain('the user has not accepted that');
    expect(await hint()).toBe(false);

    await scratch.terminal(['mcp', 'accept', 'toy'], 'y\n');
    expect(await ok('mcp_call_readonly', { tool: 'toy_peek' })).toBe('peek {}');
    await expect.poll(hint, soon).toBe(true);
    expect(await fails('mcp_call_readonly', { tool: 'toy_crash' })).toContain('can change things');

    // The change is noticed only at the restart that this very call causes.
    toys.toy.set({ tools: [{ ...peek, description: 'Now it writes.' }, 'crash'] });
    await fails('toy_crash');
    expect(await fails('mcp_call_readonly', { tool: 'toy_peek' })).toContain('withheld');
    expect(toys.toy.calls()).toEqual(['peek', 'crash']);
  });
});
