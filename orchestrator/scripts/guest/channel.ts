import { read, readSync, writeSync } from 'node:fs';
import { LineSplitter } from './lines.js';
import { messageDescriptor, type ScriptJob } from './protocol.js';

/** A sandboxed process's end of the line to Gezel. It avoids streams, which take longer to load than a short script runs. */
export class Channel {
  private readonly splitter = new LineSplitter();
  private readonly buffer = Buffer.allocUnsafe(256 * 1024);
  private isReading = false;

  readJob(): ScriptJob {
    for (;;) {
      const [line] = this.linesIn(readSync(0, this.buffer));
      if (line !== undefined) return JSON.parse(line);
    }
  }

  /** Synchronous, so that what was logged before an endless loop or a crash arrives. */
  send(line: string): void {
    const bytes = Buffer.from(`${line}\n`);
    for (let sent = 0; sent < bytes.length; ) sent += writeSync(messageDescriptor, bytes, sent);
  }

  /** Reads only while a reply is due, so that the process ends when the script has nothing left to wait for. */
  listen(isWaiting: () => boolean, receive: (line: string) => void): void {
    if (this.isReading || !isWaiting()) return;
    this.isReading = true;
    read(0, this.buffer, 0, this.buffer.length, null, (error, length) => {
      for (const line of this.linesIn(error ? 0 : length)) receive(line);
      this.isReading = false;
      this.listen(isWaiting, receive);
    });
  }

  private linesIn(length: number): string[] {
    if (length === 0) process.exit(1);
    return this.splitter.add(this.buffer.subarray(0, length));
  }
}
