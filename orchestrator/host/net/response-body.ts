import type { IncomingMessage } from 'node:http';
import * as zlib from 'node:zlib';
import { ToolError } from '../../../sdk/errors.js';

export interface Body {
  readonly body: Buffer;
  readonly isTruncated: boolean;
}

/** Stops at `maxBytes` both on the wire and in the decompressor, so neither a long body nor a dense one fills memory. */
export async function readBody(response: IncomingMessage, maxBytes: number): Promise<Body> {
  const sent = await takeUpTo(response, maxBytes);
  const encoding = response.headers['content-encoding']?.trim().toLowerCase();
  if (!encoding || sent.body.length === 0) return sent;
  const decoder = decoderFor(encoding, sent);
  if (!decoder) return sent;
  const decoded = await takeUpTo(decoder.end(sent.body), maxBytes);
  return { body: decoded.body, isTruncated: sent.isTruncated || decoded.isTruncated };
}

async function takeUpTo(stream: AsyncIterable<Buffer>, maxBytes: number): Promise<Body> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > maxBytes) break;
  }
  return { body: Buffer.concat(chunks, Math.min(length, maxBytes)), isTruncated: length > maxBytes };
}

function decoderFor(encoding: string, { body, isTruncated }: Body): zlib.Unzip | undefined {
  const { Z_SYNC_FLUSH, BROTLI_OPERATION_FLUSH } = zlib.constants;
  const options = isTruncated ? { finishFlush: encoding === 'br' ? BROTLI_OPERATION_FLUSH : Z_SYNC_FLUSH } : {};
  if (encoding === 'br') return zlib.createBrotliDecompress(options);
  if (encoding === 'gzip' || encoding === 'x-gzip') return zlib.createGunzip(options);
  // Some servers leave out the zlib header, whose first four bits are 8.
  if (encoding === 'deflate')
    return ((body[0] ?? 0) & 15) === 8 ? zlib.createInflate(options) : zlib.createInflateRaw(options);
  if (!/gzip|deflate|br|zstd|compress/.test(encoding)) return undefined;
  throw new ToolError(`The response is compressed as "${encoding}", which was not asked for and cannot be read.`);
}
