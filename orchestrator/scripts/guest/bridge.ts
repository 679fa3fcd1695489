import { hostKey, type ScriptHost } from '../../../sdk/script/host.js';
import { watchLoops } from './loop-watch.js';
import { type GuestMessage, loopHook, maxOpenCalls, type Reply, turnsLeft } from './protocol.js';

interface OpenCall {
  resolve(value: never): void;
  reject(error: Error): void;
  /** Made when the call is, so that its stack has the script's line. */
  readonly error: Error;
}

/** What stands behind the `gezel` object in both engines. It uses nothing of Node's. */
export class Bridge implements ScriptHost {
  private readonly open = new Map<number, OpenCall>();
  /** By id. Those up to `lastSent` are gone. */
  private readonly unsent = new Map<number, string>();
  private lastId = 0;
  private lastSent = 0;
  private hasOutput = false;

  constructor(
    readonly input: Record<string, unknown>,
    private readonly send: (line: string) => void,
  ) {}

  get isWaiting(): boolean {
    return this.open.size > 0;
  }

  install(): void {
    const log = (...values: unknown[]): void => this.log(...values);
    Reflect.set(globalThis, hostKey, this);
    Reflect.set(
      globalThis,
      loopHook,
      watchLoops((place) => this.post({ type: 'looping', place })),
    );
    // For a function that is rebuilt from its own text, outside its module.
    Reflect.set(globalThis, turnsLeft, 0);
    Reflect.set(Error, 'stackTraceLimit', 30);
    globalThis.console = Object.assign(globalThis.console ?? {}, { log, info: log, warn: log, error: log, debug: log });
  }

  output(value: unknown): void {
    if (this.hasOutput) throw new Error('gezel.output() was called twice. A script stamps one result.');
    this.post({ type: 'output', value });
    this.hasOutput = true;
  }

  log(...values: unknown[]): void {
    this.post({ type: 'log', text: values.map(asText).join(' ') });
  }

  call<Result>(method: string, args: object): Promise<Result> {
    const error = new Error();
    return new Promise((resolve, reject) => {
      const line = JSON.stringify({ type: 'call', id: this.lastId + 1, method, args } satisfies GuestMessage);
      this.open.set(++this.lastId, { resolve, reject, error });
      this.unsent.set(this.lastId, line);
      this.sendNext();
    });
  }

  receive(line: string): void {
    const { id, value, error }: Reply & { value: never } = JSON.parse(line);
    const call = this.open.get(id);
    this.open.delete(id);
    if (error) call?.reject(Object.assign(call.error, error));
    else call?.resolve(value);
    this.sendNext();
  }

  fail(thrown: unknown): void {
    const { code, stack } = Object(thrown);
    const message = asText(thrown);
    const hasCode = typeof code === 'string' && code !== 'FAILED' && !message.includes(code);
    this.post({ type: 'failed', message: hasCode ? `${message} (${code})` : message, stack: String(stack ?? '') });
  }

  private sendNext(): void {
    if (this.unsent.size === 0 || this.open.size - this.unsent.size >= maxOpenCalls) return;
    const line = this.unsent.get(++this.lastSent) ?? '';
    this.unsent.delete(this.lastSent);
    this.send(line);
  }

  private post(message: GuestMessage): void {
    this.send(JSON.stringify(message));
  }
}

function asText(value: unknown): string {
  if (typeof value === 'string') return value;
  if (value instanceof Error) return value.name === 'Error' ? value.message : String(value);
  try {
    return JSON.stringify(value) ?? String(value);
  } catch {
    return String(value);
  }
}
