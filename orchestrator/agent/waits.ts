import type { WaitOptions } from '../../sdk/agents.js';
import type { Services } from '../pipeline/services.js';
import type { Approval } from '../store/approvals.js';
import { type Agent, type AgentTable, isLive } from './agent-table.js';
import type { AgentQueue } from './queue.js';

/** For what happens in other processes, and for approvals. An end in this process wakes a wait at once. */
const pollMs = 100;
/** A look reads every awaited agent, so a wait for many looks less often. */
const pollMsPerAgent = 2;

export interface Wait extends WaitOptions {
  readonly signal: AbortSignal;
  /** The agent that waits. It gives up its place in the quota meanwhile. */
  readonly waiter?: string;
  /** Told once of each approval that they need. Its result is called when that is settled. */
  onApproval(approval: Approval): () => void;
}

export class Waits {
  private readonly sleepers = new Set<() => void>();

  constructor(
    private readonly services: Services,
    private readonly table: AgentTable,
    private readonly queue: AgentQueue,
  ) {}

  wake(): void {
    for (const wake of this.sleepers) wake();
  }

  /** Until `awaited` gives none, or the time is up. Those that no process is running, this one takes on. */
  async until(awaited: () => Agent[], wait: Wait): Promise<void> {
    const { signal, waiter, timeoutMs = Number.POSITIVE_INFINITY, silenceMs = Number.POSITIVE_INFINITY } = wait;
    if (awaited().length === 0) return;
    const startedAt = Date.now();
    const announced = new Map<string, () => void>();
    let heardAt = startedAt;
    if (waiter) this.table.move(waiter, 'running', 'waiting');
    this.queue.refill();
    try {
      for (let agents = awaited(); agents.length > 0; agents = awaited()) {
        signal.throwIfAborted();
        const family = this.withAllBelow(agents);
        if (!this.services.pipeline.isStopping) this.queue.submit(family);
        this.announce(family, announced, wait);
        heardAt = announced.size > 0 ? Date.now() : Math.max(heardAt, ...family.map(({ updatedAt }) => updatedAt));
        const leftMs = Math.min(startedAt + timeoutMs, heardAt + silenceMs) - Date.now();
        if (leftMs <= 0) return;
        await this.sleep(Math.min(leftMs, Math.max(pollMs, family.length * pollMsPerAgent)));
      }
    } finally {
      for (const settle of announced.values()) settle();
      if (waiter) this.table.move(waiter, 'waiting', 'running');
    }
  }

  /** Also those that they are piped from. */
  private withAllBelow(agents: readonly Agent[]): Agent[] {
    const family = new Map(agents.map((agent) => [agent.id, agent]));
    const among = 'IN (SELECT value FROM json_each(?))';
    for (let latest = agents; latest.length > 0; ) {
      const owners = JSON.stringify(latest.map(({ id }) => id));
      const sources = JSON.stringify(latest.flatMap(({ brief }) => brief.after ?? []));
      const next = this.table.where(`(owner ${among} OR id ${among}) AND ${isLive}`, owners, sources);
      latest = next.filter(({ id }) => !family.has(id));
      for (const agent of latest) family.set(agent.id, agent);
    }
    return [...family.values()];
  }

  private announce(agents: readonly Agent[], announced: Map<string, () => void>, wait: Wait): void {
    const { approvals } = this.services.store();
    for (const id of new Set([...announced.keys(), ...agents.flatMap((agent) => agent.approvals)])) {
      const approval = approvals.get(id);
      if (approval?.status === 'pending') {
        if (!announced.has(id)) announced.set(id, wait.onApproval(approval));
        continue;
      }
      announced.get(id)?.();
      announced.delete(id);
    }
  }

  private sleep(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.sleepers.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, ms);
      this.sleepers.add(wake);
    });
  }
}
