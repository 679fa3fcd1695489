import { readSync } from 'node:fs';

const pieceBytes = 64 * 1024;

/** Bytes in order, as a tar is read. */
export interface Source {
  /** The next `length` bytes, or fewer at the end. */
  pieces(length: number): Iterable<Buffer> | AsyncIterable<Buffer>;
  /** Returns how many there were. */
  skip(length: number): number | Promise<number>;
}

export async function readFrom(source: Pick<Source, 'pieces'>, length: number): Promise<Buffer> {
  const pieces: Buffer[] = [];
  for await (const piece of source.pieces(length)) pieces.push(piece);
  return Buffer.concat(pieces);
}

/** Skipping costs nothing. */
export class FileSource implements Source {
  constructor(
    private readonly descriptor: number,
    private readonly size: number,
    private position = 0,
  ) {}

  *pieces(length: number): Generator<Buffer> {
    for (const end = Math.min(this.position + length, this.size); this.position < end; ) {
      const piece = Buffer.allocUnsafe(Math.min(pieceBytes, end - this.position));
      const read = readSync(this.descriptor, piece, 0, piece.length, this.position);
      if (read === 0) return;
      this.position += read;
      yield piece.subarray(0, read);
    }
  }

  skip(length: number): number {
    const skipped = Math.min(length, this.size - this.position);
    this.position += skipped;
    return skipped;
  }
}

/** What a decompressor gives, taken only as fast as it is used. */
export class StreamSource implements Source {
  private pending: Buffer = Buffer.alloc(0);

  constructor(
    private readonly chunks: AsyncGenerator<Buffer>,
    private readonly signal: AbortSignal,
  ) {}

  async *pieces(length: number): AsyncGenerator<Buffer> {
    for (let left = length; left > 0; ) {
      if (this.pending.length === 0) {
        this.signal.throwIfAborted();
        const { done, value } = await this.chunks.next();
        if (done) return;
        this.pending = value;
      }
      const piece = this.pending.subarray(0, left);
      this.pending = this.pending.subarray(piece.length);
      left -= piece.length;
      yield piece;
    }
  }

  async skip(length: number): Promise<number> {
    let skipped = 0;
    for await (const piece of this.pieces(length)) skipped += piece.length;
    return skipped;
  }

  unread(bytes: Buffer): void {
    this.pending = Buffer.concat([bytes, this.pending]);
  }

  async close(): Promise<void> {
    await this.chunks.return(undefined);
  }
}
