import { Readable } from 'node:stream';
import { ToolError } from '../../../sdk/errors.js';
import { exchange } from './exchange.js';
import { statusesWithoutBody } from './statuses.js';

/** `fetch` by way of a proxy, for an address that the user configured. It streams, and follows no redirect. */
export async function fetchThrough(proxy: URL, address: string | URL | Request, init: RequestInit): Promise<Response> {
  const request = new Request(address, init);
  // A request's own signal stops following the caller's once the request has been collected.
  const signal = init.signal ?? request.signal;
  const hop = {
    url: new URL(request.url),
    method: request.method,
    headers: { ...Object.fromEntries(request.headers), 'accept-encoding': 'identity' },
    body: request.body ? new Uint8Array(await request.arrayBuffer()) : undefined,
  };
  const answer = await exchange(hop, { proxy }, signal).catch((cause: unknown) => {
    signal.throwIfAborted();
    // Callers know a failed connection, which is worth another try, by the form that `fetch` gives it.
    throw cause instanceof ToolError ? cause : new TypeError('fetch failed', { cause });
  });
  const { statusCode: status = 0 } = answer;
  const headers = Object.entries(answer.headers).map(([name, value]): [string, string] => [name, String(value)]);
  if (!statusesWithoutBody.has(status))
    return new Response(Readable.toWeb(answer) as ReadableStream<Uint8Array>, { status, headers });
  answer.destroy();
  return new Response(null, { status, headers });
}
