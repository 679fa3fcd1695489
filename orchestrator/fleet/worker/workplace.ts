import { readdirSync } from 'node:fs';
import type { ToolEntry } from '../../../registry/manifest.js';
import type { HistoryEvent } from '../../../sdk/context.js';
import { messageOf } from '../../../sdk/errors.js';
import { callerOfTools } from '../../agent/agent-calls.js';
import type { OpenCall } from '../../agent/conversation.js';
import type { CallOutcome } from '../../agent/loop.js';
import type { Workspace } from '../../host/workspaces.js';
import { log } from '../../log.js';
import { spillFolder } from '../../pipeline/areas.js';
import type { Call } from '../../pipeline/call.js';
import type { Caller } from '../../pipeline/caller.js';
import { answerApproval } from '../../pipeline/consent.js';
import type { Services } from '../../pipeline/services.js';
import type { Approval } from '../../store/approvals.js';
import { callKinds } from '../../store/audit/records.js';
import { newId } from '../../store/ids.js';
import { type FileChange, readChanges, writeChanges } from '../file-changes.js';
import { type Checkout, maxChangeBytes } from './checkout.js';
import type { HubLine } from './hub-line.js';
import { type Route, routeOf } from './routing.js';

export interface LocalOutcome extends CallOutcome {
  readonly changes: readonly FileChange[];
  readonly artifacts: readonly FileChange[];
}

const nothing = { changes: [], artifacts: [] };

/** Makes a run's calls in its checkout, through this worker's own pipeline. Questions and records go to the hub. */
export class Workplace {
  private readonly artifacts: string;
  private readonly sentArtifacts = new Set<string>();

  /** `parent` is the run's call in this process. `checkout` is made when first needed. */
  constructor(
    private readonly services: Services,
    private readonly hub: HubLine,
    private readonly run: { parent: Call; caller: Caller; workspace: Workspace; checkout(): Promise<Checkout> },
  ) {
    this.artifacts = run.workspace.wallOf('artifacts').root;
    run.parent.waitListeners.add((approval) => this.relay(approval).catch((error: unknown) => log(messageOf(error))));
  }

  routeOf(call: OpenCall): Route {
    return routeOf(call, this.services.catalog, this.artifacts);
  }

  async call(call: OpenCall, entry: ToolEntry): Promise<LocalOutcome> {
    const { services, run } = this;
    const { audit } = services.store();
    const checkout = await run.checkout();
    const after = audit.length;
    let outcome: CallOutcome = { text: '', isError: true };
    const work = async (): Promise<void> => {
      outcome = await callerOfTools(services, run.parent, run.caller)(call, () => {});
      const events = [...audit.events({ run: run.parent.run, kinds: callKinds, after })].reverse();
      await this.hub.ask('record', { events: events.map((event) => this.forHub(event)) });
    };
    if (entry.annotations.readOnlyHint) return work().then(() => ({ ...outcome, ...nothing }));
    const changes = await checkout.changesDuring(work);
    return { ...outcome, changes, artifacts: this.newArtifacts() };
  }

  /** For a call that a worker had begun when it died. */
  async giveUp(call: OpenCall, { name }: ToolEntry): Promise<LocalOutcome> {
    const text =
      'The worker that was making this call died, and it was not repeated. The files are as they were before it, but anything else that it did may have happened. Check before you repeat it.';
    const event = {
      id: newId('call'),
      at: '',
      kind: 'tool.called',
      tool: name,
      caller: '',
      outcome: 'unknown',
    } as const;
    await this.hub.ask('record', {
      events: [{ ...event, summary: `Its worker died. ${call.key}`, irreversible: true }],
    });
    return { text, isError: true, ...nothing };
  }

  /** Repeats what an earlier worker's call did to the files. */
  async restore({ changes, artifacts }: LocalOutcome): Promise<void> {
    if (changes.length > 0) (await this.run.checkout()).write(changes);
    writeChanges(this.artifacts, artifacts);
    for (const { path } of artifacts) this.sentArtifacts.add(path);
  }

  private async relay({ id, tool, arguments: args, preview, reasons, grants, binding }: Approval): Promise<void> {
    const answer = await this.hub.ask('approve', { key: id, tool, arguments: args, preview, reasons, grants, binding });
    answerApproval(this.services, id, answer, 'hub');
  }

  /** The run's call and its approvals are known there by other ids. */
  private forHub({ parent, approval: _local, ...event }: HistoryEvent): HistoryEvent {
    return { ...event, parent: parent === this.run.parent.id ? undefined : parent };
  }

  /** Such as a screenshot. */
  private newArtifacts(): FileChange[] {
    const paths = readdirSync(this.artifacts, { recursive: true, encoding: 'utf8' })
      .map((path) => path.replaceAll('\\', '/'))
      .filter((path) => !this.sentArtifacts.has(path) && !path.startsWith(spillFolder));
    for (const path of paths) this.sentArtifacts.add(path);
    return readChanges(this.artifacts, paths, maxChangeBytes, "One call's artifacts").filter(({ after }) => after);
  }
}
