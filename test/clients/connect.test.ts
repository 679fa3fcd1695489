import { describe, expect, test } from 'vitest';
import { connect, serveHttp } from '../support/gateway.js';
import { addEchoServer, realClients, userOf } from './real-clients.js';

const files = { 'notes.txt': 'draft\n' };

const certificateVariables = {
  codex: 'CODEX_CA_CERTIFICATE',
  copilot: 'NODE_EXTRA_CA_CERTS',
  gemini: 'NODE_EXTRA_CA_CERTS',
};

/** Has the client read and edit. Returns who the history says did that. */
async function readAndEdit({ scratch, call, drive }, options) {
  await drive(async function* () {
    expect(yield call('read_file', { path: 'notes.txt' })).toContain('1→draft');
    expect(yield call('replace_in_file', { path: 'notes.txt', find: 'draft', replace: 'final' })).toContain('+final');
    return 'Finished.';
  }, options);
  expect(scratch.read('notes.txt')).toBe('final\n');
  return [...new Set((await scratch.json(['history'])).map(({ caller }) => caller))];
}

describe.each(Object.keys(realClients))('%s', (id) => {
  test('on stdio, with --tools all, offers its model every tool, reads and edits', async () => {
    const user = await userOf(id, files);
    await user.scratch.cli(['connect', id, '--tools', 'all', '--allow', 'write']);
    await readAndEdit(user);
    const served = await (await connect(user.scratch, ['--tools', 'all'])).toolNames();
    expect(served.length).toBeGreaterThan(100);
    expect(user.gezelTools().sort()).toEqual(served.sort());
  });

  test('on HTTP with TLS needs nothing but what connect --http wrote', async () => {
    const user = await userOf(id, files);
    await serveHttp(user.scratch, ['--allow', 'write']);
    await user.scratch.cli(['connect', id, '--http']);
    expect(await readAndEdit(user)).toEqual([`${id}-http`]);
  });

  test('with --direct speaks HTTP itself, and offers every tool', async () => {
    const user = await userOf(id, files);
    const { url } = await serveHttp(user.scratch, ['--allow', 'write', '--tools', 'all']);
    const { stdout } = await user.scratch.cli(['connect', id, '--http', '--direct']);
    expect(stdout).toContain(`It connects to ${url}.`);
    const [, variable, certificate] = stdout.match(/with (\w+)=(\S+) in its environment/) ?? [];
    expect(variable).toBe(certificateVariables[id]);
    expect(await readAndEdit(user, { env: variable && { [variable]: certificate } })).toEqual([`${id}-http`]);
    expect(user.gezelTools().sort()).toEqual(
      (await (await connect(user.scratch, ['--tools', 'all'])).toolNames()).sort(),
    );
  });

  test('with --exclusive reaches its server only through Gezel, and after disconnect has all its own back', async () => {
    const { client, scratch, model, call, drive, otherTools } = await userOf(id, files);
    scratch.configure('settings.json', { thirdParty: true });
    scratch.configure('policy.json', { level: 'free' });
    const { path } = await scratch.json(['connect', id]);
    await scratch.cli(['disconnect', id]);
    addEchoServer(scratch, path);

    expect(await scratch.json(['connect', id, '--exclusive'])).toMatchObject({ moved: ['echo'], left: [] });
    await drive(async function* () {
      expect(yield call('mcp_call', { tool: 'echo_show' })).toContain('"args":["one"]');
      return 'Finished.';
    });
    expect(otherTools().filter((name) => name.includes('echo'))).toEqual([]);
    // Only a flag turns Copilot's off.
    expect(otherTools().filter((name) => client.ownTools.includes(name))).toEqual(
      id === 'copilot' ? client.ownTools : [],
    );

    await scratch.cli(['disconnect', id]);
    await drive(async function* () {
      yield 'Finished.';
    });
    expect(model.offered).toEqual(expect.arrayContaining([...client.ownTools, expect.stringMatching(/echo.+show/)]));
    expect(model.offered.filter((name) => name.includes('gezel'))).toEqual([]);
  });
});
