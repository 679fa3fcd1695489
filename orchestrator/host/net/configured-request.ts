import type { IncomingMessage } from 'node:http';
import { pipeline, type Readable } from 'node:stream';
import { ReadableStream } from 'node:stream/web';
import { createGunzip } from 'node:zlib';
import { ToolError } from '../../../sdk/errors.js';
import { formatBytes } from '../../../sdk/wording.js';
import { exchange, type Hop, send } from './exchange.js';
import { statusesWithoutBody } from './statuses.js';

const connectMs = 10_000;
const maxBodyBytes = 48 * 1024 ** 2;

/** A reply whose body is still arriving. Read it to its end, or destroy it. */
export interface Answer {
  readonly status: number;
  readonly headers: IncomingMessage['headers'];
  readonly body: Readable;
}

/**
 * Sends a request to an address that the user configured. It follows no redirect. Node's `fetch` knows no proxy, and
 * takes a fifth of an agent's turn.
 */
export async function requestConfigured(hop: Hop, proxy: URL | undefined, signal?: AbortSignal): Promise<Answer> {
  const asked = { ...hop, headers: { 'user-agent': 'gezel', ...hop.headers, 'accept-encoding': 'gzip' } };
  const replying = proxy ? exchange(asked, { proxy }, signal) : send(asked, { timeout: connectMs, signal });
  const reply = await replying.catch((cause: unknown) => {
    signal?.throwIfAborted();
    // Callers know a failed connection, which is worth another try, by the form that `fetch` gives it.
    throw cause instanceof ToolError ? cause : new TypeError('fetch failed', { cause });
  });
  // A fault of either stream reaches whoever reads the last.
  const body = reply.headers['content-encoding'] === 'gzip' ? pipeline(reply, createGunzip(), () => {}) : reply;
  failPastLimit(body, hop.url);
  return { status: reply.statusCode ?? 0, headers: reply.headers, body };
}

/** It counts what is read, and starts no reading. */
function failPastLimit(body: Readable, { origin }: URL): void {
  let length = 0;
  body.pause().on('data', (chunk: Buffer | string) => {
    length += chunk.length;
    if (length > maxBodyBytes)
      body.destroy(
        new ToolError(`${origin} answered with more than ${formatBytes(maxBodyBytes)}. Check that address.`),
      );
  });
}

/** Node's headers as a `Response` takes them. */
export function headerPairsOf(headers: Answer['headers']): [string, string][] {
  return Object.entries(headers).map(([name, value]) => [name, String(value)]);
}

/** For a library that expects `fetch`. `content` stands in for the answer's body. */
export function toResponse({ status, headers, body }: Answer, content: AsyncIterable<Uint8Array> = body): Response {
  const init = { status, headers: headerPairsOf(headers) };
  if (statusesWithoutBody.has(status)) {
    body.resume();
    return new Response(null, init);
  }
  const chunks = content[Symbol.asyncIterator]();
  const stream = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    // Ending the iterator instead would wait for a next chunk, which may never come.
    cancel: () => void body.destroy(),
  });
  return new Response(stream, init);
}
