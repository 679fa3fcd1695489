import { type Context, type Plan, ToolError } from '../../../sdk/authoring.js';
import { readinessProblems } from '../../../sdk/script/plan-readiness.js';
import { authorOf } from './authors.js';
import { nextTick } from './cron.js';
import { requireUser } from './effects.js';
import { type Moved, settleTask } from './follow-up.js';
import { close, pause, resume } from './moves.js';
import { removalQuestion, statusQuestion } from './safeguards.js';
import { keepSchedule } from './schedule.js';
import { TaskStore } from './store.js';
import { hasStarted, type Task, type TaskStatus } from './task.js';

export type NewStatus = Exclude<TaskStatus, 'draft'>;

export interface StatusOptions {
  /** How the work was checked against the project's objectives. It becomes a note. */
  readonly verification?: string;
  /** A plain to-do is not measured against those. */
  readonly isToDo?: boolean;
  /** Starts a draft that is not ready. */
  readonly force?: boolean;
  readonly dispatch?: boolean;
}

export function planStatus(context: Context, ref: string, status: NewStatus): Plan {
  const task = new TaskStore(context).require(ref);
  requireUser(context, statusQuestion(task, status));
  return { preview: `Make ${task.ref} (${task.title}) ${status}. It is ${task.status} now.` };
}

/** Needs `movesTasks`, and `planStatus` in the plan. */
export async function setStatus(
  context: Context,
  ref: string,
  status: NewStatus,
  options: StatusOptions = {},
): Promise<Moved> {
  const { verification, dispatch } = options;
  if (status === 'complete' && !options.isToDo && !verification?.trim() && (await hasObjectives(context)))
    throw new ToolError(
      'This project has mission objectives. Say in verification how the work was checked against them.',
      'invalid',
    );

  const store = new TaskStore(context);
  let isNew = false;
  const task = store.change(ref, (changing) => {
    if (changing.status === status) return;
    requireUser(context, statusQuestion(changing, status));
    isNew = !hasStarted(changing);
    applyStatus(changing, status, options);
    changing.course.lastCall = context.call.key;
    if (verification)
      store.notes.add(changing.ref, { author: authorOf(context), text: `Verification: ${verification}` });
    if (changing.cron) keepSchedule(context, changing);
  });
  const isOwnChange = task.course.lastCall === context.call.key;
  const starts = isOwnChange ? dispatch : (dispatch ?? false);
  return settleTask(context, task, { dispatch: starts, isNew, isBystander: status !== 'active' });
}

function applyStatus(task: Task, status: NewStatus, { force }: StatusOptions): void {
  if (status === 'paused' && task.status !== 'active')
    throw new ToolError(`Only an active task can be paused, and ${task.ref} is ${task.status}.`, 'invalid');
  const problems = status === 'active' && !hasStarted(task) && !force ? readinessProblems(task) : [];
  if (problems.length > 0) {
    const lines = problems.map((problem) => `- ${problem}`);
    const advice = 'activate_task with force starts it as it is.';
    throw new ToolError([`${task.ref} is not ready:`, ...lines, advice].join('\n'), 'invalid');
  }
  if (status === 'paused') pause(task);
  else if (status === 'active') resume(task);
  else close(task, status);
  if (status === 'active' && task.cron) task.cron.nextTickAt = nextTick(task.cron.expression);
}

async function hasObjectives({ folders }: Context): Promise<boolean> {
  const briefs = folders.ofProject('briefs');
  const file = 'missionObjectives.md';
  return (await briefs.stat(file)) !== undefined && (await briefs.read(file)).toString().trim() !== '';
}

export function planRemoval(context: Context, ref: string): Plan {
  const task = new TaskStore(context).require(ref);
  requireUser(context, removalQuestion(task));
  return { preview: `Delete ${task.ref} (${task.title}) and its notes.` };
}

/** Needs `changesTasks`, and `planRemoval` in the plan. Its number is not used again. */
export function removeTask(context: Context, ref: string): Task {
  const store = new TaskStore(context);
  return store.database.transaction(() => {
    const task = store.require(ref);
    requireUser(context, removalQuestion(task));
    store.erase(task);
    return task;
  });
}
