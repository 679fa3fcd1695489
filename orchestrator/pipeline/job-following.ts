import { setTimeout as sleep } from 'node:timers/promises';
import { ToolError } from '../../sdk/errors.js';
import type { ToolOutput } from '../../sdk/output.js';
import type { Approval } from '../store/approvals.js';
import type { AdmittedCall } from './admission.js';
import { callerKey } from './caller.js';
import { ConsentPending, pendingMessage, refusalOf } from './consent.js';
import { approvalPollMs, outputOf } from './inner-calls.js';
import type { Services } from './services.js';

/** Short, because a model that has not yet told the user about the approval would wait in vain. */
const defaultApprovalWaitMs = 10_000;

export async function waitForJob(
  services: Services,
  admitted: AdmittedCall,
  id: string,
  timeoutMs?: number,
): Promise<ToolOutput> {
  const { caller, call, settings } = admitted;
  // The wait has to end before it would become a job itself.
  const longestMs = settings.limits.jobAfterMs * 0.9;
  const job = services.jobs.find(id, caller);
  const approvalWaitMs = Math.min(timeoutMs ?? defaultApprovalWaitMs, longestMs);
  if (job)
    return outputOf(await services.jobs.follow(job, Math.min(timeoutMs ?? longestMs, longestMs), approvalWaitMs));

  let approval = ownApproval(services, admitted, id);
  const deadline = Date.now() + approvalWaitMs;
  while (approval.status === 'pending' && Date.now() < deadline) {
    await sleep(approvalPollMs, undefined, { signal: call.signal });
    approval = ownApproval(services, admitted, id);
  }
  if (approval.status === 'pending') throw new ConsentPending(approval, pendingMessage(services, approval));
  if (approval.status === 'denied') services.store().approvals.close(id, 'refused');
  if (approval.status === 'denied' || approval.status === 'refused') throw refusalOf(approval);
  if (approval.status === 'used') throw new ToolError(`${id} is used up: the call already ran as ${approval.usedBy}.`);
  if (approval.status !== 'approved')
    throw new ToolError(`${id} is ${approval.status}. Make the call again if it is still wanted.`);
  return outputOf(
    await services.pipeline.nested(call, { tool: approval.tool, arguments: approval.arguments, approval: id }),
  );
}

export async function cancelJob(services: Services, admitted: AdmittedCall, id: string): Promise<string> {
  const job = services.jobs.find(id, admitted.caller);
  if (!job) {
    const { status } = ownApproval(services, admitted, id);
    return services.store().approvals.close(id, 'withdrawn')
      ? `Withdrew ${id}; the call will not run.`
      : `${id} is already ${status}.`;
  }
  if (job.finishedAt !== undefined) return `${id} had already finished. job_wait gives its result.`;
  // The same request is a new call from now on.
  job.resumedBy = undefined;
  job.call.abort(new ToolError('Cancelled with job_cancel.'));
  await job.result;
  return `Cancelled ${id}.`;
}

function ownApproval(services: Services, { caller }: AdmittedCall, id: string): Approval {
  const { root } = services.workspaces().open(caller.folder);
  const approval = services.store().approvals.get(id);
  if (approval?.callerKey === callerKey(caller) && approval.origin === root) return approval;
  throw new ToolError(
    `You have no job or approval ${id}. Jobs end with the server; search_history shows how a call ended.`,
    'not-found',
  );
}
