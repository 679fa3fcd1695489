import { type Context, count, messageOf, shorten, ToolError } from '../../../../sdk/authoring.js';
import { type CheckResult, fail } from '../../../../sdk/script/checks/result.js';
import type { GateScriptResult } from '../../../../sdk/script/meta.js';
import type { Check } from '../../craftbooks/checks.js';
import { type Gate, stepHint } from '../../craftbooks/steps.js';
import { requireFilled, runStepScript } from '../step-scripts.js';
import { stepOf, type Task } from '../task.js';
import { judge, nodeRuns, researchEvidence } from './evidence-checks.js';
import { runFileCheck } from './file-checks.js';
import { NotText } from './folders.js';

const shownFailures = 6;
const longestFailure = 5000;

export interface Verdict extends GateScriptResult {
  /** What advisory checks had to say. */
  readonly remarks?: readonly string[];
}

/** Checks first, then scripts until one rejects. It throws if the gate cannot be judged. */
export async function judgeGate(context: Context, task: Task, stepId: string, gate: Gate): Promise<Verdict> {
  requireFilled(gate.checks, 'The gate');
  const failures: string[] = [];
  const remarks: string[] = [];
  for (const check of gate.checks)
    if (check.kind !== 'judge') failures.push(...(await failuresOf(context, task, check)));
  // A model is asked only about work that passes the plain checks.
  for (const check of failures.length === 0 ? gate.checks : []) {
    if (check.kind !== 'judge') continue;
    const judging = failuresOf(context, task, check);
    if (check.advisory) remarks.push(...(await judging.catch((error: unknown) => [messageOf(error)])));
    else failures.push(...(await judging));
  }
  if (failures.length > 0) return { decision: 'reject', message: listed(failures), remarks };

  let verdict: Verdict = { decision: 'approve', remarks };
  for (const use of gate.scripts) {
    const output = await runStepScript(context, task, use, { moment: 'gate', stepId, as: 'gate' });
    const { decision, message, goto, handoff }: GateScriptResult = Object(output);
    if (goto !== undefined && !stepOf(task, goto))
      throw new ToolError(
        `The script ${use.name} routes to ${goto}, which is no step.${stepHint(goto, task.craftbook.steps)}`,
      );
    if (decision === 'reject') return { decision, message: listed([message ?? '']), goto, remarks };
    verdict = { ...verdict, goto: goto ?? verdict.goto, handoff: handoff ?? verdict.handoff };
  }
  return verdict;
}

async function failuresOf(context: Context, task: Task, check: Check): Promise<string[]> {
  const { ok, detail } = await runCheck(context, task, check).catch((error: unknown) => {
    if (error instanceof NotText) return fail(error.message);
    throw error;
  });
  if (ok) return [];
  const label = typeof check.label === 'string' && !detail.includes(check.label) ? `${check.label}: ` : '';
  return [`${label}${detail}${check.artifact ? ' (This is an artifact: use write_artifact.)' : ''}`];
}

function runCheck(context: Context, task: Task, check: Check): Promise<CheckResult> {
  if (check.kind === 'judge') return judge(context, check);
  if (check.kind === 'nodeRuns') return nodeRuns(context, check);
  if (check.kind === 'researchEvidence') return researchEvidence(context, check, task);
  return runFileCheck(context, check);
}

function listed(failures: readonly string[]): string {
  const distinct = [...new Set(failures)];
  const lines = distinct.slice(0, shownFailures).map((failure) => `- ${shorten(failure, longestFailure)}`);
  const rest = distinct.length - shownFailures;
  return [...lines, ...(rest > 0 ? [`- And ${count(rest, 'more failure')}.`] : [])].join('\n');
}
