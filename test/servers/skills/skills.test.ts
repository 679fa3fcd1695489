import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gatewayWith } from '../../support/gateway.js';

const skill = (name, body, description = 'For tests') =>
  `---\nname: ${name}\ndescription: ${description}\n---\n${body}\n`;

test("the workspace's skills hide the home's, and those the built-in ones", async () => {
  const { ok, fails, scratch } = await gatewayWith({
    '.gitignore': '.claude\n',
    '.claude/skills/deploy/SKILL.md': skill('deploy', 'Ship it.'),
    '.claude/skills/deploy/notes/hosts.md': 'Two hosts.',
    '.kuzy/skills/triage.md': '# Triage\n\nSort the reports.',
  });
  scratch.configure('skills/deploy/SKILL.md', skill('deploy', 'From the home.'));
  scratch.configure('skills/mine/dev/SKILL.md', skill('dev-mode', 'My way.'));

  expect((await ok('skill')).split('\n').map((line) => line.split(':')[0])).toEqual([
    'deploy (.claude/skills/deploy/SKILL.md)',
    'triage (.kuzy/skills/triage.md)',
    "dev-mode (the home's skills/mine/dev/SKILL.md)",
    'deep-research (built-in)',
    'landing-page (built-in)',
    'reddit-commenter (built-in)',
  ]);
  expect(await ok('skill', { name: 'Deploy' })).toMatch(/Ship it\.\n\n\[Its other files.*: notes\/hosts\.md\]$/);
  expect(await ok('skill', { name: 'deploy', file: 'notes/hosts.md' })).toBe('Two hosts.');
  expect(await fails('skill', { name: 'deploy', file: '../../../.gitignore' })).toContain('is not in the folder');
  expect(await fails('skill', { name: 'deploi' })).toContain('Did you mean deploy?');
});

test('files are read as people save them, and one that is broken, withheld or outside hides no other', async () => {
  const { ok, scratch } = await gatewayWith(
    {
      '.claude/skills/a/SKILL.md': Buffer.from(
        `\ufeff${skill('wide', 'Één.\nTwee.', 'Use when: asked').replaceAll('\n', '\r\n')}`,
        'utf16le',
      ),
      '.claude/skills/b/SKILL.md': '---\nname: "open\n---\nText',
      '.claude/skills/private/SKILL.md': skill('private', 'Hidden.'),
      'shared/c/SKILL.md': skill('linked', 'Reached.'),
      'shared/c/more.md': 'More.',
    },
    { policy: { rules: [{ verdict: 'deny', path: '.claude/skills/private/**' }] } },
  );
  scratch.write('../outside/SKILL.md', skill('outside', 'Beyond the wall.'));
  symlinkSync(scratch.path('shared/c'), scratch.path('.claude/skills/c'), 'junction');
  symlinkSync(scratch.path('../outside'), scratch.path('.claude/skills/d'), 'junction');

  const listing = await ok('skill');
  expect(listing).toContain('wide (.claude/skills/a/SKILL.md): Use when: asked');
  expect(listing).toMatch(/Skipped \.claude\/skills\/b\/SKILL\.md, line \d/);
  expect(listing).not.toMatch(/private|outside/);
  expect(await ok('skill', { name: 'wide' })).toMatch(/\n\nÉén\.\nTwee\.$/);
  expect(await ok('skill', { name: 'linked' })).toMatch(/Reached\.\n\n.*: more\.md\]$/);
});
