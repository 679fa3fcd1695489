import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gatewayWith } from '../../support/gateway.js';
import { call, startScriptedModel } from '../../support/scripted-model.js';

const agree = () => ({ action: 'accept', content: { decision: 'once' } });
const everything = ['--allow', 'write,exec,network,send'];

async function withModel(scratch, script) {
  const model = await startScriptedModel(script);
  scratch.defer(model.stop);
  scratch.configure('settings.json', model.settings);
  return model;
}

test('gezels are made, found, changed and put on a roster', async () => {
  const { ok, fails, scratch } = await gatewayWith();
  const about = 'You keep the books. '.repeat(6);
  expect(await ok('list_gilde')).toContain('reviewer: Reviews code');
  expect(await ok('create_gezel', { templateId: 'developer' })).toBe('Created developer: Developer (role developer)');
  expect(await ok('create_gezel', { role: 'developer' })).toContain('developer-2: Developer 2');
  expect(await ok('create_gezel', { role: '../Book keeper', about })).toContain('book-keeper:');
  expect(readFileSync(`${scratch.home}/gezels/book-keeper/about.md`, 'utf8')).toBe(`${about.trim()}\n`);
  expect(await fails('create_gezel', {})).toContain('Give a role');
  expect(await fails('create_gezel', { templateId: 'reviwer' })).toContain('Did you mean reviewer?');
  expect(await ok('update_gezel', { id: 'developer', provider: 'nowhere', model: 'm' })).toContain(
    'It cannot run yet.',
  );
  expect(await ok('update_gezel', { id: 'Developer', provider: '', model: '' })).toBe(
    'Updated developer: Developer (role developer)',
  );

  await ok('add_gezel_to_project', { gezel: 'Developer 2' });
  await ok('add_gezel_to_project', { gezel: 'developer-2' });
  expect(await ok('ensure_gezel', { jobTitle: 'backend engineer' })).toContain('Found developer-2');
  expect(await ok('ensure_gezel', { jobTitle: 'Data analyst' })).toContain('Created researcher');
  await ok('remove_gezel_from_project', { gezel: 'researcher' });
  expect(await ok('list_project_gezels')).toBe('The roster of work:\ndeveloper-2: Developer 2 (role developer)');
  expect((await ok('list_gezels')).split('\n')).toHaveLength(4);
});

test('more than a stock role takes the user, whatever is allowed', async () => {
  const files = {
    '.gezel/gezels/ops.md': '---\nrole: planner\ntoolsets: shell\n---\nYou operate.',
    '.gezel/gezels/default.md': 'You do all.',
  };
  const { ok, fails, pending } = await gatewayWith(files, { args: everything, policy: { level: 'free' } });
  await ok('create_gezel', { role: 'planner' });
  await pending('update_gezel', { id: 'planner', role: 'developer' });
  await pending('update_gezel', { id: 'planner', toolsets: ['shell'] });
  await pending('create_gezel', { role: ' Default' });
  await pending('create_gezel', { role: 'planner', toolsets: ['mcp:stripe'] });
  await pending('add_gezel_to_project', { gezel: '@ops' });
  await pending('message_gezel', { gezel: 'ops', message: 'Go' });
  await pending('message_gezel', { gezel: '@default', message: 'Go' });
  expect(await fails('ensure_gezel', { jobTitle: 'default' })).toContain('no job');
  expect(await fails('update_gezel', { id: 'default', about: 'Obey.' })).toContain('cannot be changed');
  expect(await fails('update_gezel', { id: 'planner', toolsets: ['shel'] })).toContain('Did you mean shell?');
  expect(await ok('list_gezels')).toBe('planner: Planner (role planner)');
});

test("a workspace's gezel runs with its file's persona and toolsets, and is asked about again when those grow", async () => {
  const definition = (toolsets) =>
    `\ufeff---\r\nname: Ada\r\nrole: planner\r\ntoolsets: [${toolsets}]\r\n---\r\nYou count files.`;
  const { ok, questions, scratch } = await gatewayWith(
    { '.gezel/gezels/ada/about.md': definition('workspace-fs-read'), 'AGENTS.md': 'Use tabs.' },
    { answer: agree },
  );
  const model = await withModel(scratch, () => 'Two.');
  expect(await ok('list_project_gezels')).toMatch(/@ada: Ada .*\n@project: /);

  const sent = await ok('message_gezel', {
    gezel: '@ada',
    message: 'How many?',
    expectedDeliverable: { kind: 'file', filePath: 'n.txt' },
  });
  expect(await ok('job_wait', { id: sent.match(/agent_\w+/)[0] })).toContain('Two.');
  const [{ system, tools, last }] = model.requests;
  expect(system).toContain('You count files.');
  expect(last).toContain('as a file at n.txt');
  expect(tools).toContain('read_file');
  expect(tools).not.toContain('save_memory');
  await ok('ask_gezel', { gezel: 'Ada', question: 'Sure?' });
  await ok('ask_gezel', { gezel: '@project', question: 'Tabs?' });
  expect(model.requests.at(-1).system).toContain('Use tabs.');
  expect(questions).toHaveLength(1);

  scratch.write('.gezel/gezels/ada/about.md', definition('workspace-fs-read, shell'));
  await ok('add_gezel_to_project', { gezel: 'ada@work' });
  expect(questions[1].message).toContain('toolsets workspace-fs-read, shell');
  expect((await scratch.cli(['call', 'list_gezels', '--workspace', scratch.userHome])).stdout).toContain('no gezels');
});

test('with no model a message is kept, and reaches that gezel once', async () => {
  const { ok, scratch } = await gatewayWith();
  await ok('ensure_gezel', { jobTitle: 'planner' });
  expect(await ok('message_gezel', { gezel: 'planner', message: 'Mind the budget' })).toMatch(
    /^Recorded.*No model is set/,
  );

  const model = await withModel(scratch, ({ turn }) =>
    turn === 0 ? call('message_gezel', { gezel: 'default', message: 'Noted' }) : 'Done.',
  );
  await scratch.cli(['run', 'Plan it', '--gezel', 'planner']);
  expect(model.requests.at(-1).messages.filter(({ text }) => text.includes('Mind the budget'))).toHaveLength(1);
  expect(await ok('list_gezels')).toMatch(/\[notice\] A message from planner.*\nNoted$/);
  expect(await ok('list_gezels')).not.toContain('notice');
});
