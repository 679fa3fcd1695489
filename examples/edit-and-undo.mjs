// An MCP client edits a file under consent, and the user takes the edit back.
// Run: node examples/edit-and-undo.mjs
import { readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { playground } from './playground.mjs';

const { entry, env, workspace, gezel } = playground({ 'greeting.txt': 'Hello, world\n' });
const show = (label) => console.log(`${label}: ${readFileSync(`${workspace}/greeting.txt`, 'utf8')}`);

const client = new Client({ name: 'example', version: '1.0.0' }, { capabilities: { elicitation: { form: {} } } });
// A real client shows this to its user.
client.setRequestHandler('elicitation/create', ({ params }) => {
  console.log(`Gezel asks:\n${params.message}\n`);
  return { action: 'accept', content: { decision: 'once' } };
});
const args = [entry, 'serve', '--workspace', workspace];
await client.connect(new StdioClientTransport({ command: process.execPath, args, env }));

await client.callTool({
  name: 'replace_in_file',
  arguments: { path: 'greeting.txt', find: 'world', replace: 'Gezel' },
});
await client.close();
show('After the edit');

console.log(gezel('history'));
console.log(gezel('undo'));
show('After the undo');
