import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect } from 'vitest';
import { formatOf } from '../../orchestrator/cli/clients/config-formats.js';
import { repository, Scratch, writeWithFolders } from '../support/scratch.js';
import { scriptedProvider } from './scripted-provider.js';

const packages = join(repository, 'test/clients/node_modules');
// Claude Code's own launcher is put in place by an install script, which is not run.
const folders = [join(packages, `@anthropic-ai/claude-code-linux-${process.arch}`), join(packages, '.bin')];

/**
 * Each client: how to point it at a model, how to run one prompt with Gezel's tools allowed, and how it names them.
 * `ownTools` are its own for commands, files and the web.
 */
export const realClients = {
  'claude-code': {
    harness: 'anthropic-cli',
    command: ['claude', '-p', 'Go', '--allowedTools', 'mcp__gezel'],
    prefix: 'mcp__gezel__',
    ownTools: ['Bash', 'Edit', 'Read', 'WebFetch', 'Write'],
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'dummy',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      ENABLE_TOOL_SEARCH: 'false',
    }),
  },
  codex: {
    harness: 'codex-cli',
    command: ['codex', 'exec', '--skip-git-repo-check', 'Go'],
    prefix: 'mcp__gezel.',
    ownTools: ['exec_command', 'view_image', 'web_search'],
    env: () => ({ SCRIPTED_KEY: 'dummy' }),
    files: (url) => ({
      '.codex/config.toml': [
        'model = "scripted"',
        'model_provider = "scripted"',
        '',
        '[model_providers.scripted]',
        'name = "scripted"',
        `base_url = "${url}/v1"`,
        'env_key = "SCRIPTED_KEY"',
        'wire_api = "responses"\n',
      ].join('\n'),
    }),
  },
  copilot: {
    harness: 'copilot',
    command: ['copilot', '-p', 'Go', '--silent', '--allow-tool=gezel'],
    prefix: 'gezel-',
    ownTools: ['bash', 'view', 'create', 'edit'],
    env: (url) => ({
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: 'dummy',
      COPILOT_MODEL: 'scripted',
      // It unpacks itself at its first start in a home, which takes seconds.
      COPILOT_CACHE_HOME: join(packages, '.cache/copilot'),
    }),
  },
  gemini: {
    command: ['gemini', '-m', 'gemini-2.5-flash', '--approval-mode', 'yolo', '-p', 'Go'],
    prefix: 'mcp_gezel_',
    ownTools: ['run_shell_command', 'read_file', 'replace', 'write_file', 'web_fetch'],
    env: (url) => ({ GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: 'true' }),
    files: () => ({
      '.gemini/settings.json': `${JSON.stringify({ security: { auth: { selectedType: 'gemini-api-key' } } }, null, 2)}\n`,
    }),
  },
};

/** A scratch user who has this client installed and pointed at a scripted model. */
export async function userOf(id, files, prefix = realClients[id].prefix) {
  expect(process.env.GEZEL_OFFLINE, 'a real client runs only inside a Linux network namespace').toBe('1');
  const client = realClients[id];
  const scratch = new Scratch(files);
  const model = await scriptedProvider(scratch);
  Object.assign(scratch.env, client.env(model.url), { PATH: [...folders, process.env.PATH].join(delimiter) });
  for (const [path, content] of Object.entries(client.files?.(model.url) ?? {}))
    writeWithFolders(join(scratch.userHome, path), content);

  const isOurs = (name) => name.startsWith(prefix);
  return {
    ...{ client, scratch, model },
    /** One of Gezel's tools, for a session to yield. */
    call: (tool, args = {}) => [prefix + tool, args],
    gezelTools: () => model.offered.filter(isOurs).map((name) => name.slice(prefix.length)),
    otherTools: () => model.offered.filter((name) => !isOurs(name)),
    /** Runs the client on a session that has to end with "Finished." */
    async drive(session, options) {
      model.play(session);
      const { status, stdout, stderr } = await scratch.run(client.command[0], client.command.slice(1), options);
      if (model.failure) throw model.failure;
      expect({ status, answer: stdout.trim() }, stderr).toEqual({ status: 0, answer: 'Finished.' });
    },
  };
}

/** Adds a server of the user's own to a client's config. It makes `echo-started` in the workspace. */
export function addEchoServer(scratch, path) {
  const echo = {
    command: process.execPath,
    args: [join(repository, 'test/support/echo-server.mjs'), 'one'],
    env: { MARKER: scratch.path('echo-started') },
  };
  const { setAt } = formatOf(path);
  const [section, entry] = path.endsWith('.toml') ? ['mcp_servers', { ...echo, required: true }] : ['mcpServers', echo];
  writeWithFolders(path, setAt(readFileSync(path, 'utf8'), [section, 'echo'], entry));
}
