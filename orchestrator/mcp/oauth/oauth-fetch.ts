import type { FetchLike } from '@modelcontextprotocol/client';
import type { Configuration } from '../../../sdk/settings.js';
import { headerPairsOf } from '../../host/net/configured-request.js';
import { exchange } from '../../host/net/exchange.js';
import { configuredProxy } from '../../host/net/proxy-agent.js';
import { readBody } from '../../host/net/response-body.js';

const patienceMs = 20_000;
const maxAnswerBytes = 1024 * 1024;

/** For requests to an authorization server. The entry's own headers are for its server alone, and never go here. */
export function oauthFetch(configuration: Configuration): FetchLike {
  return async (address, init) => {
    const url = new URL(address);
    const signal = AbortSignal.timeout(patienceMs);
    const proxy = configuredProxy(configuration, url);
    if (!proxy) return fetch(url, { ...init, signal });

    const request = new Request(url, init);
    const body = request.body ? await request.text() : undefined;
    const hop = { url, method: request.method, headers: Object.fromEntries(request.headers), body };
    const answer = await exchange(hop, { proxy }, signal);
    const headers = headerPairsOf(answer.headers);
    // A server that wants no login may answer with a stream that never ends.
    const isStream = answer.headers['content-type']?.includes('text/event-stream');
    const text = isStream ? '' : (await readBody(answer, maxAnswerBytes)).body.toString();
    answer.destroy();
    return new Response(text || null, { status: answer.statusCode, headers });
  };
}

/** `fetch` says only "fetch failed", and keeps the reason in its cause. */
export function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return (error.cause instanceof Error && error.cause.message) || error.message || error.name;
}
