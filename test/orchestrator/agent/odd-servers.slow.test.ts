import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { scratchWithModel, turns } from '../../support/agents.js';
import { Scratch } from '../../support/scratch.js';
import { call } from '../../support/scripted-model.js';

const write = (path) => ({ function: { name: 'write_file', arguments: { path, content: path } } });

async function runAgainst(replies, type = 'openai-compatible') {
  const server = createServer(async (request, response) => {
    await json(request);
    const [type, body, headers] = replies.shift();
    response.writeHead(200, { 'content-type': type, ...headers }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const scratch = new Scratch();
  scratch.defer(() => server.close());
  const local = { type, baseUrl: `http://127.0.0.1:${server.address().port}/v1` };
  scratch.configure('settings.json', { providers: { local }, models: { default: 'local/chat' } });
  return { scratch, ...(await scratch.cli(['run', 'Go', '--allow', 'write'])) };
}

test('a server may answer in one piece, send arguments as an object, and name no ids or finish reason', async () => {
  const stream = (delta) => ['text/event-stream', `data: ${JSON.stringify({ choices: [{ delta }] })}\n\ndata: [DONE]`];
  const { scratch, stdout } = await runAgainst([
    ['application/json', JSON.stringify({ choices: [{ message: { tool_calls: [write('a'), write('b')] } }] }, null, 2)],
    stream({ tool_calls: [write('c')] }),
    stream({ content: 'Done.' }),
  ]);
  expect([stdout, ...['a', 'b', 'c'].map((path) => scratch.read(path))]).toEqual(['Done.\n', 'a', 'b', 'c']);
});

test("so may a server in Anthropic's format", async () => {
  const whole = (...content) => ['application/json', JSON.stringify({ type: 'message', role: 'assistant', content })];
  const use = { type: 'tool_use', id: 't', name: 'write_file', input: { path: 'a', content: 'a' } };
  const replies = [
    whole({ type: 'thinking', thinking: 'Hm.', signature: 's' }, use),
    whole({ type: 'text', text: 'Done.' }),
  ];
  const { scratch, stdout } = await runAgainst(replies, 'anthropic');
  expect([stdout, scratch.read('a')]).toEqual(['Done.\n', 'a']);
});

test('a reply may be compressed, and one that breaks off is asked for again', async () => {
  const packed = gzipSync(JSON.stringify({ choices: [{ message: { content: 'Unpacked.' } }] }));
  const reply = (body) => ['application/json', body, { 'content-encoding': 'gzip' }];
  expect((await runAgainst([reply(packed.subarray(0, 30)), reply(packed)])).stdout).toBe('Unpacked.\n');
});

test('a web page in place of a model ends the run at once, with the fix', async () => {
  const { status, stderr } = await runAgainst([['text/html', '<h1>Welcome</h1>']]);
  expect([status, stderr]).toEqual([1, expect.stringContaining('Check providers.local.baseUrl')]);
});

test('an empty reply is no answer to a request, but may follow the work', async () => {
  const { scratch } = await scratchWithModel((request) =>
    request.messages[0].text === 'Look' ? turns(call('list_dir'), '')(request) : '',
  );
  expect(await scratch.cli(['run', 'Hello'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/empty reply/),
  });
  expect(await scratch.cli(['run', 'Look'])).toMatchObject({ status: 0, stdout: '[It ended without an answer.]\n' });
});

test('with no notes from the model, condensing keeps the request', async () => {
  let reads = 0;
  const script = ({ system, messages }) => {
    if (system.startsWith('You condense')) return '';
    if (messages[0].text.includes('Notes on the conversation')) return messages[0].text;
    return ++reads < 3 ? call('list_dir') : { status: 400, message: 'prompt is too long' };
  };
  const { scratch } = await scratchWithModel(script);
  expect((await scratch.cli(['run', 'Count the kites'])).stdout).toContain('Count the kites');
});
