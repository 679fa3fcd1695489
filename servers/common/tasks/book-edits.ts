import type { Context, Plan } from '../../../sdk/authoring.js';
import { fillCraftbook, taskValues } from '../craftbooks/placeholders.js';
import type { Craftbook, Step } from '../craftbooks/schema.js';
import { gateOf } from '../craftbooks/steps.js';
import { hashOf, requireUser } from './effects.js';
import { type Moved, settleTask } from './follow-up.js';
import { enterStep, owe } from './moves.js';
import { reroutes } from './rerouting.js';
import { gatesLeft, successorOf } from './routes.js';
import { editQuestion } from './safeguards.js';
import { TaskStore } from './store.js';
import { hasStarted, isClosed, stepOf, type Task, workerOf } from './task.js';

/** Pure, and it returns a valid book. It runs in the plan, and again under the write lock. */
export type BookEdit = (book: Craftbook, task: Task) => Craftbook;

/** The ref of the task that the caller is at work on. Needs `readsTasks`. */
export function boundTask(context: Context): string | undefined {
  const { call } = context;
  return call.task ?? new TaskStore(context).workers.latestOf(workerOf(call), call.project);
}

/** Has the user asked if the edit weakens a gate of a task that has started. */
export async function planBookEdit(context: Context, ref: string, edit: BookEdit): Promise<Plan> {
  const task = new TaskStore(context).require(ref);
  const book = edited(task, edit);
  const question = editQuestion(task, book);
  requireUser(context, question);
  const head = `Edit the craftbook of ${task.ref} (${task.title}).`;
  if (question === undefined) return { preview: head };
  return {
    preview: [head, ...differences(task.craftbook, book)].join('\n'),
    inputs: { books: hashOf([task.craftbook, book]) },
  };
}

/** Needs `movesTasks`, and `planBookEdit` in the plan. Steps whose ids remain keep their progress. */
export async function editBook(context: Context, ref: string, edit: BookEdit): Promise<Moved> {
  let hasMoved = false;
  const task = new TaskStore(context).change(ref, (changing) => {
    const book = edited(changing, edit);
    const { activeStepId } = changing;
    requireUser(context, editQuestion(changing, book));
    adopt(changing, book);
    hasMoved = changing.activeStepId !== activeStepId;
  });
  return settleTask(context, task, { dispatch: hasMoved ? undefined : false, isBystander: true });
}

function edited(task: Task, edit: BookEdit): Craftbook {
  const book = edit(structuredClone(task.craftbook), task);
  return fillCraftbook(book, { ...task.craftbookParams, ...taskValues(task) });
}

function adopt(task: Task, book: Craftbook): void {
  const { course, craftbook: before, status } = task;
  // New routes might lead past a gate, so all the gates that lay ahead are owed from here on.
  if (hasStarted(task) && reroutes(before, book)) owe(task, gatesLeft(task));
  const last = stepOf(task, course.lastStepId);
  task.craftbook = book;
  course.turn++;
  course.owed = course.owed.filter((id) => stepOf(task, id)?.gate);
  course.trail = course.trail.filter((id) => stepOf(task, id));
  task.progress = task.progress.filter(({ id }) => stepOf(task, id));
  if (!last) return;

  const kept = stepOf(task, last.id);
  const successor = kept ? successorOf(book, kept) : successorOf(before, last);
  const unpassed = book.steps.find(({ id }: Step) => !course.trail.includes(id));
  const resumeAt = stepOf(task, successor)?.id ?? (kept ? undefined : (unpassed?.id ?? book.entryStepId));
  if (kept && task.activeStepId !== undefined) {
    if (gateOf(kept)?.at === 'activation' && !last.gate) course.entering ??= 'gate';
  } else if (isClosed(task)) {
    if (!kept) course.lastStepId = resumeAt;
  } else if (resumeAt !== undefined) {
    enterStep(task, resumeAt);
    task.status = status;
  }
}

/** The guards that differ, for the user to compare. */
function differences(before: Craftbook, after: Craftbook): string[] {
  const guardsOf = ({ steps, spawn, hooks, scripts }: Craftbook): string[] => [
    ...[...steps, ...(spawn?.steps ?? [])].flatMap(({ id, gate }: Step) =>
      gate ? `gate of ${id}: ${JSON.stringify(gate)}` : [],
    ),
    ...(hooks ?? []).map((hook) => `hook: ${JSON.stringify(hook)}`),
    ...Object.entries(scripts ?? {}).map(([name, source]) => `script ${name}:\n${source}`),
  ];
  const [was, is] = [guardsOf(before), guardsOf(after)];
  return [
    ...was.filter((guard) => !is.includes(guard)).map((guard) => `- ${guard}`),
    ...is.filter((guard) => !was.includes(guard)).map((guard) => `+ ${guard}`),
  ];
}
