import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serveHttp } from '../../support/gateway.js';
import { repository, Scratch } from '../../support/scratch.js';

const of = (findings, name) => findings.filter(({ check }) => check === name);

test('doctor tries servers and mounts, and gives a fix for each that fails or is misspelt', async () => {
  const scratch = new Scratch();
  const { url, token } = await serveHttp(new Scratch());
  const command = process.execPath;
  scratch.configure('mcp.json', {
    mcpServers: {
      echo: { command, args: [join(repository, 'test/support/echo-server.mjs')] },
      dies: { command, args: ['-e', 'console.error(process.env.API_TOKEN)'], env: { API_TOKEN: 'hunter2hunter2' } },
    },
  });
  const mounts = { memory: { url, token }, todo: { url, token: 'wrong-token' }, memroy: { url } };
  scratch.configure('settings.json', { thirdParty: true, mounts });

  const findings = await scratch.json(['doctor']);
  expect(of(findings, 'upstreams')).toMatchObject([
    { status: 'problem', detail: expect.stringMatching(/dies.*Fix: check its entry in .*mcp\.json/s) },
    { status: 'ok', detail: 'echo answers, with 1 tool' },
    { status: 'ok', detail: expect.stringContaining('memory is mounted') },
    { status: 'problem', detail: expect.stringMatching(/todo.*token.*Fix:/s) },
  ]);
  expect(JSON.stringify(findings)).not.toContain('hunter2');
  expect(of(findings, 'settings')[0].detail).toMatch(/mounted toolset memroy\. Did you mean memory\? Fix:/);
});

test('doctor starts no server that is not enabled, and counts lacking tools by toolset', async () => {
  const scratch = new Scratch();
  const args = [join(repository, 'test/support/echo-server.mjs')];
  const env = { MARKER: scratch.path('started') };
  scratch.configure('mcp.json', { mcpServers: { echo: { command: process.execPath, args, env } } });
  const findings = await scratch.json(['doctor']);
  expect(scratch.exists('started')).toBe(false);
  expect(of(findings, 'tools').map(({ detail }) => detail)).toContainEqual(
    expect.stringMatching(/role-delegation \(\d+ tools\).*models\.default/),
  );
});
