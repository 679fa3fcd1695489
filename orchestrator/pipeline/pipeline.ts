import { setTimeout as sleep } from 'node:timers/promises';
import { changesSomething, isIrreversible } from '../../sdk/effects.js';
import { codeOf, messageOf, ToolError } from '../../sdk/errors.js';
import { type RichOutput, textOf, toRichOutput } from '../../sdk/output.js';
import type { Settings } from '../config/settings.js';
import { Performance } from '../host/files/change-sinks.js';
import { GroupCommit } from '../store/group-commit.js';
import { type AdmittedCall, admit } from './admission.js';
import { Call, type CallRequest, type CallResult, type NestedRequest } from './call.js';
import { ConsentPending, obtainConsent } from './consent.js';
import { CallContext } from './context.js';
import { FailedOutput } from './failed-output.js';
import { capOutput, redactOutput } from './output-cap.js';
import { planCall } from './planning.js';
import { recordCall } from './recording.js';
import type { Services } from './services.js';
import type { TaskDuties } from './task-duties.js';
import { TaskWatch } from './task-watch.js';

const defaultTimeoutMs = 120_000;
const shortestRecheckMs = 50;
const drainMs = 1000;

export interface RunningCall {
  readonly call: Call;
  /** Never rejects. */
  readonly result: Promise<CallResult>;
}

type Ending = Pick<CallResult, 'outcome' | 'output' | 'approval'>;

/**
 * The one path of every call:
 * admit → plan → consent → record the intent → run under a deadline → redact → cap → record the outcome.
 */
export class Pipeline {
  private readonly running = new Set<RunningCall>();
  private readonly commits = new GroupCommit(() => this.services.store().database);
  private readonly tasks: TaskWatch;
  /** The process is ending, so what it cancels is not to be taken as failed. */
  isStopping = false;
  /** Told of each call, where spans are exported. */
  onStart?: (running: RunningCall) => void;

  constructor(private readonly services: Services) {
    this.tasks = new TaskWatch(services);
  }

  start(request: CallRequest): RunningCall {
    const call = new Call(request);
    const running: RunningCall = { call, result: this.process(call).finally(() => this.running.delete(running)) };
    this.running.add(running);
    this.onStart?.(running);
    return running;
  }

  /** A call that ends with its parent. */
  async nested(parent: Call, request: NestedRequest): Promise<CallResult> {
    const { signal = parent.signal } = request;
    signal.throwIfAborted();
    const { call, result } = this.start({
      ...request,
      caller: request.caller ?? parent.request.caller,
      parent,
      onProgress: (progress) => parent.onProgress?.(progress),
    });
    const follow = (): void => call.abort(signal.reason);
    signal.addEventListener('abort', follow);
    return result.finally(() => {
      signal.removeEventListener('abort', follow);
      // The parent's output may hold what this call read.
      if (call.project === parent.project) for (const path of call.paths) parent.paths.add(path);
    });
  }

  /** Gives running calls a moment to end by themselves, and their replies to go out. */
  async drain(): Promise<void> {
    const results = Promise.all([...this.running].map(({ result }) => result));
    await Promise.race([results, sleep(drainMs, undefined, { ref: false })]);
    await sleep(0);
  }

  /** Cancels what is running, and waits until each call has its record. */
  async stop(): Promise<void> {
    this.isStopping = true;
    const running = [...this.running];
    for (const { call } of running) call.abort(new ToolError('Cancelled: the server is shutting down.'));
    await Promise.all(running.map(({ result }) => result));
  }

  private async process(call: Call): Promise<CallResult> {
    let admitted: AdmittedCall | undefined;
    let ending: Ending;
    try {
      admitted = await admit(this.services, call);
      const duties = await this.tasks.dutiesOf(admitted);
      const output = await this.underDeadline(admitted, duties);
      ending = { outcome: 'ok', output: duties ? await duties.after(output) : output };
    } catch (error) {
      ending = endingOf(error);
    }
    if (admitted) this.tasks.notice(admitted);
    return this.finish(call, ending, admitted?.settings);
  }

  private async underDeadline(admitted: AdmittedCall, duties: TaskDuties | undefined): Promise<RichOutput> {
    const { call, tool, args } = admitted;
    const timeoutMs = tool.timeoutMs?.(args) ?? defaultTimeoutMs;
    const expireIfDue = (): void => {
      const leftMs = timeoutMs - call.workedMs;
      if (leftMs > 0) deadline = setTimeout(expireIfDue, Math.max(leftMs, shortestRecheckMs));
      else call.abort(new ToolError(`${call.tool} was stopped at its deadline of ${timeoutMs / 1000} s.`));
    };
    let deadline = setTimeout(expireIfDue, timeoutMs);
    try {
      return await call.untilAborted(() => this.execute(admitted, duties));
    } finally {
      clearTimeout(deadline);
    }
  }

  private async execute(admitted: AdmittedCall, duties: TaskDuties | undefined): Promise<RichOutput> {
    const { services } = this;
    const { call, tool, args, permit, workspace } = admitted;
    if (duties) await duties.before();
    const plan = await planCall(services, admitted);
    const channel = plan.channel ?? (permit.isLimited ? admitted.entry.toolset : undefined);
    const countMessage = channel && (await import('./outbound.js')).checkMessage(services, admitted, channel);
    await obtainConsent(services, admitted, plan);
    if (countMessage) countMessage();
    permit.seal();

    if (permit.kinds.some(changesSomething)) {
      call.signal.throwIfAborted();
      call.irreversible = permit.kinds.some(isIrreversible) || undefined;
      call.request.onIntent?.(admitted);
      await this.commit(() => {
        // A record that was rolled back does not count.
        call.intent = undefined;
        call.signal.throwIfAborted();
        call.intent = recordCall(services, call, 'unknown');
      });
    }
    const approved = permit.questions.length > 0 && plan.signatures ? new Set(plan.signatures) : undefined;
    const sink = new Performance(
      services.store().journal,
      { call: call.id, run: call.run, project: workspace.project },
      approved,
    );
    return toRichOutput(await tool.run(args, new CallContext(services, admitted, sink)));
  }

  private async finish(call: Call, ending: Ending, settings: Settings | undefined): Promise<CallResult> {
    const { services } = this;
    const identity = { id: call.id, tool: call.tool };
    try {
      const output = capOutput(services, call, redactOutput(ending.output, services.credentials), settings);
      // A read's first line would be file content, which the record does not keep.
      const hasSummary = ending.outcome !== 'ok' || call.intent !== undefined;
      const summary = hasSummary ? textOf(output).split('\n', 1)[0] : undefined;
      await this.commit(() => recordCall(services, call, ending.outcome, summary));
      return { ...identity, ...ending, output };
    } catch (error) {
      const fate =
        ending.outcome === 'ok' && call.intent !== undefined ? 'The change was made, but its outcome' : 'The call';
      const text =
        error instanceof ToolError && call.intent === undefined
          ? error.message
          : `${fate} could not be recorded: ${messageOf(error)}.`;
      return { ...identity, outcome: 'error', output: toRichOutput(text) };
    }
  }

  /** A call that runs alone has nobody to share a commit with, and does not wait for one. */
  private commit(write: () => void): Promise<void> | void {
    return this.running.size > 1 ? this.commits.add(write) : write();
  }
}

function endingOf(error: unknown): Ending {
  const output = error instanceof FailedOutput ? error.output : toRichOutput(messageOf(error));
  if (error instanceof ConsentPending) return { outcome: 'pending', output, approval: error.approval };
  return { outcome: codeOf(error) === 'denied' ? 'denied' : 'error', output };
}
