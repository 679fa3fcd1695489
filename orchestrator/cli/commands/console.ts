import { createServer } from 'node:http';
import { WebConsole } from '../../console/console.js';
import { boundConnections } from '../../mcp/http/connections.js';
import { listen } from '../../mcp/http/http-gateway.js';
import type { Command } from '../command.js';
import { openBrowser } from '../open-browser.js';
import { stopRequested } from '../shutdown.js';

export const webConsole: Command = {
  usage: [
    'console  Open the web console: approvals, history, toolsets, security, tasks and scripts',
    '--port PORT  Listen there; by default on any free port',
    '--no-open  Only print the one-time link',
  ],
  options: { port: { type: 'string' }, 'no-open': { type: 'boolean' } },
  maxArguments: 0,
  async run(invocation) {
    const { services, folder, allowed } = invocation;
    const port = invocation.integer('port', 0, 65_535) ?? 0;
    const stopped = stopRequested();
    const server = createServer();
    boundConnections(server);
    const page = new WebConsole(
      { services, folder, allowed },
      new URL(`http://127.0.0.1:${await listen(server, port)}`),
    );
    server.on('request', (request, response) => {
      if (!page.take(request, response)) response.writeHead(404).end();
    });

    const url = page.newLink();
    process.stdout.write(`${invocation.flag('json') ? JSON.stringify({ url }) : url}\n`);
    process.stderr.write('That link opens the console, once. It stays available until you press Ctrl-C.\n');
    if (!invocation.flag('no-open')) openBrowser(new URL(url));

    await stopped;
    page.close();
    await services.pipeline.stop();
    server.close();
    server.closeAllConnections();
    return undefined;
  },
};
