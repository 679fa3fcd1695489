import { createHmac, timingSafeEqual } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { redactCredentials } from '../../../policy/redaction.js';
import { read } from '../../../sdk/effects.js';
import { messageOf } from '../../../sdk/errors.js';
import { defineTool } from '../../../sdk/tool.js';
import type { Ending } from '../../agent/agent-table.js';
import type { AgentHost } from '../../agent/host.js';
import { log } from '../../log.js';
import { type Caller, toStored } from '../../pipeline/caller.js';
import { callAndWait, outputOf } from '../../pipeline/inner-calls.js';
import { workspaceOfProject } from '../../pipeline/projects.js';
import type { Services } from '../../pipeline/services.js';
import fleetSettings from '../fleet.settings.js';
import type { Assignment } from '../protocol.js';
import { type Answers, deskFor, type RemoteRun } from './run-desk.js';
import { fleetRecords, RunNotes } from './run-notes.js';
import { RunQueue } from './run-queue.js';
import { Snapshots } from './snapshot.js';

/** How soon it takes on what another process of this home has started. */
const adoptMs = 500;
const retryMs = 1000;

export interface AttendedRun {
  readonly desk: Answers;
  readonly notes: RunNotes;
  heardAt: number;
}

/** The fleet's side of an HTTP gateway. It holds each remote run's row, and watches over the worker that has it. */
export class Hub {
  readonly runs = new Map<string, AttendedRun>();
  private readonly snapshots: Snapshots;
  private readonly key: Buffer;

  private constructor(
    readonly host: AgentHost,
    private readonly queue: RunQueue,
    private readonly certificate: string | undefined,
  ) {
    this.snapshots = new Snapshots(host.services.home);
    this.key = host.services.store().keyFor('fleet');
  }

  static async start(host: AgentHost, certificate: string | undefined): Promise<Hub> {
    host.hub = new Hub(host, await RunQueue.open(host.services), certificate);
    const adopt = (): void => {
      try {
        host.adoptOrphans();
      } catch (error) {
        log(`Could not look for runs: ${messageOf(error)}`);
      }
    };
    setInterval(adopt, adoptMs).unref();
    return host.hub;
  }

  /** It follows from the agent's id, so it outlasts a restart. It is good for as long as the run goes on. */
  tokenFor(agent: string): string {
    return createHmac('sha256', this.key).update(agent).digest('base64url');
  }

  isTokenFor(agent: string, token: string): boolean {
    const [expected, given] = [Buffer.from(this.tokenFor(agent)), Buffer.from(token)];
    return expected.length === given.length && timingSafeEqual(expected, given);
  }

  /** Has a worker run the agent, and resolves when it has ended. After a restart it picks up where things stand. */
  async attend(
    started: Pick<RemoteRun, 'agent' | 'call' | 'caller'>,
    work: Omit<Assignment, 'caller'>,
  ): Promise<Ending> {
    const { host, snapshots, queue } = this;
    const { caller } = started;
    const workspace = workspaceOfProject(host.services, caller, started.agent.project);
    const run = { ...started, workspace, assignment: { ...work, caller: callerOnWorker(host.services, caller) } };
    const { id } = run.agent;
    const notes = new RunNotes(host.services.store().recordsOf(fleetRecords), id);
    const leaseMs = host.services.configuration.section(fleetSettings).leaseSeconds * 1000;
    const over = new AbortController();
    if (!notes.get('worker')) host.table.move(id, 'running', 'waiting');
    try {
      if (!snapshots.has(id)) await this.takeSnapshot(run);
      return await run.call.untilAborted(
        () =>
          new Promise<Ending>((finish) => {
            const attended = {
              desk: deskFor(host, { ...run, notes, snapshots, leaseMs, finish }),
              notes,
              heardAt: Date.now(),
            };
            this.runs.set(id, attended);
            this.watch(id, attended, leaseMs, over.signal).then(finish, () => {});
          }),
      );
    } finally {
      over.abort();
      this.runs.delete(id);
      // A hub that is being stopped leaves its runs to go on.
      if (!host.services.pipeline.isStopping) {
        if (run.call.signal.aborted) queue.cancel(id).catch(() => {});
        setTimeout(() => this.forget(id, notes), leaseMs).unref();
      }
    }
  }

  /** As a call, since the policy has a say in whether this caller's work may take the files elsewhere. */
  private async takeSnapshot({
    agent,
    call,
    caller,
    workspace,
  }: Pick<RemoteRun, 'agent' | 'call' | 'caller' | 'workspace'>): Promise<void> {
    const tool = defineTool({
      name: 'copy_for_worker',
      description: "Record the workspace for a worker's checkout.",
      input: z.object({}),
      effects: () => [read('.')],
      run: async () => this.snapshots.take(agent.id, workspace).then(() => 'Recorded.'),
    });
    outputOf(
      await callAndWait(this.host.services, call, { caller, tool: tool.name, arguments: {}, privateTool: { tool } }),
    );
  }

  /** Keeps the run on the queue or with a live worker. It resolves if the run ends without the worker saying so. */
  private async watch(id: string, run: AttendedRun, leaseMs: number, signal: AbortSignal): Promise<Ending> {
    const { queue, host } = this;
    let isQueued = false;
    let wasTaken = run.notes.get('claim') !== undefined;
    for (; ; await sleep(isQueued ? leaseMs / 4 : retryMs, undefined, { signal })) {
      try {
        if (!isQueued) await queue.add({ agent: id, token: this.tokenFor(id), certificate: this.certificate });
        isQueued = true;
        if (Date.now() - run.heardAt < leaseMs) continue;
        const standing = await queue.standingOf(id);
        if (typeof standing !== 'string') return standing;
        if (standing === 'absent') return { status: 'failed', answer: 'Its run is no longer in the database.' };
        if (Date.now() - run.heardAt < leaseMs) continue;
        // One that was taken just now gets a whole lease to call in.
        if (standing === 'taken' && (wasTaken || run.notes.get('claim'))) {
          run.notes.set('claim', '');
          await queue.reassign(id);
          wasTaken = false;
        } else wasTaken = standing === 'taken';
        run.heardAt = Date.now();
      } catch (error) {
        const cause = redactCredentials(messageOf(error), host.services.credentials);
        const hint = /does not exist/.test(cause) ? 'no worker has started yet' : cause;
        host.table.noteActivity(id, `waits for the fleet's database: ${hint}`);
      }
    }
  }

  private forget(id: string, notes: RunNotes): void {
    this.queue.forget(id).catch(() => {});
    this.snapshots.remove(id);
    notes.clear();
  }
}

/** Its toolsets are spelt out, since the worker's settings may give its role others. */
function callerOnWorker({ catalog, settings }: Services, caller: Caller): Assignment['caller'] {
  const { folder: _hubs, ceilingRole, rolesAbove = [], ...stored } = toStored(caller);
  return {
    ...stored,
    agent: caller.agent,
    outputChars: caller.outputChars,
    rolesAbove: ceilingRole ? [...rolesAbove, ceilingRole] : rolesAbove,
    holds: catalog.toolsetsOf(caller, settings.current()).map(({ id }) => id),
  };
}
