// One toolset as its own HTTP server, reached with a named token, under a policy that hides a folder.
// Run: node examples/reviewer-over-http.mjs
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync } from 'node:fs';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { playground } from './playground.mjs';

const { entry, env, gezel } = playground({
  'docs/plan.md': 'The launch is in May.\n',
  'private/salaries.md': 'The launch bonus is secret.\n',
});
copyFileSync(new URL('policy.json', import.meta.url), `${env.GEZEL_HOME}/policy.json`);
const { token } = JSON.parse(gezel('token', 'create', 'review-bot', '--role', 'reviewer', '--json'));

const gateway = spawn(process.execPath, [entry, 'serve', '--http', '0', '--no-tls'], { env });
try {
  const [greeting] = await once(gateway.stderr, 'data');
  const [url] = String(greeting).match(/http:\S+/);

  const client = new Client({ name: 'example', version: '1.0.0' });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/workspace-fs-read`), { requestInit }));
  for (const call of [
    { name: 'grep_files', arguments: { pattern: 'launch' } },
    { name: 'read_file', arguments: { path: 'private/salaries.md' } },
  ]) {
    const { content } = await client.callTool(call);
    console.log(`${call.name}:\n${content[0].text}\n`);
  }
  await client.close();
} finally {
  gateway.kill();
  await once(gateway, 'close');
}
