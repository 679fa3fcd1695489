import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { messageOf, ToolError } from '../../../sdk/errors.js';

const patienceMs = 5 * 60_000;

/** Where the browser comes back to, on loopback. */
export interface Callback {
  readonly url: string;
  /** Only a visit that carries this counts, so no other page can end the login or slip in its own code. */
  readonly state: string;
  answer(): Promise<URLSearchParams>;
  close(): void;
}

export async function listenForCallback(port = 0): Promise<Callback> {
  const state = randomBytes(24).toString('base64url');
  let deliver = (_answer: URLSearchParams): void => {};
  const delivered = new Promise<URLSearchParams>((resolve) => {
    deliver = resolve;
  });
  const server = createServer((request, response) => {
    const [path, query] = (request.url ?? '').split(/\?(.*)/s);
    const answer = new URLSearchParams(query);
    const isOurs = path === '/callback' && answer.get('state') === state;
    response.writeHead(isOurs ? 200 : 404, { 'content-type': 'text/plain; charset=utf-8', connection: 'close' });
    response.end(
      isOurs ? 'You can close this page. The terminal says how the login went.' : 'Not found',
      () => isOurs && deliver(answer),
    );
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error) => {
    throw new ToolError(
      `Cannot wait for the browser on port ${port} (${messageOf(error)}). Free it, or change "oauth.callbackPort".`,
    );
  });
  const address = server.address();
  let timer: NodeJS.Timeout | undefined;
  return {
    url: `http://127.0.0.1:${typeof address === 'object' ? address?.port : port}/callback`,
    state,
    answer: () =>
      new Promise((resolve, reject) => {
        timer = setTimeout(
          () => reject(new ToolError('The browser did not come back within 5 minutes. Try again.')),
          patienceMs,
        );
        delivered.then(resolve);
      }),
    close() {
      clearTimeout(timer);
      server.close().closeAllConnections();
    },
  };
}
