import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connect, connectHttp, eras, gatewayWith, serveHttp } from '../support/gateway.js';
import { repository, Scratch } from '../support/scratch.js';

const { toolsets, tools } = JSON.parse(readFileSync(join(repository, 'dist/manifest.json'), 'utf8'));

/** For each toolset with tools of its own, a call that is quick and reaches nothing outside. It need not succeed. */
const probes = {
  archives: ['list_archive', { path: 'absent.zip' }],
  artifacts: ['list_artifacts'],
  audio: ['transcribe_audio', { audio: { artifactPath: 'absent.wav' } }],
  'browser-automation': ['run_playwright_script', { path: 'absent.ts' }],
  chains: ['chain_list'],
  checkpoints: ['checkpoint_save'],
  clipboard: ['pbcopy', { text: 'x' }],
  'code-execution': ['list_packages'],
  'code-intel': ['list_file_issues'],
  craftbooks: ['craftbook_read'],
  'doc-intel': ['read_doc_as_markdown', { path: 'absent.pdf' }],
  documents: ['list_documents'],
  'entity-intel': ['find_entity'],
  git: ['run_git', { subcommand: 'status' }],
  'git-write': ['git', { action: 'add', paths: ['absent'] }],
  handboek: ['how_do_i', { question: 'undo' }],
  history: ['search_history'],
  'image-intel': ['describe_folder'],
  images: ['read_image_metadata', { path: 'absent.png' }],
  interaction: ['ask_gezel', { gezel: 'absent', question: 'Why?' }],
  'mcp-bridge': ['mcp_list_servers'],
  memory: ['list_memories'],
  messaging: ['twitter_user_info', { username: 'absent' }],
  'role-delegation': ['consult_reviewer', { question: 'Why?' }],
  'role-delegation-escalation': ['consult_voorman', { question: 'Why?' }],
  'security-intel': ['scan_findings'],
  shell: ['pwd'],
  skills: ['skill'],
  tasks: ['list_tasks'],
  'team-management': ['list_gezels'],
  todo: ['set_reminder'],
  videos: ['generate_video', { prompt: 'x' }],
  web: ['web_search', { query: 'x' }],
  workers: ['check_workers'],
  'workspace-fs-read': ['list_dir'],
  'workspace-fs-write': ['make_dir', { path: 'made' }],
};

test('every toolset is a server of its own, on stdio and over HTTP', async () => {
  const scratch = new Scratch();
  const available = (await scratch.json(['tools'])).filter((tool) => tool.available).map(({ name }) => name);
  const served = await serveHttp(scratch);
  for (const [index, toolset] of toolsets.entries()) {
    const expected = toolset.tools.filter((name) => available.includes(name)).sort();
    const options = { era: eras[index % 2] };
    const clients = await Promise.all([
      connect(scratch, [toolset.id]),
      connectHttp(scratch, { ...served, url: `${served.url}/${toolset.id}` }, options),
    ]);
    for (const { toolNames, client } of clients) {
      expect((await toolNames()).sort(), toolset.id).toEqual(expected);
      await client.close();
    }
  }
}, 120_000);

test('every toolset can be mounted behind the gateway', async () => {
  // Jobs belong to the process that runs them, and the others here only select from `tasks`.
  const homes = new Set(tools.map(({ toolset }) => toolset).filter((id) => id !== 'jobs'));
  expect(Object.keys(probes)).toEqual([...homes].sort());

  const allowAll = ['--allow', 'write,exec,network,send'];
  const far = new Scratch();
  far.configure('policy.json', { rules: [{ verdict: 'deny', tool: 'pbcopy' }] });
  const { url, token } = await serveHttp(far, ['--no-tls', ...allowAll]);
  const mounts = Object.fromEntries([...homes].map((id) => [id, { url: `${url}/${id}`, token }]));
  const { call } = await gatewayWith({}, { args: allowAll, settings: { mounts } });
  for (const [tool, args] of Object.values(probes)) await call(tool, args);

  const arrived = (await far.json(['history', '--limit', '200'])).map(({ tool }) => tool);
  expect(Object.values(probes).filter(([tool]) => !arrived.includes(tool))).toEqual([]);
});
