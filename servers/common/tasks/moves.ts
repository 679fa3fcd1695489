import { now, progressOf, type StepProgress, type Task } from './task.js';

// The changes of a task's course. Each is made in place, inside `TaskStore.change`.

export function enterStep(task: Task, stepId: string): void {
  const { course } = task;
  const passedAt = course.trail.indexOf(stepId);
  if (passedAt >= 0) course.trail.length = passedAt;
  course.turn++;
  course.entering = 'scripts';
  course.lastStepId = stepId;
  course.enteredAt = now();
  task.status = 'active';
  task.activeStepId = stepId;
  countActivation(task, stepId).completedAt = undefined;
}

export function passStep(task: Task, stepId: string): void {
  const { course } = task;
  course.turn++;
  course.entering = undefined;
  course.trail.push(stepId);
  course.owed = course.owed.filter((id) => id !== stepId);
  task.activeStepId = undefined;
  Object.assign(recordOf(task, stepId), { completedAt: now(), gateAttempts: undefined, lastGateReject: undefined });
}

export function owe({ course }: Task, stepIds: readonly string[]): void {
  course.owed = [...new Set([...course.owed, ...stepIds])];
}

export function pause(task: Task, reason?: string): void {
  task.course.turn++;
  task.status = 'paused';
  task.pausedBecause = reason;
}

/** The step that it stood at gets its attempts back. */
export function resume(task: Task): void {
  const { course } = task;
  const stepId = course.lastStepId ?? task.craftbook.entryStepId;
  if (task.status !== 'paused') enterStep(task, stepId);
  course.turn++;
  task.status = 'active';
  task.pausedBecause = undefined;
  recordOf(task, stepId).gateAttempts = undefined;
}

export function close(task: Task, status: 'complete' | 'canceled'): void {
  task.course.turn++;
  task.course.entering = undefined;
  task.status = status;
  task.pausedBecause = undefined;
  task.activeStepId = undefined;
}

export function countActivation(task: Task, stepId: string): StepProgress {
  const progress = recordOf(task, stepId);
  progress.attemptCount++;
  progress.lastActivatedAt = now();
  return progress;
}

export function returnAttempt(task: Task, stepId: string): void {
  const progress = recordOf(task, stepId);
  progress.gateAttempts = Math.max((progress.gateAttempts ?? 0) - 1, 0);
}

export function recordOf(task: Task, stepId: string): StepProgress {
  const known = progressOf(task, stepId);
  const progress = known ?? { id: stepId, attemptCount: 0 };
  if (!known) task.progress.push(progress);
  return progress;
}
