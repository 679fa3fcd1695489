import * as http from 'node:http';
import * as https from 'node:https';
import { Readable } from 'node:stream';

const statusesWithoutBody = [204, 205, 304];

export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

/**
 * A `fetch` that leaves all timing to its caller, because Node's own drops a stream that is silent for 300 s. It
 * follows no redirects. With a `certificate`, it trusts that one alone.
 */
export function patientFetch({ certificate, agent }: { certificate?: string; agent?: http.Agent }): Fetch {
  return async (address, init = {}) => {
    const { signal, ...rest } = init;
    const normal = new Request(address, rest);
    const body = normal.body ? Buffer.from(await normal.arrayBuffer()) : undefined;
    const options = {
      method: normal.method,
      headers: { 'user-agent': 'gezel', ...Object.fromEntries(normal.headers) },
      signal: signal ?? undefined,
      ca: certificate,
      agent,
    };
    const { request } = normal.url.startsWith('https:') ? https : http;
    return toResponse(
      await new Promise((resolve, reject) => request(normal.url, options, resolve).on('error', reject).end(body)),
    );
  };
}

function toResponse(message: http.IncomingMessage): Response {
  const { statusCode: status = 502, statusMessage: statusText } = message;
  const headers = new Headers();
  for (const [name, values = []] of Object.entries(message.headersDistinct))
    for (const value of values) headers.append(name, value);
  const hasBody = !statusesWithoutBody.includes(status);
  if (!hasBody) message.resume();
  return new Response(hasBody ? Readable.toWeb(message) : null, { status, statusText, headers });
}
