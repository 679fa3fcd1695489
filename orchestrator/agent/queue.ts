import type { Agent } from './agent-table.js';

/** Decides where and when a stored agent runs. The rows stay the truth about how each stands. */
export interface AgentQueue {
  /** Sees to it that these get run, unless a live process is doing so. */
  submit(agents: readonly Agent[]): void;
  /** Stops running them. One that has not ended stays ready to go on. */
  interrupt(ids: readonly string[]): Promise<void>;
  /** An agent has ended or begun to wait, so there may be room for another. */
  refill(): void;
}
