import { createRequire } from 'node:module';
import { pipeline, Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';

interface Compression {
  readonly suffix: string;
  /** Its first bytes, in hexadecimal. */
  readonly magic: string;
  decompress(input: Generator<Buffer>): AsyncGenerator<Buffer>;
}

export const compressions: readonly Compression[] = [
  { suffix: 'gz', magic: '1f8b', decompress: gunzip },
  { suffix: 'bz2', magic: '425a68', decompress: bunzip2 },
  { suffix: 'xz', magic: 'fd377a585a00', decompress: unxz },
];

async function* gunzip(input: Generator<Buffer>): AsyncGenerator<Buffer> {
  try {
    yield* pipeline(Readable.from(input), createGunzip({ chunkSize: 256 * 1024 }), () => {});
  } finally {
    // Nothing may read the file once it is closed.
    input.return(undefined);
  }
}

type BitReader = ((bits: number) => number) & { readonly bytesRead: number };

interface Bzip2 {
  /** Returns the block size, in 100 kB. */
  header(bits: BitReader): number;
  /** One block. Returns the checksum so far, or null at the end of a stream. */
  decompress(
    bits: BitReader,
    write: (byte: number) => void,
    work: Int32Array,
    size: number,
    checksum: number,
  ): number | null;
}

/** Block by block. The package's own stream unpacks all that it has been given at once, and a kilobyte can hold a gigabyte. */
async function* bunzip2(input: Generator<Buffer>): AsyncGenerator<Buffer> {
  const require = createRequire(import.meta.url);
  const bzip2: Bzip2 = require('unbzip2-stream/lib/bzip2.js');
  let ahead = input.next();
  let supplied = 0;
  const bits: BitReader = require('unbzip2-stream/lib/bit_iterator.js')(() => {
    const piece = requirePiece(ahead);
    ahead = input.next();
    supplied += piece.length;
    return piece;
  });
  // Parallel compressors write one stream after another.
  while (!ahead.done || bits.bytesRead < supplied) {
    const work = new Int32Array(100_000 * bzip2.header(bits));
    for (let checksum: number | null = 0; checksum !== null; ) {
      let block = Buffer.allocUnsafe(work.length);
      let length = 0;
      const write = (byte: number): void => {
        if (length === block.length) block = Buffer.concat([block], length * 2);
        block[length++] = byte;
      };
      checksum = bzip2.decompress(bits, write, work, work.length, checksum);
      yield block.subarray(0, length);
      await nextTurn();
    }
  }
}

async function* unxz(input: Generator<Buffer>): AsyncGenerator<Buffer> {
  const { XzReadableStream }: typeof import('xz-decompress') = createRequire(import.meta.url)('xz-decompress');
  let isAbandoned = false;
  let idleRounds = 0;
  // An empty piece tells the decoder that the file ends. Where that is too early, it would go on asking forever.
  const pull = (controller: ReadableStreamDefaultController<Uint8Array>): void => {
    if (isAbandoned || idleRounds > 2) throw new Error('unexpected end of file');
    const { done, value } = input.next();
    if (done) idleRounds++;
    controller.enqueue(done ? Buffer.alloc(0) : value);
  };
  const reader = new XzReadableStream(new ReadableStream({ pull }, { highWaterMark: 0 })).getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      if (next.value.length > 0) idleRounds = 0;
      yield Buffer.from(next.value.buffer, next.value.byteOffset, next.value.length);
      await nextTurn();
    }
  } finally {
    // Cancelling makes the decoder free its memory twice, so it is left to run dry.
    isAbandoned = true;
    while (!(await reader.read().catch(() => ({ done: true }))).done) await nextTurn();
  }
}

function requirePiece(next: IteratorResult<Buffer>): Buffer {
  if (next.done) throw new Error('unexpected end of file');
  return next.value;
}
