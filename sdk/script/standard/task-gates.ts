import { compile } from '../checks/patterns.js';
import { fail, pass, passUnless } from '../checks/result.js';
import { gezel } from '../gezel.js';
import { host } from '../host.js';
import { framingProblems, gatingProblems, readinessProblems, verificationProblems } from '../plan-readiness.js';
import type { TaskRecord } from '../tasks.js';
import { defineGate, type StandardScript } from './define.js';
import { pattern, required, text } from './inputs.js';

const taskRef = text('A task. A step supplies its own.', required);
const requires = ['tasks.read'] as const;

export const checkTaskNoteContains = defineGate(
  {
    description: "One of a task's notes matches a pattern.",
    inputs: {
      taskRef,
      pattern,
      flags: text('The flags of the pattern.', { default: 'i' }),
      stepId: text('Only the notes of this step count. A step supplies its own; empty means all.'),
    },
    requires,
  },
  async ({ taskRef, pattern, flags, stepId }) => {
    const wanted = compile(pattern, flags);
    const notes = await host().call<string[]>('task.writtenNotes', { ref: taskRef, stepId: stepId || undefined });
    if (notes.some((note) => wanted.test(note))) return pass(`A note matches /${pattern}/.`);
    return fail(`No note ${stepId ? `of the step ${stepId} ` : ''}matches /${pattern}/. Add one with write_task_note.`);
  },
);

export const checkOutcomesMet = defineGate(
  { description: "Each of a task's outcomes is met, with evidence.", inputs: { taskRef }, requires },
  async ({ taskRef }) => {
    const { outcomes = [] } = await gezel.task.get(taskRef);
    if (outcomes.length === 0) return fail('The task has no outcomes. List them with set_outcomes, and verify each.');
    const open = outcomes.filter(({ met, evidence }) => !met || !evidence?.trim());
    return passUnless(
      open.map(({ id, text }) => `${id} (${text}) is not shown to be met. See to it, then call verify_outcome.`),
      'Every outcome is met.',
    );
  },
);

export const checkPlanFramed = planGate('A plan has a full description and three outcomes.', framingProblems);
export const checkStepsHaveDeliverables = planGate('Each build step of a plan has a gate.', gatingProblems);
export const checkVerificationStep = planGate('The last step of a plan verifies its outcomes.', verificationProblems);
export const checkPlanReady = planGate('A plan is framed, gated, and ends by verifying.', readinessProblems);

/** The plan is the task that `craftbookParams.draftRef` names, or else the task itself. */
function planGate(description: string, problemsOf: (draft: TaskRecord) => string[]): StandardScript {
  return defineGate({ description, inputs: { taskRef }, requires }, async ({ taskRef }) => {
    const task = await gezel.task.get(taskRef);
    const draftRef = task.craftbookParams?.draftRef;
    const draft = typeof draftRef === 'string' && draftRef !== '' ? await gezel.task.get(draftRef) : task;
    return passUnless(problemsOf(draft), description);
  });
}
