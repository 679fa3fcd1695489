import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** An HTTP server that lasts for one test. `handle` takes `(request, response)`, with the text in `request.body`. */
export async function loopback(handle) {
  const requests = [];
  const server = createServer(async (request, response) => {
    request.body = await text(request);
    requests.push(request);
    handle(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const host = `127.0.0.1:${server.address().port}`;
  return { server, requests, host, port: server.address().port, url: `http://${host}` };
}
