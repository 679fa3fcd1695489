import { messageOf, ToolError } from '../../sdk/errors.js';
import { log } from '../log.js';
import { describeApproval } from '../pipeline/approval-text.js';
import type { CallRequest, CallResult } from '../pipeline/call.js';
import { answerApproval } from '../pipeline/consent.js';
import { settledInConsole } from '../pipeline/console-wait.js';
import type { Services } from '../pipeline/services.js';
import type { Approval } from '../store/approvals.js';
import { stopRequested } from './shutdown.js';
import { hasTerminal, Terminal } from './terminal.js';

/** A command's call through the pipeline. It asks on the terminal, or else in an open console, and Ctrl-C cancels it. */
export async function callInForeground(services: Services, request: CallRequest): Promise<CallResult> {
  const result = await attempt(services, request);
  const isAnswered =
    result.approval &&
    (await (hasTerminal()
      ? ask(services, result.approval)
      : settledInConsole(services, result.approval, performance.now())));
  return isAnswered ? attempt(services, request) : result;
}

function attempt(services: Services, request: CallRequest): Promise<CallResult> {
  const { call, result } = services.pipeline.start(request);
  call.waitListeners.add(approvalAsker(services));
  stopRequested().then(() => {
    call.abort(new ToolError('Interrupted.'));
    result.then(() => setImmediate(() => process.exit(1)));
  });
  return result;
}

/** Puts approvals to the user one at a time. It is for inner calls, which go on by themselves once any door has answered. */
export function approvalAsker(services: Services): (approval: Approval) => void {
  let asking = Promise.resolve();
  return (approval) => {
    asking = asking.then(() => askOrAnnounce(services, approval)).catch((error: unknown) => log(messageOf(error)));
  };
}

async function askOrAnnounce(services: Services, approval: Approval): Promise<void> {
  if (services.store().approvals.get(approval.id)?.status !== 'pending') return;
  if (hasTerminal() && (await ask(services, approval))) return;
  const { id, tool, question } = approval;
  const command = services.installation.commandLine(services.home, [question ? 'answer' : 'approve', id]);
  const need = question
    ? `Answer needed: ${id}. ${describeApproval(approval, services.credentials)}\n`
    : `Approval needed: ${id}, for ${tool}. `;
  log(`${need}Waiting until you run, in a terminal: ${command}`);
}

async function ask(services: Services, approval: Approval): Promise<boolean> {
  const answer = await Terminal.use('Approving', (terminal) => terminal.askApproval(services, approval));
  if (answer) answerApproval(services, approval.id, answer, 'user');
  return answer !== undefined;
}
