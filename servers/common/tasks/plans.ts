import { type Context, shorten } from '../../../sdk/authoring.js';
import { removeStep } from '../craftbooks/edits.js';
import type { Craftbook } from '../craftbooks/schema.js';
import { createTask, type TaskRequest } from './creation.js';
import { hashOf } from './effects.js';
import type { Moved } from './follow-up.js';
import { TaskStore } from './store.js';
import { hasStarted, stepOf, type Task } from './task.js';

export const planBookId = 'plan';

/** A book needs a step, so a new draft has this one. */
const standIn = { id: 'implement', name: 'Implement' };

/** Makes a draft, and the task that fills it in. Returns that task. */
export async function startPlan(context: Context, goal: string, request: TaskRequest): Promise<Moved> {
  const { title = shorten(goal.replace(/\s+/g, ' '), 80), key } = request;
  const draftKey = key && hashOf([key, 'draft']);
  const draft = await createTask(context, { title, description: goal, steps: [standIn], isDraft: true, key: draftKey });
  const draftRef = draft.task.ref;
  try {
    return await createTask(context, {
      ...request,
      title: `Plan: ${title}`,
      description: `Fill in the draft task ${draftRef}.`,
      craftbookId: planBookId,
      params: { ...request.params, draftRef, goal },
    });
  } catch (error) {
    if (!context.signal.aborted) new TaskStore(context).erase(draft.task);
    throw error;
  }
}

/** For a book that has just been given a build step. */
export function withoutStandIn(book: Craftbook, task: Task): Craftbook {
  const isUntouched = JSON.stringify(stepOf({ craftbook: book }, standIn.id)) === JSON.stringify(standIn);
  return isUntouched && !hasStarted(task) ? removeStep(book, standIn.id) : book;
}
