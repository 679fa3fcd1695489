import { expect, test } from 'vitest';
import { scriptForShell } from '../../../../servers/tasks/craftbooks/shell-blocks.js';
import { gatewayWith } from '../../../support/gateway.js';

const block = (lines) => `\`\`\`bash\n${lines}\n\`\`\``;
const release = `---
name: release
description: Cut a release
triggers: [ship it]
allowed-tools: Bash
---
Be careful.
## Phase 1: Prepare
${block('git tag v1 | tee log\n## Step 9: not a heading')}
## Step 2 - Announce
Tell them.
## Notes
The end.`;

test('a prose skill becomes a project craftbook at once, with its numbered headings as steps', async () => {
  const { ok, pending, scratch } = await gatewayWith({
    '.claude/skills/release/SKILL.md': `\ufeff${release.replaceAll('\n', '\r\n')}`,
    '.gstack/skills/one/SKILL.md': '## 1. Only\nJust this.',
  });
  expect(await ok('import_skill')).toMatch(/^2 skills.*\n- .claude\/skills\/release\/SKILL.md: release. Cut a release/);
  const source = '.claude/skills/release/SKILL.md';
  await ok('import_skill', { source });
  const book = JSON.parse(await ok('craftbook_read', { craftbook: 'release', format: 'json' }));
  expect(book).toEqual({
    id: 'release',
    name: 'release',
    description: 'Cut a release',
    triggers: ['ship it'],
    entryStepId: 'prepare',
    steps: [
      { id: 'prepare', name: 'Prepare', prompt: expect.stringMatching(/^Be careful.\n```bash\ngit tag/) },
      { id: 'announce', name: 'Announce', prompt: 'Tell them.\n## Notes\nThe end.', terminal: true },
    ],
  });
  expect(await ok('import_skill', { source: '.gstack/skills/one' })).toContain('1. one: one (entry; terminal)');
  expect(await ok('list_craftbooks', { filter: 'cut a' })).toContain('(project, 2 steps)');

  await ok('import_skill', { source });
  scratch.write(source, `${release}\nMore.`);
  await pending('import_skill', { source });
});

test('a skill with scripts or a persona waits for the user, and its script then runs', async () => {
  const files = {
    'a/SKILL.md': `Look first.\n${block('# what is here\nls docs\ncat docs/a.txt\necho "it\'s done"')}`,
    'b/SKILL.md': 'You are a pirate captain.',
    'docs/a.txt': 'Inside.',
  };
  const answer = ({ message }) =>
    message.includes('persona') ? { action: 'decline' } : { action: 'accept', content: {} };
  const { ok, fails, questions } = await gatewayWith(files, { answer });
  await fails('import_skill', { source: 'b' });
  expect(await fails('craftbook_read', { craftbook: 'b' })).toContain('No craftbook b');
  await ok('import_skill', { source: 'a' });
  expect(questions[1].message).toContain('brings 1 script');
  const [ref] = (await ok('invoke_craftbook', { craftbookId: 'a' })).split(' ');
  expect(await ok('read_task_notes', { ref })).toMatch(/a\.txt\s+Inside\.\s+it's done/);
});

test('only plain lines become a script', () => {
  expect(scriptForShell('s', 'npm test\npnpm run lint -- --fix')).toContain('{"script":"lint","args":["--fix"]}');
  const prose = [
    'npm install',
    'npm run a && rm b',
    'echo $HOME',
    'echo "`id`"',
    'cat a > b',
    'cat ../a',
    'ls *.ts',
    '# nothing',
  ];
  expect(prose.filter((line) => scriptForShell('s', line))).toEqual([]);
  expect(scriptForShell('s', 'ls\ncurl example.com')).toBeUndefined();
});
