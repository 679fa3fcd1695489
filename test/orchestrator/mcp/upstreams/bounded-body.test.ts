import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { boundedBody } from '../../../../orchestrator/mcp/upstreams/bounded-body.js';
import { holds } from '../../../support/property.js';

function piecesOf(whole, size) {
  const bytes = Buffer.from(whole);
  const pieces = Array.from({ length: bytes.length / size + 1 }, (_, at) => bytes.subarray(at * size, (at + 1) * size));
  return Readable.from(pieces, { objectMode: false, highWaterMark: 1 });
}

const read = (whole, size, isEventStream) =>
  text(boundedBody(piecesOf(whole, size), isEventStream, (excess) => new Error(excess)));

test('events and whole bodies arrive as they were sent, wherever the chunks are cut', async () => {
  const events = fc.array(fc.json({ stringUnit: 'grapheme' }).map((json) => `data: ${json}`));
  await holds(
    fc.asyncProperty(events, fc.constantFrom('\n\n', '\r\n\r\n', '\r\r'), fc.nat(20), async (sent, end, size) => {
      const whole = sent.map((event) => event + end).join('');
      expect(await read(whole, size + 1, true)).toBe(sent.map((event) => `${event}\n\n`).join(''));
      expect(await read(whole, size + 1, false)).toBe(whole);
    }),
  );
});

test('an event that is too deep fails the body, even if it is spread over lines', async () => {
  await expect(read(`${'data: [\n'.repeat(501)}\n`, 100, true)).rejects.toThrow('nested more than 500 levels');
});
