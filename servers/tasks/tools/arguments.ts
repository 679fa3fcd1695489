import * as z from 'zod';
import { type Context, ToolError } from '../../../sdk/authoring.js';
import { deliverableArgument } from '../../common/craftbooks/schema.js';
import { boundTask } from '../../common/tasks/book-edits.js';
import { movesTasks, moveTimeoutMs } from '../../common/tasks/effects.js';
import { longText, taskRef } from '../../common/tasks/inputs.js';
import { TaskStore } from '../../common/tasks/store.js';
import { projectOfRef } from '../../common/tasks/task.js';

export const stepId = z.string().min(1).max(200);

export const dispatch = z.boolean().optional().describe("Start the step's gezel on Gezel's own model, in place of you");

export const stepFields = z.object({
  name: z.string().trim().min(1).max(300),
  description: longText.optional(),
  prompt: longText.optional(),
  suggestedGezelId: z.string().max(200).optional(),
  suggestedRole: z.string().max(200).optional(),
  deliverable: deliverableArgument.optional().describe('The file that the step has to produce. It becomes a gate'),
  terminal: z.boolean().optional().describe('Completing it ends the task'),
});

/** Any other field of a craftbook's step passes too. */
export const steps = z.array(stepFields.loose()).min(1);

export const optionalTask = taskRef.optional().describe('A ref. Default: the task that you are working on');

/** For a tool whose `ref` names its task. */
export const byRef = {
  argumentAliases: { task: 'ref', taskRef: 'ref' },
  inProject: ({ ref }: { ref: string }) => projectOfRef(ref),
};

export const byOptionalTask = {
  argumentAliases: { ref: 'task', taskRef: 'task' },
  inProject: ({ task }: { task?: string }) => projectOfRef(task),
};

/** For a tool that can make a step active. */
export const moving = { effects: () => movesTasks, timeoutMs: () => moveTimeoutMs };

/** Without a ref, it is the caller's own task, or the draft that this one is writing. */
export function targetOf(context: Context, ref: string | undefined): string {
  if (ref !== undefined) return ref;
  const own = boundTask(context);
  if (own === undefined) throw new ToolError('You are not working on a task. Give its ref as task.', 'invalid');
  return new TaskStore(context).require(own).craftbookParams.draftRef ?? own;
}
