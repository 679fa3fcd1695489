import type { Readable, Writable } from 'node:stream';
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/server';
import { isRecord } from '../../sdk/json.js';
import { excessIn, maxMessageBytes, refusalOf, tooLarge } from './message-limits.js';

const lineFeed = 0x0a;
/** Enough of an oversized message to find its id in. */
const edgeBytes = 256;
const shortChars = 40_000;
const maxUnreadBytes = 64 * 1024 * 1024;

/**
 * JSON-RPC messages, one a line. Unlike the SDK's stdio transport it answers a malformed or oversized message with
 * an error and goes on, and it leaves validation to the protocol layer instead of doing it twice.
 */
export class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  onerror?: (error: Error) => void;
  private pieces: Buffer[] = [];
  private length = 0;
  private closed = false;

  constructor(
    private readonly input: Readable,
    private readonly output: Writable,
  ) {}

  async start(): Promise<void> {
    this.input.on('data', (chunk: Buffer) => this.receive(chunk));
    this.input.on('close', () => this.close());
    this.input.on('end', () => this.close());
    for (const stream of [this.input, this.output]) stream.on('error', () => this.close());
  }

  async send(message: object): Promise<void> {
    const { input, output } = this;
    if (output.writable) output.write(encodeLine(JSON.stringify(message)));
    if (output.writableLength < maxUnreadBytes || input.isPaused()) return;
    // A client that reads no replies gets no more of them.
    input.pause();
    output.once('drain', () => input.resume());
  }

  async close(): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    this.onclose?.();
  }

  private receive(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(lineFeed); end !== -1; end = chunk.indexOf(lineFeed, start)) {
      this.keep(chunk.subarray(start, end));
      this.deliver();
      start = end + 1;
    }
    if (start < chunk.length) this.keep(chunk.subarray(start));
  }

  /** Past the limit, only the first and the latest pieces are kept. */
  private keep(piece: Buffer): void {
    this.length += piece.length;
    this.pieces.push(piece);
    if (this.length > maxMessageBytes) this.pieces.splice(1, this.pieces.length - 3);
  }

  private deliver(): void {
    const isOversized = this.length > maxMessageBytes;
    const line = (this.pieces.length === 1 && this.pieces[0] ? this.pieces[0] : Buffer.concat(this.pieces)).toString();
    [this.pieces, this.length] = [[], 0];
    const excess = isOversized ? tooLarge : excessIn(line);
    if (excess) {
      const id =
        `${line.slice(0, edgeBytes)} ${line.slice(-edgeBytes)}`.match(/"id" *: *(\d+|"[\w-]*")/)?.[1] ?? 'null';
      this.refuse(JSON.parse(id), -32600, refusalOf(excess));
      return;
    }
    let message: unknown;
    try {
      message = JSON.parse(line.trim() || '[]');
    } catch {
      this.refuse(null, -32700, 'Parse error: each line must be one JSON-RPC message.');
      return;
    }
    for (const item of Array.isArray(message) ? message : [message]) {
      if (isMessage(item)) this.onmessage?.(item);
      else
        this.refuse(
          isRecord(item) ? (item.id ?? null) : null,
          -32600,
          'Invalid request: this is not a JSON-RPC 2.0 message.',
        );
    }
  }

  private refuse(id: unknown, code: number, message: string): void {
    this.send({ jsonrpc: '2.0', id, error: { code, message } });
  }
}

/** Counting a text's bytes takes twice as long as encoding it, so a short one gets all the room that it could need. */
function encodeLine(text: string): Buffer {
  const bytes = Buffer.allocUnsafe((text.length < shortChars ? text.length * 3 : Buffer.byteLength(text)) + 1);
  const length = bytes.write(text);
  bytes[length] = lineFeed;
  return bytes.subarray(0, length + 1);
}

export function isMessage(value: unknown): value is JSONRPCMessage {
  return isRecord(value) && value.jsonrpc === '2.0' && ('method' in value || 'result' in value || 'error' in value);
}
