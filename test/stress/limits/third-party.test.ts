import { expect, test } from 'vitest';
import { connect } from '../../support/gateway.js';
import { loopback } from '../../support/loopback.js';
import { Scratch } from '../../support/scratch.js';
import { endless, smallHeap as env, mebibyte, nested } from './excess.js';

const results = {
  initialize: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'big', version: '1' } },
  'tools/list': {
    tools: ['deep', 'wide', 'endless', 'fine'].map((name) => ({ name, inputSchema: { type: 'object' } })),
  },
};
const values = { deep: nested(100_000), wide: `[${'{},'.repeat(5 * mebibyte)}{}]`, fine: '1' };
const refusals = { deep: 'nested more than 500', wide: 'more than a million values', endless: 'larger than 32 MiB' };

/** It also runs in a server's own process, so it takes all that it needs. */
function replyTo({ id, method, params }, results, values) {
  const start = `{"jsonrpc":"2.0","id":${JSON.stringify(id)}`;
  if (results[method]) return `${start},"result":${JSON.stringify(results[method])}}`;
  if (method !== 'tools/call') return `${start},"error":{"code":-32601,"message":"Unknown"}}`;
  return `${start},"result":{"content":[{"type":"text","text":"Fine."}],"structuredContent":{"a":${values[params.name]}}}}`;
}

function localServer(scratch) {
  scratch.write(
    'server.cjs',
    `const [results, values] = ${JSON.stringify([results, values])};
    require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const message = JSON.parse(line);
      if (message.params?.name === 'endless') (${endless.toString().replace('mebibyte', mebibyte)})(process.stdout);
      else if ('id' in message) console.log('\\x1b[0m'.repeat(600) + (${replyTo})(message, results, values));
    });`,
  );
  return { command: process.execPath, args: [scratch.path('server.cjs')] };
}

async function remoteServer(type, wrap) {
  const { url } = await loopback((request, response) => {
    const message = request.method === 'POST' ? JSON.parse(request.body) : {};
    if (!('id' in message)) return response.writeHead(request.method === 'POST' ? 202 : 405).end();
    response.writeHead(200, { 'content-type': type });
    if (message.params?.name === 'endless') endless(response);
    else response.end(wrap(replyTo(message, results, values)));
  });
  return { url };
}

test.each([
  ['on stdio that also prints colour codes', localServer],
  ['that answers in JSON', () => remoteServer('application/json', (json) => json)],
  ['that answers in events', () => remoteServer('text/event-stream', (json) => `data: ${json}\r\n\r\n`)],
])('a server %s is cut off at a message past a limit, and serves the next call', async (_, entryFor) => {
  const scratch = new Scratch();
  scratch.configure('mcp.json', { mcpServers: { big: await entryFor(scratch) } });
  const { call, ok } = await connect(scratch, ['--allow', 'third-party'], { env });
  for (const [tool, reply] of Object.entries(refusals)) {
    expect.soft((await call('mcp_call', { server: 'big', tool })).text.slice(0, 500)).toContain(reply);
    expect(await ok('mcp_call', { server: 'big', tool: 'fine' })).toContain('Fine.');
  }
});
