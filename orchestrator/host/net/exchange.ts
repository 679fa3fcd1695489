import { type IncomingMessage, request as requestHttp } from 'node:http';
import { type RequestOptions, request as requestHttps } from 'node:https';
import { isIP, type LookupFunction } from 'node:net';
import { ToolError } from '../../../sdk/errors.js';
import type { Route } from '../../../sdk/net.js';
import { proxyAgent } from './proxy-agent.js';

/** One request of a chain of redirects. */
export interface Hop {
  readonly url: URL;
  readonly method: string;
  /** Names are in lower case. */
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string | Uint8Array;
}

/** Resolves once the headers have arrived. Each request has its own connection, so none is reused unchecked. */
export async function exchange(hop: Hop, route: Route, signal: AbortSignal | undefined): Promise<IncomingMessage> {
  if ('proxy' in route) return send(hop, { agent: await proxyAgent(hop.url, route.proxy, signal), signal });
  return send(hop, { agent: false, lookup: answering(route.addresses), signal });
}

/** For an address that needs no check. `options.timeout` is for connecting only. */
export function send({ url, method, headers, body }: Hop, options: RequestOptions): Promise<IncomingMessage> {
  const length = body === undefined ? {} : { 'content-length': Buffer.byteLength(body) };
  const open = url.protocol === 'https:' ? requestHttps : requestHttp;
  return new Promise((resolve, reject) => {
    const request = open(url, { method, headers: { ...headers, ...length }, ...options }, resolve);
    request.on('error', reject);
    // An abort just as the answer ends fails a kept connection, at a moment when Node has no listener on it.
    request.on('socket', (socket) => socket.off('error', ignoreError).on('error', ignoreError));
    request.on('timeout', () => {
      if (options.timeout && request.socket?.connecting) request.destroy(new Error('connecting took too long'));
    });
    if (headers.upgrade) {
      request.on('upgrade', (response, socket, head) => {
        socket.unshift(head);
        resolve(response);
      });
    }
    request.on('close', () => reject(new Error('the connection closed without an answer')));
    request.on('proxyConnect', ({ statusCode }: { statusCode: number }) => {
      if (statusCode === 200) return;
      reject(
        new ToolError(
          `The proxy refused to connect to ${url.host} (status ${statusCode}). Check its address and login.`,
        ),
      );
    });
    request.end(body);
  });
}

function ignoreError(): void {}

/** In place of a second look-up, which could give another answer than the one that was checked. */
function answering(addresses: readonly string[]): LookupFunction {
  const found = addresses.map((address) => ({ address, family: isIP(address) }));
  return (_host, { all }, callback) =>
    process.nextTick(() => (all ? callback(null, found) : callback(null, found[0]?.address ?? '', found[0]?.family)));
}
