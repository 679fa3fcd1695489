import { redactCredentials } from '../../../policy/redaction.js';
import type { HistoryEvent } from '../../../sdk/context.js';
import { textOf } from '../../../sdk/output.js';
import { callerOfTools } from '../../agent/agent-calls.js';
import type { Agent, Ending } from '../../agent/agent-table.js';
import type { AgentHost } from '../../agent/host.js';
import type { CallOutcome } from '../../agent/loop.js';
import type { IntentStep, Message } from '../../agent/steps.js';
import { realUserHome } from '../../config/home.js';
import type { Workspace } from '../../host/workspaces.js';
import type { Call } from '../../pipeline/call.js';
import { type Caller, callerName } from '../../pipeline/caller.js';
import { callAndWait } from '../../pipeline/inner-calls.js';
import { policyIn } from '../../pipeline/projects.js';
import { passesHooksOn } from '../../pipeline/task-duties.js';
import { type FileChange, writeChanges } from '../file-changes.js';
import type { Assignment, Delivery, HubRequest, HubRequests, Terms } from '../protocol.js';
import { applyingChanges, named } from './delivery.js';
import { askAtHub } from './relayed-approvals.js';
import type { RunNotes } from './run-notes.js';
import type { Snapshots } from './snapshot.js';

export type Answers = {
  [Name in HubRequest]: (request: Parameters<HubRequests[Name]>[0]) => Promise<ReturnType<HubRequests[Name]>>;
};

export interface RemoteRun {
  readonly agent: Agent;
  /** The agent's own call at the hub. All that the worker does is recorded below it. */
  readonly call: Call;
  readonly caller: Caller;
  readonly workspace: Workspace;
  readonly assignment: Assignment;
  readonly notes: RunNotes;
  readonly snapshots: Snapshots;
  readonly leaseMs: number;
  finish(ending: Ending): void;
}

/** Answers the worker that has one run. */
export function deskFor(host: AgentHost, run: RemoteRun): Answers {
  const { services, table, transcripts } = host;
  const { agent, call, caller, workspace, notes, snapshots } = run;
  const makeCall = callerOfTools(services, call, caller);
  const underWay = new Map<string, Promise<unknown>>();
  const worker = (): string => notes.get('worker') ?? 'a worker';
  const messagesAfter = (heard: number): Message[] => transcripts.messagesOf(agent.id, heard);

  /** A repeated request joins the first, or gets its result. */
  function once<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const known = notes.get<Result>(key);
    if (known !== undefined) return Promise.resolve(known);
    if (!underWay.has(key)) {
      const working = work().then((result) => notes.set(key, result));
      underWay.set(
        key,
        working.finally(() => underWay.delete(key)),
      );
    }
    return Promise.resolve(underWay.get(key)).then(() => once(key, work));
  }

  function terms(): Terms {
    const { level, projectLevel, rules } = policyIn(services, caller, workspace);
    return {
      ...{ level, projectLevel, rules: rules.map(({ written, label }) => ({ written, label })) },
      hubWorkspace: workspace.root,
      hubUserHome: realUserHome(),
      allowed: [...caller.allowed],
      leaseMs: run.leaseMs,
    };
  }

  function record(event: HistoryEvent): void {
    const key = `record ${event.id} ${event.outcome}`;
    if (notes.get(key)) return;
    const { at: _workersClock, ...entry } = JSON.parse(redactCredentials(JSON.stringify(event), services.credentials));
    const ours = { caller: `${callerName(caller)}@${worker()}`, project: workspace.project, run: agent.run };
    services.store().audit.append({ ...entry, ...ours, parent: event.parent ?? call.id });
    notes.set(key, true);
  }

  async function deliver({ changes, artifacts }: Delivery): Promise<CallOutcome> {
    writeChanges(
      workspace.wallOf('artifacts').root,
      artifacts.filter(({ after }) => after?.kind !== 'link'),
    );
    const isLink = ({ before, after }: FileChange): boolean => before?.kind === 'link' || after?.kind === 'link';
    const files = changes.filter((change) => !isLink(change));
    const links =
      files.length < changes.length
        ? ` Links are not carried over: ${named(changes.filter(isLink).map(({ path }) => path))}.`
        : '';
    if (files.length === 0) return { text: links.trim(), isError: false };

    const tool = applyingChanges(files);
    const request = { caller, tool: tool.name, arguments: { paths: files.map(({ path }) => path) } };
    const { outcome, output } = await callAndWait(services, call, {
      ...request,
      privateTool: { tool, like: 'apply_patch' },
    });
    call.signal.throwIfAborted();
    if (outcome === 'ok') return { text: textOf(output) + links, isError: false };
    return { text: `${textOf(output)} ${keepAside(files)}`, isError: true };
  }

  /** So that work which cannot be applied is not lost with the worker's checkout. */
  function keepAside(files: readonly FileChange[]): string {
    const folder = `unapplied/${agent.id}`;
    const kept = files.filter(({ after }) => after).map((change) => ({ ...change, path: `${folder}/${change.path}` }));
    writeChanges(workspace.wallOf('artifacts').root, kept);
    return `The worker's versions are among the artifacts, in ${folder}/.`;
  }

  return {
    async claim({ name }) {
      notes.set('worker', name);
      table.move(agent.id, 'waiting', 'running');
      return { assignment: run.assignment, snapshot: snapshots.of(agent.id), terms: terms() };
    },
    objects: () => snapshots.packOf(agent.id, workspace),
    heartbeat: async () => terms(),
    async exchange({ from, steps, heard }) {
      const isMoreDue = table.database.transaction(() => {
        const known = transcripts.countOwnSteps(agent.id);
        for (const step of steps.slice(Math.max(0, known - from))) host.store(agent.id, step, worker());
        host.deliverNotices(agent, caller);
        transcripts.receive(agent.id);
        return table.owedTo(agent.id).length > 0;
      });
      return { messages: messagesAfter(heard), isMoreDue, isHooked: await passesHooksOn(services, run) };
    },
    awaitMail: ({ key, heard }) =>
      once(key, async () => messagesAfter(heard).length > 0 || host.awaitMail(agent.id, call)),
    async record({ events }) {
      for (const event of events) record(event);
      return null;
    },
    approve: (request) =>
      once(request.key, () => askAtHub(services, { call, caller, workspace, worker: worker() }, request)),
    call: (open) =>
      once(open.key, async () => {
        const intentKey = `intent ${open.key}`;
        // Keys are numbered within a run, and an idempotent tool needs one that no other run has.
        const unique = { ...open, key: `${agent.id} ${open.key}`, intent: notes.get<IntentStep>(intentKey) };
        const outcome = await makeCall(unique, (intent) => notes.set(intentKey, intent));
        return { ...outcome, isHooked: await passesHooksOn(services, run) };
      }),
    deliver: (delivery) => once(delivery.key, () => deliver(delivery)),
    async finish(ending) {
      run.finish(ending);
      return null;
    },
  };
}
