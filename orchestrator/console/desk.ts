import { setTimeout as sleep } from 'node:timers/promises';
import { defaultRole } from '../../registry/roles.js';
import type { EffectKind } from '../../sdk/effects.js';
import { ToolError } from '../../sdk/errors.js';
import { textOf } from '../../sdk/output.js';
import type { UserScope } from '../actions/user-scope.js';
import type { Workspace } from '../host/workspaces.js';
import type { CallRequest, CallResult } from '../pipeline/call.js';
import type { Caller } from '../pipeline/caller.js';
import { approvalPollMs, outputOf } from '../pipeline/inner-calls.js';
import { workspaceOfProject } from '../pipeline/projects.js';
import type { Services } from '../pipeline/services.js';
import type { Approval } from '../store/approvals.js';

type ToolRequest = Omit<CallRequest, 'caller'>;

/** What one request of the page works with: the project that the page has picked, and the way to the tools. */
export class Desk implements UserScope {
  readonly services: Services;
  readonly allowed: ReadonlySet<EffectKind>;

  constructor(
    private readonly started: UserScope,
    private readonly pickedProject: string | undefined,
    /** Those that the page's own calls have needed. It puts them to the user at once. */
    readonly ownApprovals: Set<string>,
    /** Fires when the page has stopped waiting. */
    readonly signal: AbortSignal,
  ) {
    this.services = started.services;
    this.allowed = started.allowed;
  }

  /** The default is where the console was started. */
  get workspace(): Workspace {
    const { services, pickedProject, started } = this;
    return pickedProject
      ? workspaceOfProject(services, this.callerIn(started.folder), pickedProject)
      : services.workspaces().open(started.folder);
  }

  get folder(): string {
    return this.workspace.root;
  }

  get caller(): Caller {
    return this.callerIn(this.folder);
  }

  callerIn(folder: string | undefined): Caller {
    return {
      name: 'console',
      kind: 'client',
      role: defaultRole,
      folder,
      allowed: this.allowed,
      takesWholeOutput: true,
    };
  }

  /** The text of a call that has to succeed. */
  async use(request: ToolRequest): Promise<string> {
    return textOf(outputOf(await this.call(request)));
  }

  /** Through the pipeline, like any other caller's. Where it needs consent, it waits for the user. */
  async call(request: ToolRequest): Promise<CallResult> {
    for (;;) {
      const result = await this.attempt(request);
      if (!result.approval) return result;
      await this.answerTo(result.approval);
    }
  }

  private attempt(request: ToolRequest): Promise<CallResult> {
    const { call, result } = this.services.pipeline.start({ ...request, caller: this.caller });
    const cancel = (): void => call.abort(new ToolError('Stopped from the console.'));
    call.waitListeners.add(({ id }) => this.ownApprovals.add(id));
    this.signal.addEventListener('abort', cancel);
    return result.finally(() => this.signal.removeEventListener('abort', cancel));
  }

  private async answerTo({ id }: Approval): Promise<void> {
    const { approvals } = this.services.store();
    this.ownApprovals.add(id);
    while (approvals.get(id)?.status === 'pending' && !this.signal.aborted) await sleep(approvalPollMs);
    if (this.signal.aborted) approvals.close(id, 'withdrawn');
    const status = approvals.get(id)?.status;
    if (status !== 'approved' && status !== 'denied') throw new ToolError(`The approval ${id} is ${status}.`);
  }
}
