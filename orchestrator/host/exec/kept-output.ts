import { formatBytes } from '../../../sdk/wording.js';

/** The start and the end of a stream, in bounded memory. */
export class KeptOutput {
  private readonly head: Buffer[] = [];
  private tail: Buffer[] = [];
  private tailBytes = 0;
  private readonly half: number;
  totalBytes = 0;

  constructor(keepBytes: number) {
    this.half = Math.ceil(keepBytes / 2);
  }

  get truncated(): boolean {
    return this.totalBytes > 2 * this.half;
  }

  add(chunk: Buffer): void {
    const room = Math.max(0, this.half - this.totalBytes);
    this.totalBytes += chunk.length;
    if (room > 0) this.head.push(chunk.subarray(0, room));
    if (room >= chunk.length) return;
    this.tail.push(chunk.subarray(room));
    this.tailBytes += chunk.length - room;
    if (this.tailBytes <= 2 * this.half) return;
    this.tail = [this.lastBytes()];
    this.tailBytes = this.half;
  }

  text(): string {
    if (!this.truncated) return Buffer.concat([...this.head, ...this.tail]).toString();
    // Whole lines, where there are any.
    const start = Buffer.concat(this.head).toString();
    const end = this.lastBytes().toString();
    const gap = `[… about ${formatBytes(this.totalBytes - 2 * this.half)} left out …]`;
    const lastBreak = start.lastIndexOf('\n');
    return `${lastBreak < 0 ? start : start.slice(0, lastBreak)}\n${gap}\n${end.replace(/^[^\n]*\n(?!$)/, '')}`;
  }

  private lastBytes(): Buffer {
    return Buffer.concat(this.tail).subarray(-this.half);
  }
}
