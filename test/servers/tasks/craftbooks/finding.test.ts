import { expect, test } from 'vitest';
import { eras, gatewayWith } from '../../../support/gateway.js';
import { repositoryWith } from '../../../support/git.js';

const steps = [{ name: 'Do it', prompt: 'Post to {{channel}}.', terminal: true }];

test('suggests the book for a job, and leaves out one whose requirements are unmet', async () => {
  const { ok, git, scratch } = await repositoryWith({ 'a.txt': 'a' });
  const best = async (query) => (await ok('suggest_craftbook', { query })).match(/^- ([\w-]+)/m)?.[1];
  expect(await best('the login page crashes with an exception')).toBe('fix-bug');
  expect(await best('audit our API for vulnerabilites')).toBe('security-review');
  expect(await best('summarise the contracts in this folder')).toBe('document-digest');
  expect(await best('changelog for 2.0')).toBe('release-notes');
  expect(await ok('suggest_craftbook', { query: 'zxqv' })).toContain('No craftbook fits');

  const requirements = [{ kind: 'github' }, { kind: 'non-main-branch' }];
  scratch.configure('craftbooks/ship.json', { name: 'Ship', steps, requirements });
  expect(await ok('suggest_craftbook', { query: 'ship' })).toContain(
    'need a remote on GitHub or a branch other than main',
  );
  git('remote', 'add', 'origin', 'git@github.com:example/shop.git');
  git('switch', '--create', 'work');
  expect(await best('ship')).toBe('ship');
});

test.each(eras)('craftbooks are prompts for a %s client, and reading one starts nothing', async (era) => {
  const { client, ok, scratch } = await gatewayWith({ '.claude/skills/tidy/SKILL.md': 'Tidy the desk.' }, { era });
  const paramSchema = {
    properties: { channel: { description: 'Where' }, tone: { default: 'dry' } },
    required: ['channel'],
  };
  scratch.configure('craftbooks/announcement.json', { name: 'Announce', command: 'announce', steps, paramSchema });
  scratch.configure('craftbooks/broken.json', '{');
  await ok('import_skill', { source: '.claude/skills/tidy' });

  const { prompts } = await client.listPrompts();
  expect(prompts.map(({ name }) => name)).toEqual(expect.arrayContaining(['announce', 'fix-bug', 'plan', 'tidy']));
  expect(prompts).toHaveLength(10);
  expect(prompts[0].arguments.map(({ name }) => name)).toEqual(['request', 'channel']);
  const { messages } = await client.getPrompt({
    name: 'announce',
    arguments: { request: 'Say "hi"', channel: 'news' },
  });
  const call = JSON.parse(messages[0].content.text.match(/invoke_craftbook with (\{.*\})/)[1]);
  expect(call).toEqual({ craftbookId: 'announcement', description: 'Say "hi"', params: { channel: 'news' } });
  expect(await ok('invoke_craftbook', call)).toMatch(/^\S+\/1 .*Post to news\./s);
  await expect(client.getPrompt({ name: 'fixbug' })).rejects.toThrow('Did you mean fix-bug?');
});

test('a role that cannot start craftbooks is offered none', async () => {
  const { client } = await gatewayWith({}, { args: ['--role', 'researcher'] });
  expect((await client.listPrompts()).prompts).toEqual([]);
});
