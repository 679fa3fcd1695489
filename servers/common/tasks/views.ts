import type { TaskRecord, TaskStep } from '../../../sdk/script/tasks.js';
import type { Step } from '../craftbooks/schema.js';
import { stepStatusOf } from './briefing.js';
import { progressOf, type Task } from './task.js';

/** A task as scripts and `get_task` give it: each step carries its progress. */
export function recordOfTask(task: Task): TaskRecord {
  const { progress, course, spawned, ...fields } = task;
  const steps = task.craftbook.steps.map((step: Step) => ({
    createdAt: task.createdAt,
    ...step,
    ...progressOf(task, step.id),
  }));
  return { ...fields, craftbook: { ...task.craftbook, steps }, unpassedGates: course.owed };
}

export function stepsOfTask(task: Task): TaskStep[] {
  return task.craftbook.steps.map((step: Step) => {
    const { id, name, description, terminal } = step;
    const { completedAt, attemptCount } = progressOf(task, id) ?? {};
    const status = stepStatusOf(task, step);
    return { id, name, description, status, isActive: status === 'active', completedAt, attemptCount, terminal };
  });
}
