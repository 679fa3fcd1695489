// A legacy stdio server without an SDK, so that it starts quickly and can misbehave. Its one argument is a JSON file of
// options, which it reads again for each list. It notes its start and each call in that file's `.log`.
import { appendFileSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const [file] = process.argv.slice(2);
const options = () => JSON.parse(readFileSync(file, 'utf8'));
const note = (line) => appendFileSync(`${file}.log`, `${line}\n`);
const { noise = '', startMs = 0, dies, lingers } = options();
const send = (message) => process.stdout.write(`${noise}${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const says = (text) => ({ content: [{ type: 'text', text }] });

const behaviours = {
  crash: () => process.exit(3),
  hang: () => new Promise(() => {}),
  result: (args) => args,
  env: ({ name }) => says(`${name} is ${process.env[name]}`),
  async work({ steps, stepMs }, meta) {
    for (let progress = 1; progress <= steps; progress++) {
      await sleep(stepMs);
      send({ method: 'notifications/progress', params: { progressToken: meta.progressToken, progress } });
    }
    return says('worked');
  },
  announce() {
    send({ method: 'notifications/tools/list_changed' });
    return says('announced');
  },
};

const handlers = {
  async initialize({ protocolVersion }) {
    await sleep(startMs);
    return { protocolVersion, capabilities: { tools: {}, resources: {} }, serverInfo: { name: 'toy', version: '1' } };
  },
  'tools/list': () => ({
    tools: (options().tools ?? ['echo', ...Object.keys(behaviours)]).map((tool) => ({
      inputSchema: { type: 'object' },
      ...(typeof tool === 'string' ? { name: tool } : tool),
    })),
  }),
  'tools/call'({ name, arguments: args, _meta }) {
    note(`call ${name}`);
    return behaviours[name]?.(args, _meta) ?? says(`${options().label ?? name} ${JSON.stringify(args)}`);
  },
  'resources/list': () => ({ resources: [{ name: 'note', uri: 'toy://note' }] }),
  'resources/read': ({ uri }) => ({ contents: [{ uri, text: options().label ?? 'a note' }] }),
};

note(`start ${process.pid}`);
if (dies) {
  console.error(dies);
  process.exit(7);
}
if (lingers) setInterval(() => {}, 1000);
createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (method === 'notifications/cancelled') note('cancelled');
  if (id === undefined) return;
  if (handlers[method]) send({ id, result: await handlers[method](params) });
  else send({ id, error: { code: -32601, message: 'Method not found' } });
});
