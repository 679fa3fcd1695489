import { join } from 'node:path';
import type { Worker } from '../../../sdk/workers.js';
import { Interrupted, type JobRequest, WorkerProcess } from './worker-process.js';

/** The worker processes of this server. Each starts at its first job and ends when idle, or with the server. */
export class WorkerPool {
  private readonly processes = new Map<string, WorkerProcess>();

  constructor(private readonly folder: string) {
    process.on('exit', () => {
      for (const running of this.processes.values()) running.end();
    });
  }

  /** A job can be started again, when another job's cancellation took its process down, so it must bear repeating. */
  async run(worker: Worker<unknown>, instance: string, request: JobRequest): Promise<unknown> {
    for (;;) {
      request.signal?.throwIfAborted();
      try {
        return await this.processOf(worker, instance).run(request);
      } catch (error) {
        if (!(error instanceof Interrupted)) throw error;
      }
    }
  }

  private processOf(worker: Worker<unknown>, instance: string): WorkerProcess {
    const key = `${worker.name} ${instance}`;
    const running =
      this.processes.get(key) ??
      new WorkerProcess(join(this.folder, `${worker.name}.mjs`), worker, () => this.processes.delete(key));
    this.processes.set(key, running);
    return running;
  }
}
