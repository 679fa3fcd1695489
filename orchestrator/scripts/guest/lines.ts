/** Cuts a stream of bytes into lines. */
export class LineSplitter {
  private pieces: Buffer[] = [];
  /** The size of the line that is not complete yet. */
  pendingBytes = 0;

  add(chunk: Buffer): string[] {
    const lines: string[] = [];
    let start = 0;
    for (let end = chunk.indexOf(10); end !== -1; end = chunk.indexOf(10, start)) {
      lines.push(Buffer.concat([...this.pieces, chunk.subarray(start, end)]).toString());
      this.pieces = [];
      this.pendingBytes = 0;
      start = end + 1;
    }
    if (start < chunk.length) this.pieces.push(Buffer.from(chunk.subarray(start)));
    this.pendingBytes += chunk.length - start;
    return lines;
  }
}
