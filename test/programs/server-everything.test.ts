import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, test } from 'vitest';
import { Connection, eras } from '../support/gateway.js';
import { entry, repository, Scratch } from '../support/scratch.js';

const everything = join(repository, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js');
const soon = { timeout: 60_000, interval: 200 };

/** No network but a loopback of its own, and every process ends with the first. */
const offline = ['--map-root-user', '--net', '--pid', '--kill-child', 'sh', '-c'];
const canGoOffline = spawnSync('unshare', [...offline, 'ip link set lo up']).status === 0;
const startAll = `ip link set lo up
PORT=3001 "$0" "$1" streamableHttp >/dev/null 2>&1 &
PORT=3002 "$0" "$1" sse >/dev/null 2>&1 &
exec "$0" "$2" serve --allow third-party`;

const mcpServers = {
  http: { type: 'http', url: 'http://127.0.0.1:3001/mcp' },
  local: { command: process.execPath, args: [everything, 'stdio'], env: { GREETING: 'hello' } },
  sse: { type: 'sse', url: 'http://127.0.0.1:3002/sse' },
};

async function checkTools({ ok, call, fails }, server) {
  await expect.poll(() => ok('mcp_list_tools', { server }), soon).toContain(`${server}_get-sum`);
  expect(await ok(`${server}_get-sum`, { a: '2', b: 3 })).toContain('is 5');
  expect(await fails(`${server}_get-sum`, { a: 2 })).toMatch(/invalid/i);
  expect((await call(`${server}_get-tiny-image`)).content.map(({ type }) => type)).toContain('image');
  expect((await call(`${server}_get-structured-content`, { location: 'Chicago' })).structuredContent).toMatchObject({
    temperature: expect.any(Number),
  });
  expect(await ok(`${server}_trigger-sampling-request`, { prompt: 'Greet.' })).toContain('Good day');
  expect(await ok(`${server}_trigger-elicitation-request`)).toContain('Ada');

  const steps = [];
  const onprogress = ({ progress }) => steps.push(progress);
  await ok(`${server}_trigger-long-running-operation`, { duration: 0.6, steps: 3 }, { onprogress });
  expect(steps.slice(0, 2)).toEqual([1, 2]);
}

async function checkPromptsAndResources({ client, call }, server) {
  const { messages } = await client.getPrompt({ name: `${server}_args-prompt`, arguments: { city: 'Utrecht' } });
  expect(messages[0].content.text).toContain('Utrecht');
  const ref = { type: 'ref/prompt', name: `${server}_completable-prompt` };
  const { completion } = await client.complete({ ref, argument: { name: 'department', value: 'Eng' } });
  expect(completion.values).toEqual(['Engineering']);
  const { uri } = (await call(`${server}_get-resource-links`, { count: 1 })).content.find((block) => block.uri);
  expect((await client.readResource({ uri })).contents).toMatchObject([{ uri }]);
}

test.skipIf(!canGoOffline).each(eras)('a %s client uses server-everything over each transport', async (era) => {
  const scratch = new Scratch();
  scratch.configure('mcp.json', { mcpServers });
  const transport = new StdioClientTransport({
    command: 'unshare',
    args: [...offline, startAll, process.execPath, everything, entry],
    cwd: scratch.workspace,
    env: { ...scratch.env, UNRELATED_TOKEN: 'dummy' },
  });
  const gateway = await new Connection({
    era,
    answer: () => ({ action: 'accept', content: { name: 'Ada' } }),
    sample: () => ({ role: 'assistant', model: 'scripted', content: { type: 'text', text: 'Good day' } }),
  }).open(scratch, transport);

  for (const server of Object.keys(mcpServers)) {
    await checkTools(gateway, server);
    await checkPromptsAndResources(gateway, server);
  }
  const environment = JSON.parse(await gateway.ok('local_get-env'));
  expect([environment.GREETING, environment.UNRELATED_TOKEN]).toEqual(['hello', undefined]);

  // All three list the same URIs, and each has to stay reachable.
  const uris = (await gateway.client.listResources()).resources.map(({ uri }) => uri);
  const sameDocument = uris.filter((uri) => uri.endsWith('/architecture.md'));
  expect(new Set(sameDocument).size).toBe(3);
  for (const uri of sameDocument)
    expect((await gateway.client.readResource({ uri })).contents).toMatchObject([{ uri }]);
  expect(await gateway.ok('mcp_list_servers')).not.toContain('Withheld');
});
