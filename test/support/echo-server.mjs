// A stdio MCP server whose one tool says how it was started.
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const { argv, env, cwd } = process;
if (env.MARKER) writeFileSync(env.MARKER, '');

const results = {
  initialize: {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {} },
    serverInfo: { name: 'echo', version: '1' },
  },
  'tools/list': { tools: [{ name: 'show', inputSchema: { type: 'object' } }] },
  'tools/call': { content: [{ type: 'text', text: JSON.stringify({ args: argv.slice(2), env, cwd: cwd() }) }] },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  const answer = results[method] ? { result: results[method] } : { error: { code: -32601, message: 'Unknown' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
