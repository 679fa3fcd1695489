import { ToolError } from '../../../sdk/errors.js';
import type { JobOptions, Worker, Workers } from '../../../sdk/workers.js';
import type { WorkerPool } from './worker-pool.js';

interface Owner {
  readonly signal: AbortSignal;
  readonly progress: JobOptions['onProgress'];
}

/** `ctx.workers`: jobs end with the call that owns them, unless they run in the background. */
export function workersFor(pool: WorkerPool, owner: Owner): Workers {
  async function run(
    worker: Worker<unknown>,
    method: string,
    input: unknown,
    options: JobOptions = {},
  ): Promise<unknown> {
    const { instance = '', background, timeoutMs } = options;
    const controller = new AbortController();
    const follow = (): void => controller.abort(owner.signal.reason);
    const expire = (): void =>
      controller.abort(new ToolError(`The ${worker.name} process was stopped after ${Number(timeoutMs) / 1000} s.`));
    if (!background) {
      owner.signal.throwIfAborted();
      owner.signal.addEventListener('abort', follow);
    }
    const timer = timeoutMs === undefined ? undefined : setTimeout(expire, timeoutMs);
    const onProgress = options.onProgress ?? (background ? undefined : owner.progress);
    try {
      return await pool.run(worker, instance, { method, input, signal: controller.signal, onProgress });
    } finally {
      clearTimeout(timer);
      owner.signal.removeEventListener('abort', follow);
    }
  }
  // What crosses the process boundary has the types of the worker's own source, which the checker cannot see here.
  return { run: run as Workers['run'] };
}
