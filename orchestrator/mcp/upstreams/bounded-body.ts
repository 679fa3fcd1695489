import type { Readable } from 'node:stream';
import { excessIn, maxMessageBytes, tooLarge } from '../message-limits.js';

const endOfEvent = /\r?\n\r?\n|\r\r/;
/** An end of an event may begin this far back in what came before. */
const overlapChars = 3;

/**
 * A remote server's body, passed on only as far as each message in it is within the limits. A message is an event of
 * a stream, or the whole of any other body.
 */
export async function* boundedBody(
  body: Readable,
  isEventStream: boolean,
  onExcess: (excess: string) => Error,
): AsyncIterable<Uint8Array> {
  const checked = (message: string): Buffer => {
    const excess = excessIn(message);
    if (excess) throw onExcess(excess);
    return Buffer.from(message);
  };
  let [earlier, latest] = ['', ''];
  for await (const text of body.setEncoding('utf8')) {
    const pieces: string[] = isEventStream ? (latest + text).split(endOfEvent) : [latest + text];
    const unfinished = pieces.pop() ?? '';
    for (const piece of pieces) {
      yield checked(`${earlier}${piece}\n\n`);
      earlier = '';
    }
    earlier += unfinished.slice(0, -overlapChars);
    latest = unfinished.slice(-overlapChars);
    if (earlier.length > maxMessageBytes) throw onExcess(tooLarge);
  }
  if (latest) yield checked(earlier + latest);
}
