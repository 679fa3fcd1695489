import { availableParallelism } from 'node:os';
import type { Workers } from '../../../sdk/authoring.js';
import type { Facet, StepRequest } from './facet.js';

/** For fewer files, starting a process and warming it up costs more than it saves. */
const filesPerAssistant = 500;
const maxAssistants = 3;
const filesPerShare = 100;
const idleMs = 1000;

/**
 * Further processes for a large build. They add new files from the end of the listing while the builder works from its
 * start. The builder still looks at every file, so an assistant that fails is simply not replaced.
 */
export class Assistants {
  private unshared: string[] = [];
  private hasStarted = false;

  constructor(
    private readonly workers: Workers,
    private readonly facet: Facet,
  ) {}

  start(request: StepRequest, paths: readonly string[], filesLeft: number): void {
    if (this.hasStarted || !this.facet.isParallel) return;
    this.hasStarted = true;
    this.unshared = [...paths];
    const wanted = Math.min(availableParallelism() - 1, maxAssistants, Math.floor(filesLeft / filesPerAssistant));
    for (let number = 0; number < wanted; number++) this.assist(request, number).catch(() => {});
  }

  stop(): void {
    this.unshared = [];
  }

  private async assist(request: StepRequest, number: number): Promise<void> {
    const worker = { ...this.facet.worker, idleMs };
    const options = { instance: `${request.cache.path} assistant ${number}`, background: true };
    while (this.unshared.length > 0) {
      const share = { ...request, listing: undefined, share: this.unshared.splice(-filesPerShare) };
      await this.workers.run(worker, 'updateIndex', share, { ...options, timeoutMs: request.leaseMs });
    }
  }
}
