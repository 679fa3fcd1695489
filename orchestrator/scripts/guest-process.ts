import { Readable } from 'node:stream';
import * as z from 'zod';
import { messageOf } from '../../sdk/errors.js';
import type { Exit } from '../../sdk/exec.js';
import { formatBytes, shorten } from '../../sdk/wording.js';
import { KeptOutput } from '../host/exec/kept-output.js';
import { type Launch, ProcessTree } from '../host/exec/process-tree.js';
import { watchMemory } from '../host/sandbox/memory-watch.js';
import { LineSplitter } from './guest/lines.js';
import { type GuestMessage, maxOpenCalls, messageDescriptor, type Reply, type ScriptJob } from './guest/protocol.js';
import { outOfMemoryAdvice } from './node-launch.js';

const keptLogBytes = 64 * 1024;
const maxLogBytes = 8 * 1024 ** 2;
const maxOutputChars = 8 * 1024 ** 2;
/** Room for the largest file, as JSON. */
const maxMessageBytes = 128 * 1024 ** 2;
const maxErrorChars = 4000;
/** A script can act on a reply just before we learn that it was delivered. */
const maxUndeliveredCalls = 2 * maxOpenCalls;

/** An older report is of a loop that has ended. */
const loopReportLifeMs = 2000;

const guestMessage: z.ZodType<GuestMessage> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('call'), id: z.int(), method: z.string().max(100), args: z.looseObject({}) }),
  z.object({ type: z.literal('log'), text: z.string() }),
  z.object({ type: z.literal('looping'), place: z.string().max(5000) }),
  z.object({ type: z.literal('output'), value: z.unknown().optional() }),
  z.object({ type: z.literal('failed'), message: z.string(), stack: z.string() }),
]);

export interface GuestEnding {
  readonly output?: unknown;
  readonly logs: string;
  readonly error?: string;
}

/** Never rejects. */
export type Answerer = (method: string, args: Record<string, unknown>) => Promise<Omit<Reply, 'id'>>;

/** Runs an SDK script's process to its end. If `signal` fires, its reason is the error. */
export async function runGuest(
  launch: Launch,
  job: ScriptJob,
  answer: Answerer,
  signal: AbortSignal,
): Promise<GuestEnding> {
  const tree = await ProcessTree.start({ ...launch, stdio: ['pipe', 'pipe', 'pipe', 'pipe'] });
  return new GuestProcess(tree, job, answer).follow(signal);
}

/** Gezel's end of the line to a script. It trusts nothing that comes in. */
class GuestProcess {
  private readonly logs = new KeptOutput(keptLogBytes);
  private readonly splitter = new LineSplitter();
  private loggedBytes = 0;
  private openCalls = 0;
  private stamped?: { value?: unknown };
  private lastLoop?: { place: string; at: number };
  private error?: string;

  constructor(
    private readonly tree: ProcessTree,
    private readonly job: ScriptJob,
    private readonly answer: Answerer,
  ) {}

  async follow(signal: AbortSignal): Promise<GuestEnding> {
    const { tree, job } = this;
    const messages = tree.child.stdio[messageDescriptor];
    if (messages instanceof Readable) messages.on('data', (chunk: Buffer) => this.read(chunk)).on('error', () => {});
    for (const stream of [tree.stdout, tree.stderr])
      stream.on('data', (chunk: Buffer) => this.log(chunk, chunk.length));
    tree.stdin.write(`${JSON.stringify(job)}\n`);

    const abort = (): void => this.stop(messageOf(signal.reason) + this.loopNote());
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    const stopWatching = watchMemory(tree.pid, job.memoryMegabytes, () => this.stop(this.explain('out of memory', '')));
    const exit = await tree.exited;
    stopWatching();
    signal.removeEventListener('abort', abort);

    const logs = this.logs.text();
    if (this.error === undefined && exit.status !== 0) return this.crash(exit, logs);
    return { output: this.stamped?.value, logs, error: this.error };
  }

  private read(chunk: Buffer): void {
    if (this.error !== undefined) return;
    for (const line of this.splitter.add(chunk)) if (this.error === undefined) this.handle(line);
    if (this.splitter.pendingBytes > maxMessageBytes)
      this.stop(`The script sent more than ${formatBytes(maxMessageBytes)} at once. Send it in parts.`);
  }

  private handle(line: string): void {
    const message = parseMessage(line);
    if (message?.type === 'log') this.log(Buffer.from(`${message.text}\n`), line.length);
    else if (message?.type === 'looping') this.lastLoop = { place: message.place, at: performance.now() };
    else if (message?.type === 'failed') this.stop(this.explain(message.message, message.stack));
    else if (message?.type === 'call' && this.openCalls < maxUndeliveredCalls) this.reply(message);
    else if (message?.type !== 'output' || this.stamped)
      this.stop('The script wrote to the channel that the SDK uses.');
    else if (line.length <= maxOutputChars) this.stamped = message;
    else this.stop(`The output is larger than ${formatBytes(maxOutputChars)}. Write it to a file or an artifact.`);
  }

  private async reply({ id, method, args }: Extract<GuestMessage, { type: 'call' }>): Promise<void> {
    this.openCalls++;
    const reply: Reply = { id, ...(await this.answer(method, { ...args })) };
    const { stdin } = this.tree;
    if (stdin.writable) stdin.write(`${JSON.stringify(reply)}\n`, () => this.openCalls--);
  }

  private log(bytes: Buffer, cost: number): void {
    this.logs.add(bytes);
    this.loggedBytes += cost;
    if (this.loggedBytes > maxLogBytes)
      this.stop(
        `The script was stopped for logging more than ${formatBytes(maxLogBytes)} of output. Make it log less.${this.loopNote()}`,
      );
  }

  private stop(error: string): void {
    this.error ??= error;
    this.tree.end();
  }

  private loopNote(): string {
    const { lastLoop } = this;
    const isRecent = lastLoop && performance.now() - lastLoop.at < loopReportLifeMs;
    return isRecent ? ` It was last seen in the loop at ${lastLoop.place}.` : '';
  }

  /** Puts the innermost line of the script's own files in front. */
  private explain(message: string, stack: string): string {
    const ownFiles = Object.keys(this.job.modules).filter((id) => !id.startsWith('gezel:'));
    const frames = stack.split('\n').flatMap((frame) => {
      const [, where = '', line] = frame.slice(0, 5000).match(/^\s+at (.*?):(\d+)(?::\d+)?\)?$/) ?? [];
      const file = ownFiles.find((id) => where === id || where.endsWith(` (${id}`) || where === `async ${id}`);
      return file ? [`${file}:${line}: `] : [];
    });
    const advice = message.length < 100 ? outOfMemoryAdvice(message, this.job.memoryMegabytes) : undefined;
    return `${frames[0] ?? ''}${advice ? advice + this.loopNote() : shorten(message, maxErrorChars)}`;
  }

  private crash({ status, signal }: Exit, logs: string): GuestEnding {
    const advice = outOfMemoryAdvice(logs, this.job.memoryMegabytes);
    // V8's last words are a page of addresses.
    if (advice)
      return {
        logs: logs.replace(/\n*(<--- Last few GCs|FATAL ERROR:|#\n# Fatal)[\s\S]*/, ''),
        error: advice + this.loopNote(),
      };
    return { logs, error: `The script ended ${signal ? `by ${signal}` : `with exit code ${status}`}.` };
  }
}

function parseMessage(line: string): GuestMessage | undefined {
  try {
    return guestMessage.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}
