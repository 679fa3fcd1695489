import { randomBytes } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import type { Exit, RunningProcess } from '../../sdk/authoring.js';
import { describeExit, lastLines } from '../common/commands/command-report.js';
import { terminalText } from '../common/commands/terminal-text.js';

const maxUnreadChars = 1_000_000;
/** A job that floods is held up this long at a time, so that it cannot keep the server busy. */
const floodPauseMs = 50;

/** A command that runs on between calls, and the output that its caller has not seen yet. */
export class BackgroundJob {
  readonly id = `bg_${randomBytes(3).toString('hex')}`;
  private readonly changes = new EventEmitter();
  private unread = '';
  private droppedChars = 0;
  private exit?: Exit;
  private wasStopped = false;

  constructor(
    readonly command: string,
    private readonly process: RunningProcess,
  ) {
    for (const stream of [process.stdout, process.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        this.unread += text;
        this.changes.emit('change');
        if (this.unread.length <= 2 * maxUnreadChars) return;
        this.keepLast(maxUnreadChars);
        stream.pause();
        setTimeout(() => stream.resume(), floodPauseMs);
      });
    }
    process.exited.then((exit) => {
      this.exit = exit;
      this.changes.emit('change');
    });
  }

  get isRunning(): boolean {
    return this.exit === undefined;
  }

  get hasUnread(): boolean {
    return this.unread !== '';
  }

  get status(): string {
    if (!this.exit) return 'running';
    if (this.wasStopped) return 'stopped';
    const leftovers = this.exit.endedLeftovers ? '. What it left running was ended; start it without &' : '';
    return `finished. ${describeExit(this.exit)}${leftovers}`;
  }

  /** Resolves once the job has ended, `isEnough` says so of the unread output, or the time is up. */
  async wait(timeoutMs: number, signal: AbortSignal, isEnough: (unread: string) => boolean): Promise<void> {
    const deadline = Date.now() + timeoutMs;
    const timer = setInterval(() => this.changes.emit('change'), Math.min(timeoutMs, 100));
    try {
      while (this.isRunning && !isEnough(this.unread) && Date.now() < deadline)
        await once(this.changes, 'change', { signal });
    } finally {
      clearInterval(timer);
    }
  }

  async stop(): Promise<void> {
    this.wasStopped ||= this.isRunning;
    this.exit = await this.process.end();
  }

  /** What is new since the last time. */
  takeOutput(): string {
    const gap = this.droppedChars > 0 ? `[… ${this.droppedChars} earlier characters were dropped …]\n` : '';
    const output = gap + terminalText(this.unread).trimEnd();
    this.unread = '';
    this.droppedChars = 0;
    return output;
  }

  private keepLast(chars: number): void {
    const kept = lastLines(this.unread, chars);
    this.droppedChars += this.unread.length - kept.length;
    this.unread = kept;
  }
}
