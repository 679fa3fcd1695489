import { setTimeout as sleep } from 'node:timers/promises';
import { isRecord } from '../../../sdk/json.js';
import { shorten } from '../../../sdk/wording.js';
import type { ProcessTree } from '../../host/exec/process-tree.js';
import { excessIn, maxMessageBytes, tooLarge } from '../message-limits.js';
import type { Fields, Wire, WireListener } from './wire.js';

const keptStderrChars = 8000;
const shownStderrChars = 600;
const maxLoggedStrayLines = 20;
/** A server that cleans up when its input ends, as `docker run -i` does, gets this long to do so. */
const graceMs = 1000;

/** A child process that speaks JSON-RPC, one message a line. */
export class StdioWire implements Wire {
  readonly kind = 'stdio';
  private listener?: WireListener;
  private partialLine = '';
  private stderrTail = '';
  private strayLines = 0;
  private killedFor?: string;

  constructor(
    private readonly tree: ProcessTree,
    private readonly log: (line: string) => void,
    /** Applied before a text is cut, since half a credential would go unrecognised. */
    private readonly redact: (text: string) => string,
  ) {}

  listen(listener: WireListener): void {
    this.listener = listener;
    this.tree.stdout.setEncoding('utf8').on('data', (chunk: string) => this.receive(chunk));
    this.tree.stderr.setEncoding('utf8').on('data', (chunk: string) => {
      this.stderrTail = (this.stderrTail + chunk).slice(-keptStderrChars);
    });
    this.tree.exited.then(({ status, signal }) => {
      const ending = this.killedFor ?? (signal ? `was ended by ${signal}` : `exited with code ${status}`);
      const tail = this.redact(this.stderrTail).trim().slice(-shownStderrChars);
      listener.closed(tail ? `${ending}; its stderr ends with: ${tail}` : ending);
    });
  }

  /** Each write wakes the server. So the first message of a turn of the event loop goes at once, the rest together. */
  send(message: Fields): undefined {
    const { stdin } = this.tree;
    stdin.write(`${JSON.stringify(message)}\n`);
    if (stdin.writableCorked > 0) return;
    stdin.cork();
    setImmediate(() => stdin.uncork());
  }

  async close(): Promise<void> {
    this.tree.stdin.end();
    await Promise.race([this.tree.exited, sleep(graceMs, undefined, { ref: false })]);
    await this.tree.end();
  }

  private receive(chunk: string): void {
    let start = 0;
    for (let end = chunk.indexOf('\n'); end !== -1; end = chunk.indexOf('\n', start)) {
      const line = this.partialLine + chunk.slice(start, end);
      this.partialLine = '';
      start = end + 1;
      this.deliver(line.trim());
    }
    this.partialLine += chunk.slice(start);
    if (this.partialLine.length > maxMessageBytes) this.stopFor(tooLarge);
  }

  private stopFor(excess: string): void {
    this.partialLine = '';
    this.killedFor = `was stopped for sending a message ${excess}`;
    this.tree.end();
  }

  private deliver(line: string): void {
    // The brackets of text before a message, such as colour codes, do not count against it.
    const isWithinLimits = excessIn(line) === undefined;
    const text = isWithinLimits ? line : fromFirstMessage(line);
    const excess = isWithinLimits ? undefined : excessIn(text);
    if (excess) {
      this.stopFor(excess);
      return;
    }
    const messages = messagesIn(text);
    for (const message of messages) this.listener?.message(message);
    if (messages.length > 0 || line === '' || ++this.strayLines > maxLoggedStrayLines) return;
    this.log(`skipped a line on stdout that is not MCP: ${shorten(this.redact(line), 300)}`);
  }
}

function messagesIn(line: string): Fields[] {
  const parsed = parse(line) ?? parse(fromFirstMessage(line));
  return (Array.isArray(parsed) ? parsed : [parsed]).filter((item) => isRecord(item) && item.jsonrpc === '2.0');
}

/** Text that was printed without a line break runs into the next message. */
function fromFirstMessage(line: string): string {
  const start = line.search(/\{\s*"(jsonrpc|result|id|method|error)"/);
  return start === -1 ? '' : line.slice(start);
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
