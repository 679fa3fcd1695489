import type { Agent } from 'node:http';
import { toResponse } from '../../host/net/configured-request.js';
import { send } from '../../host/net/exchange.js';
import { boundedBody } from './bounded-body.js';

interface Options {
  /** With one, it trusts that alone. */
  readonly certificate?: string;
  readonly agent?: Agent;
  /** Told of a message that is past the limits. The body fails with its result. */
  onExcess(excess: string): Error;
}

export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

/**
 * A `fetch` that leaves all timing to its caller, because Node's own drops a stream that is silent for 300 s. It
 * follows no redirects.
 */
export function patientFetch({ certificate, agent, onExcess }: Options): Fetch {
  return async (address, init = {}) => {
    const { signal, ...rest } = init;
    const normal = new Request(address, rest);
    const body = normal.body ? Buffer.from(await normal.arrayBuffer()) : undefined;
    const sent = { 'user-agent': 'gezel', ...Object.fromEntries(normal.headers) };
    const hop = { url: new URL(normal.url), method: normal.method, headers: sent, body };
    const reply = await send(hop, { signal: signal ?? undefined, ca: certificate, agent });
    const { statusCode: status = 502, headers } = reply;
    const isEventStream = headers['content-type']?.includes('text/event-stream') ?? false;
    return toResponse({ status, headers, body: reply }, boundedBody(reply, isEventStream, onExcess));
  };
}
