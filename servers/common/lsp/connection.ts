import { setTimeout as sleep } from 'node:timers/promises';
import {
  CancellationTokenSource,
  createMessageConnection,
  ErrorCodes,
  LSPErrorCodes,
  type MessageConnection,
  ResponseError,
} from 'vscode-languageserver-protocol/node';
import { formatBytes, messageOf, type RunningProcess, shorten, ToolError } from '../../../sdk/authoring.js';
import { describeExit, lastLines } from '../commands/command-report.js';
import { NoAnswer, type Patience } from './patience.js';

const keptStderrChars = 1000;
const maxMessageBytes = 32 * 1024 ** 2;
const farewellMs = 1000;
const maxRetries = 5;
const retryAfterMs = 200;
/** The server dropped the request because the workspace changed under it. */
const worthRetrying: readonly number[] = [LSPErrorCodes.ContentModified, LSPErrorCodes.ServerCancelled];

/** JSON-RPC with one server process. Each way in which that can fail becomes an error that names the server. */
export class Connection {
  readonly rpc: MessageConnection;
  /** Resolves once the server is of no more use, with the reason. */
  readonly lost: Promise<ToolError>;
  isOpen = true;
  private stderr = '';
  private stoppedFor?: string;
  private readonly waiting = new Set<(error: ToolError) => void>();

  constructor(
    private readonly name: string,
    private readonly process: RunningProcess,
  ) {
    process.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.stderr = lastLines(this.stderr + text, keptStderrChars);
    });
    this.rpc = this.connect();
    this.rpc.onError(([error, unsent]) => {
      // A write that fails means that it is exiting, and its exit tells more.
      if (unsent || 'code' in error) return;
      this.stop(`sent something that is not LSP (${shorten(error.message, 200)}). Check its args, such as --stdio.`);
    });
    this.lost = process.exited.then((exit) => {
      const cause = this.stoppedFor ?? `ended unexpectedly. ${describeExit(exit)}.`;
      const error = new ToolError(`The language server ${name} ${cause}\n${this.stderr}`.trimEnd());
      this.isOpen = false;
      for (const fail of this.waiting) fail(error);
      this.rpc.dispose();
      return error;
    });
    this.rpc.listen();
  }

  async request<Result>(method: string, params: object, patience: Patience): Promise<Result> {
    for (let retries = 0; ; retries++) {
      try {
        return await this.ask<Result>(method, params, patience);
      } catch (error) {
        if (!(error instanceof ResponseError)) throw error;
        if (!worthRetrying.includes(error.code) || retries === maxRetries) throw this.refusal(method, error);
        await sleep(retryAfterMs, undefined, { signal: patience.signal });
      }
    }
  }

  /** A server that is gone fails the next request, so a lost notification needs no report of its own. */
  notify(method: string, params: object): void {
    this.send(() => this.rpc.sendNotification(method, params)).catch(() => {});
  }

  async close(): Promise<void> {
    this.isOpen = false;
    const farewell = this.send(() => this.rpc.sendRequest('shutdown'))
      .then(() => this.rpc.sendNotification('exit'))
      .catch(() => {});
    await Promise.race([farewell.then(() => this.lost), sleep(farewellMs)]);
    await this.process.end();
  }

  /** The library would gather a message of any size. */
  private connect(): MessageConnection {
    const { stdout, stdin } = this.process;
    let unfinishedBytes = 0;
    stdout.on('data', (chunk: Buffer) => {
      unfinishedBytes += chunk.length;
      if (unfinishedBytes <= maxMessageBytes) return;
      this.stop(`was stopped for sending a message larger than ${formatBytes(maxMessageBytes)}. Ask for less.`);
      stdout.destroy();
    });
    return createMessageConnection(stdout, stdin, undefined, {
      messageStrategy: {
        handleMessage(message, next) {
          unfinishedBytes = 0;
          return next(message);
        },
      },
    });
  }

  private stop(cause: string): void {
    this.stoppedFor ??= cause;
    this.process.end();
  }

  private ask<Result>(method: string, params: object, { signal, timeoutMs }: Patience): Promise<Result> {
    signal.throwIfAborted();
    const cancellation = new CancellationTokenSource();
    let cleanUp = (): void => {};
    return new Promise<Result>((resolve, reject) => {
      const giveUp = (reason: unknown): void => {
        reject(reason);
        if (this.isOpen) cancellation.cancel();
      };
      const onAbort = (): void => giveUp(signal.reason);
      const late = `The language server ${this.name} did not answer within ${timeoutMs / 1000} s.`;
      const timer = setTimeout(() => giveUp(new NoAnswer(late)), timeoutMs);
      signal.addEventListener('abort', onAbort);
      this.waiting.add(reject);
      cleanUp = () => {
        clearTimeout(timer);
        signal.removeEventListener('abort', onAbort);
        this.waiting.delete(reject);
      };
      this.send(() => this.rpc.sendRequest<Result>(method, params, cancellation.token)).then(resolve, (error) => {
        const isAnswer = error instanceof ResponseError && error.code !== ErrorCodes.MessageWriteError;
        if (isAnswer) reject(error);
        else this.lost.then(reject);
      });
    }).finally(() => cleanUp());
  }

  /** A closed connection throws where an open one rejects. */
  private async send<Result>(write: () => Promise<Result>): Promise<Result> {
    return write();
  }

  private refusal(method: string, error: ResponseError<unknown>): ToolError {
    if (error.code === ErrorCodes.MethodNotFound) return new ToolError(`${this.name} does not offer ${method}.`);
    return new ToolError(`${this.name} refused: ${shorten(messageOf(error), 1000)}`);
  }
}
