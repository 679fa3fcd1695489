import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { connect, connectHttp, serveHttp } from '../../../support/gateway.js';
import { Scratch } from '../../../support/scratch.js';
import { legacyHttpServer, modernHttpServer, sseServer } from './remote-servers.js';

const script = fileURLToPath(new URL('full-server.mjs', import.meta.url));
const soon = { timeout: 20_000, interval: 20 };

async function everyKindOfServer() {
  const mcpServers = {
    'stdio-legacy': { command: process.execPath, args: [script, 'legacy'] },
    'stdio-modern': { command: process.execPath, args: [script, 'modern'] },
    'http-legacy': { url: (await legacyHttpServer()).url },
    'http-modern': { url: (await modernHttpServer()).url },
    // Without a type, the older transport is found by trying.
    sse: { url: `${(await sseServer()).url}/sse` },
  };
  const scratch = new Scratch();
  scratch.configure('mcp.json', { mcpServers });
  return { scratch, names: Object.keys(mcpServers) };
}

async function checkRequests({ client, call, ok }, name, heard, era) {
  const progress = [];
  const _meta = era === 'modern' ? { 'io.modelcontextprotocol/logLevel': 'warning' } : undefined;
  const onprogress = (step) => progress.push(step);
  const reported = await client.callTool({ name: `${name}_report`, _meta }, { onprogress });
  expect(reported).toMatchObject({ content: [{ text: 'reported' }], structuredContent: { done: true } });
  await expect.poll(() => heard.filter((line) => line.startsWith('message')), soon).toEqual(['message logged']);
  expect(await ok(`${name}_ask`)).toBe('Good day, Ada');

  const cancelling = new AbortController();
  const cancel = (step) => {
    progress.push(step);
    cancelling.abort();
  };
  await expect(call(`${name}_wait`, {}, { signal: cancelling.signal, onprogress: cancel })).rejects.toThrow();
  expect(progress.at(-1)).toMatchObject({ progress: 1 });
  await expect.poll(() => ok(`${name}_was_cancelled`), soon).toBe('true');

  expect((await client.getPrompt({ name: `${name}_greet`, arguments: { who: 'Bo' } })).messages).toEqual([
    { role: 'assistant', content: { type: 'text', text: 'Hello, Bo' } },
  ]);
  for (const uri of [`${name}://note`, `${name}://item/7`])
    expect((await client.readResource({ uri })).contents).toEqual([{ uri, text: `Text of ${uri}` }]);
  for (const ref of [
    { type: 'ref/prompt', name: `${name}_greet` },
    { type: 'ref/resource', uri: `${name}://item/{id}` },
  ]) {
    const { completion } = await client.complete({ ref, argument: { name: 'who', value: 'B' } });
    expect(completion.values).toEqual([`B-${name}`]);
  }
}

async function checkChanges({ client, ok, toolNames }, name, heard, era) {
  const uri = `${name}://note`;
  const lists = { toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true };
  const listening = await (era === 'modern'
    ? client.listen({ ...lists, resourceSubscriptions: [uri] })
    : client.subscribeResource({ uri }));
  await expect.poll(() => ok(`${name}_touch`).then(() => heard), soon).toContain(`resources/updated ${uri}`);

  heard.length = 0;
  await ok(`${name}_grow`);
  const changes = ['tools', 'prompts', 'resources'].map((list) => `${list}/list_changed`);
  await expect.poll(() => heard, soon).toEqual(expect.arrayContaining(changes));
  expect(await toolNames()).toContain(`${name}_grown`);
  expect((await client.listPrompts()).prompts).toContainEqual({ name: `${name}_grown` });
  expect((await client.listResources()).resources).toContainEqual({ name: 'grown', uri: `${name}://grown` });
  await listening.close?.();
}

test.each([
  ['legacy', 'stdio'],
  ['modern', 'stdio'],
  ['legacy', 'HTTP'],
  ['modern', 'HTTP'],
])('a %s client on %s gets every feature of every kind of server', async (era, transport) => {
  const { scratch, names } = await everyKindOfServer();
  const args = ['--tools', 'all', '--allow', 'third-party'];
  const options = {
    era,
    answer: () => ({ action: 'accept', content: { name: 'Ada' } }),
    sample: () => ({ role: 'assistant', model: 'scripted', content: { type: 'text', text: 'Good day' } }),
  };
  const gateway = await (transport === 'stdio'
    ? connect(scratch, args, options)
    : connectHttp(scratch, await serveHttp(scratch, ['--no-tls', ...args]), options));
  const heard = [];
  gateway.client.fallbackNotificationHandler = async ({ method, params }) => {
    heard.push(`${method.replace('notifications/', '')} ${params?.data ?? params?.uri ?? ''}`.trim());
  };
  if (era === 'legacy') await gateway.client.setLoggingLevel('warning');

  for (const name of names) {
    heard.length = 0;
    await checkRequests(gateway, name, heard, era);
    await checkChanges(gateway, name, heard, era);
  }
  await expect(gateway.client.readResource({ uri: 'nobody://note' })).rejects.toThrow(/no server offers/);
});

test('a client that cannot answer a server’s question gets an error, and the server goes on', async () => {
  const scratch = new Scratch();
  const mcpServers = { old: { url: (await legacyHttpServer()).url }, new: { url: (await modernHttpServer()).url } };
  scratch.configure('mcp.json', { mcpServers });
  const { ok, fails } = await connect(scratch, ['--allow', 'third-party']);
  for (const name of ['old', 'new']) {
    expect(await fails(`${name}_ask`)).toMatch(/elicitation/);
    expect(await ok(`${name}_was_cancelled`)).toBe('false');
  }
});
