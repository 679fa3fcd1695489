import { ToolError } from '../../sdk/errors.js';
import { toRichOutput } from '../../sdk/output.js';
import type { CallResult, Progress } from './call.js';
import { type Caller, callerKey } from './caller.js';
import type { RunningCall } from './pipeline.js';

const keepFinishedMs = 60 * 60_000;
const maxFinishedJobs = 200;

export interface Job extends RunningCall {
  lastProgress?: Progress;
  finishedAt?: number;
}

/** Calls that outlived their request. They live as long as this process does. */
export class JobBoard {
  private readonly jobs = new Map<string, Job>();

  /**
   * The call's result, or after `jobAfterMs` a reply that says how to follow it, since clients give up at about a
   * minute. Until then `signal`, the client's cancellation, ends the call.
   */
  resultOrJob(running: RunningCall, jobAfterMs: number, signal: AbortSignal): Promise<CallResult> {
    const { call, result } = running;
    const cancel = (): void => call.abort(new ToolError('Cancelled by the client.'));
    if (signal.aborted) cancel();
    signal.addEventListener('abort', cancel);
    return new Promise((resolve) => {
      const settle = (reply: CallResult): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', cancel);
        resolve(reply);
      };
      const timer = setTimeout(() => {
        settle({
          id: call.id,
          tool: call.tool,
          outcome: 'ok',
          output: toRichOutput(stillRunning(this.adopt(running))),
        });
      }, jobAfterMs);
      result.then(settle);
    });
  }

  find(id: string, caller: Caller): Job | undefined {
    const job = this.jobs.get(id);
    const owner = job?.call.request.caller;
    return owner && callerKey(owner) === callerKey(caller) && owner.folder === caller.folder ? job : undefined;
  }

  private adopt(running: RunningCall): Job {
    const job: Job = { ...running };
    job.call.onProgress = (progress) => {
      job.lastProgress = progress;
    };
    job.result.then(() => {
      job.finishedAt = Date.now();
    });
    const finished = [...this.jobs.values()].filter(({ finishedAt }) => finishedAt !== undefined);
    for (const [index, { call, finishedAt = 0 }] of finished.entries()) {
      if (index < finished.length - maxFinishedJobs || finishedAt < Date.now() - keepFinishedMs)
        this.jobs.delete(call.id);
    }
    this.jobs.set(job.call.id, job);
    return job;
  }
}

export function stillRunning({ call, lastProgress }: Job): string {
  const progress = lastProgress ? ` Latest: ${lastProgress.message}` : '';
  return `Not finished: ${call.tool} is still running, as job ${call.id}. Call job_wait with id "${call.id}" for its result, or job_cancel to stop it.${progress}`;
}
