import type { IncomingMessage } from 'node:http';
import { formatBytes } from '../../../sdk/wording.js';
import { excessIn, maxMessageBytes, refusalOf, tooLarge } from '../message-limits.js';
import { HttpRefusal } from './refusal.js';

/** A shorter body is always taken, so that long ones cannot shut every client out. */
const shortBytes = 256 * 1024;
const maxArrivingBytes = 4 * maxMessageBytes;
const tooMuchAtOnce = `More than ${formatBytes(maxArrivingBytes)} of requests are arriving at once. Try again.`;

/** Of all unfinished bodies, since it is the process's memory that they take. */
let arrivingBytes = 0;

/** Undefined for anything but a POST. */
export async function readJsonBody(request: IncomingMessage): Promise<unknown> {
  if (request.method !== 'POST') return undefined;
  if (!/^application\/json\b/i.test(request.headers['content-type'] ?? ''))
    throw new HttpRefusal(415, 'Content-Type must be application/json.');
  const text = await readText(request);
  const excess = excessIn(text);
  if (excess) throw new HttpRefusal(413, refusalOf(excess));
  try {
    return JSON.parse(text);
  } catch {
    throw new HttpRefusal(400, 'Parse error: the body is not valid JSON.', -32700);
  }
}

async function readText(request: IncomingMessage): Promise<string> {
  if (Number(request.headers['content-length']) > maxMessageBytes) throw new HttpRefusal(413, refusalOf(tooLarge));
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    await new Promise((resolve, reject) => {
      request.on('data', (chunk: Buffer) => {
        chunks.push(chunk);
        length += chunk.length;
        arrivingBytes += chunk.length;
        if (length > maxMessageBytes) reject(new HttpRefusal(413, refusalOf(tooLarge)));
        else if (length > shortBytes && arrivingBytes > maxArrivingBytes) reject(new HttpRefusal(503, tooMuchAtOnce));
      });
      request.on('end', resolve).on('error', reject);
    });
    return Buffer.concat(chunks).toString();
  } finally {
    request.removeAllListeners('data');
    arrivingBytes -= length;
  }
}
