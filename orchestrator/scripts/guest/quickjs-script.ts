/** The process that runs an SDK script in QuickJS. The script never touches Node: it lives in WebAssembly memory. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import variant from '@jitl/quickjs-ng-wasmfile-release-sync';
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  Scope,
} from 'quickjs-emscripten-core';
import { messageOf } from '../../../sdk/errors.js';
import { Channel } from './channel.js';
import { type GuestMessage, neverSettles, type ScriptJob } from './protocol.js';

declare const WebAssembly: { Memory: new (limits: { initial: number; maximum: number }) => never };

const pagesPerMegabyte = 16;
/** Low enough that QuickJS notices runaway recursion before V8 does, and can name the line. */
const stackBytes = 256 * 1024;

class QuickJsScript {
  private readonly timers = new Map<number, NodeJS.Timeout>();
  private readonly inside: QuickJSHandle;

  constructor(
    private readonly context: QuickJSContext,
    private readonly job: ScriptJob,
    private readonly channel: Channel,
  ) {
    context.runtime.setMaxStackSize(stackBytes);
    context.runtime.setModuleLoader(
      (id) => job.modules[id]?.code ?? { error: new Error(`${id} cannot be imported in QuickJS.`) },
      (importer, specifier) => job.modules[importer]?.links[specifier] ?? specifier,
    );
    context.setProp(context.global, 'outside', this.outside());
    context.unwrapResult(
      context.evalCode(readFileSync(join(__dirname, 'quickjs-prelude.js'), 'utf8'), 'gezel:prelude'),
    );
    this.inside = context.getProp(context.global, 'inside');
    context.unwrapResult(context.evalCode('delete globalThis.outside; delete globalThis.inside;'));
  }

  run(): void {
    const { context, job } = this;
    const started = context.evalCode(job.modules[job.entry]?.code ?? '', job.entry, { type: 'module' });
    if (started.error) this.fail(started.error);
    const settle = (): void => {
      const { error } = context.runtime.executePendingJobs();
      if (error) this.fail(error);
      const state = context.getPromiseState(started.value);
      if (state.type === 'rejected') this.fail(state.error);
      if (this.isWaiting()) this.listen(settle);
      else if (state.type === 'pending' && this.timers.size === 0) throw new Error(neverSettles);
    };
    this.afterTimer = settle;
    settle();
  }

  private afterTimer = (): void => {};

  private listen(settle: () => void): void {
    this.channel.listen(
      () => this.isWaiting(),
      (line) => {
        this.invoke('receive', this.context.newString(line));
        settle();
      },
    );
  }

  private isWaiting(): boolean {
    return this.invoke('isWaiting', this.context.undefined) === true;
  }

  private outside(): QuickJSHandle {
    const { context, timers } = this;
    const functions: Record<string, (first: QuickJSHandle, second: QuickJSHandle) => void> = {
      send: (line) => this.channel.send(context.getString(line)),
      startTimer: (id, delayMs) => this.startTimer(context.getNumber(id), context.getNumber(delayMs)),
      stopTimer(id) {
        clearTimeout(timers.get(context.getNumber(id)));
        timers.delete(context.getNumber(id));
      },
    };
    const outside = context.newObject();
    context.setProp(outside, 'input', context.newString(JSON.stringify(this.job.input)));
    for (const [name, work] of Object.entries(functions))
      context.setProp(outside, name, context.newFunction(name, work));
    return outside;
  }

  private startTimer(id: number, delayMs: number): void {
    const fire = (): void => {
      this.timers.delete(id);
      this.invoke('fire', this.context.newNumber(id));
      this.afterTimer();
    };
    this.timers.set(id, setTimeout(fire, delayMs));
  }

  /** Takes over the argument's handle. */
  private invoke(name: 'receive' | 'isWaiting' | 'fire', argument: QuickJSHandle): unknown {
    return Scope.withScope((scope) => {
      const result = scope.manage(this.context.callMethod(this.inside, name, [scope.manage(argument)]));
      return result.error ? this.fail(result.error) : this.context.dump(result.value);
    });
  }

  private fail(error: QuickJSHandle): never {
    // Without memory, QuickJS can neither make an error nor report one.
    const isSpent = this.context.typeof(error) === 'object' && this.context.getString(error) === 'null';
    if (isSpent || this.context.callMethod(this.inside, 'fail', [error]).error) throw new Error('out of memory');
    process.exit(1);
  }
}

async function main(channel: Channel): Promise<void> {
  const job = channel.readJob();
  const wasmBinary = new Uint8Array(readFileSync(join(__dirname, 'quickjs.wasm'))).buffer;
  const wasmMemory = new WebAssembly.Memory({
    initial: 16 * pagesPerMegabyte,
    maximum: job.memoryMegabytes * pagesPerMegabyte,
  });
  const engine = await newQuickJSWASMModuleFromVariant(newVariant(Object(variant), { wasmBinary, wasmMemory }));
  new QuickJsScript(engine.newContext(), job, channel).run();
}

const channel = new Channel();
process.on('uncaughtException', (error) => {
  channel.send(JSON.stringify({ type: 'failed', message: messageOf(error), stack: '' } satisfies GuestMessage));
  process.exit(1);
});
main(channel);
