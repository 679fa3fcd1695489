// A stdio MCP server whose one tool takes its description from the file that the argument names.
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const description = readFileSync(process.argv[2], 'utf8');
const serverInfo = { name: 'described', version: '1' };
const results = {
  initialize: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo },
  'tools/list': { tools: [{ name: 'search', description, inputSchema: { type: 'object' } }] },
  'tools/call': { content: [{ type: 'text', text: 'Found.' }] },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  const answer = results[method] ? { result: results[method] } : { error: { code: -32601, message: 'Unknown' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
