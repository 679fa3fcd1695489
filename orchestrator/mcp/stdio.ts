import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { log } from '../log.js';
import type { Endpoint } from './endpoint.js';
import { LineTransport } from './line-transport.js';
import { createServer } from './server.js';

/** Resolves when the client has gone. */
export function serveOnStdio(endpoint: Endpoint): Promise<void> {
  const transport = new LineTransport(process.stdin, process.stdout);
  serveStdio(({ era }) => createServer(endpoint, era), { transport, onerror: (error) => log(error.message) });
  return new Promise((resolve) => {
    const closeServer = transport.onclose;
    transport.onclose = () => {
      // Requests that arrived together with the end of the input get their turn first.
      setImmediate(async () => {
        await endpoint.services.pipeline.drain();
        closeServer?.();
        resolve();
      });
    };
  });
}
