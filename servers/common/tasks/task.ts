import type { CallIdentity } from '../../../sdk/authoring.js';
import type { TaskOutcome } from '../../../sdk/script/tasks.js';
import type { Values } from '../craftbooks/placeholders.js';
import type { Craftbook, Step } from '../craftbooks/schema.js';

export const taskStatuses = ['draft', 'active', 'paused', 'complete', 'canceled'] as const;
export const overlaps = ['skip', 'queue', 'concurrent'] as const;

export type TaskStatus = (typeof taskStatuses)[number];
export type Overlap = (typeof overlaps)[number];
export type Assignee = { readonly kind: 'gezel'; readonly gezelId: string } | { readonly kind: 'user' };

export interface Variation {
  readonly title?: string;
  readonly description?: string;
  readonly plan?: string;
  /** Fills the child's placeholders. */
  readonly context?: Values;
}

export interface Fanout {
  readonly count: number;
  readonly variations?: readonly Variation[];
  materializedAt?: string;
}

export interface Schedule {
  readonly expression: string;
  readonly overlap: Overlap;
  lastTickAt?: string;
  nextTickAt?: string;
  /** Ticks that wait for an active child to end. */
  queued?: number;
}

export interface StepProgress {
  readonly id: string;
  /** How often it became active. */
  attemptCount: number;
  lastActivatedAt?: string;
  completedAt?: string;
  gateAttempts?: number;
  lastGateReject?: string;
  /** Whom its `suggestedRole` came to mean. */
  gezelId?: string;
}

/** Where a task stands among its steps. */
export interface Course {
  /** Rises with each move, change of status and edit of the book. A verdict reached in an earlier turn is void. */
  turn: number;
  /** The steps passed on the way to the active one. Going back to a step drops it and those after it. */
  trail: string[];
  /** Gated steps that were left behind unpassed. While there are any, only the user can complete the task. */
  owed: string[];
  /** What is still to do on entering the active step. It is stored, so that a later call goes on after a kill. */
  entering?: 'scripts' | 'gate';
  /** The last step that was active. A draft has none. */
  lastStepId?: string;
  /** When the active step was entered. A rejection that holds it does not count. */
  enteredAt?: string;
  /** The size and time of the `advanceWhen` file when the step was entered, or the file was last tried. */
  seen?: string;
  /** The key of the call that last moved or held the task. */
  lastCall?: string;
  /** The worker that last did. */
  lastMover?: string;
  hasSpawned?: boolean;
}

export interface Task {
  readonly projectId: string;
  readonly num: number;
  readonly ref: string;
  title: string;
  description?: string;
  plan?: string;
  outcomes?: TaskOutcome[];
  status: TaskStatus;
  /** Why Gezel itself paused it. */
  pausedBecause?: string;
  assignee: Assignee;
  /** Its own copy, with the placeholders filled. */
  craftbook: Craftbook;
  craftbookParams: Values;
  activeStepId?: string;
  progress: StepProgress[];
  readonly course: Course;
  lastGateHandoff?: { readonly stepId: string; readonly message: string; readonly params?: Record<string, unknown> };
  readonly spawnsCraftbook?: Craftbook;
  readonly spawnsParams?: Values;
  readonly parentTaskRef?: string;
  /** Set on a child that its parent made. Until it is `started`, whoever next handles the parent starts it. */
  spawned?: 'to-start' | 'to-dispatch' | 'started';
  cron?: Schedule;
  fanout?: Fanout;
  /** The file issue that completing it resolves. */
  readonly issueRef?: string;
  readonly artifactDir: string;
  readonly createdBy: string;
  readonly createdAt: string;
  updatedAt: string;
}

/** For `inProject`. A bare number is a task of the caller's project. */
export function projectOfRef(ref: string | undefined): string | undefined {
  return ref?.trim().match(/^(.+)\/\d+$/)?.[1];
}

export function refOf(projectId: string, num: number): string {
  return `${projectId}/${num}`;
}

export function isClosed({ status }: Pick<Task, 'status'>): boolean {
  return status === 'complete' || status === 'canceled';
}

/** False for a draft, also for one that was canceled. */
export function hasStarted({ course }: Task): boolean {
  return course.lastStepId !== undefined;
}

export function stepOf({ craftbook }: Pick<Task, 'craftbook'>, id: string | undefined): Step | undefined {
  return craftbook.steps.find((step: Step) => step.id === id);
}

export function activeStepOf(task: Task): Step | undefined {
  return stepOf(task, task.activeStepId);
}

export function progressOf(task: Task, stepId: string): StepProgress | undefined {
  return task.progress.find(({ id }) => id === stepId);
}

export function ownerOf(task: Task, step: Step): Assignee {
  const gezelId = progressOf(task, step.id)?.gezelId ?? step.suggestedGezelId;
  return step.assignee ?? (gezelId === undefined ? task.assignee : { kind: 'gezel', gezelId });
}

/** Whether the active step is that gezel's. */
export function isStepOf(task: Task, gezelId: string | undefined): boolean {
  const step = activeStepOf(task);
  const owner = step && ownerOf(task, step);
  return owner?.kind === 'gezel' && owner.gezelId === gezelId;
}

export function nameOfAssignee(assignee: Assignee): string {
  return assignee.kind === 'user' ? 'user' : assignee.gezelId;
}

/** Who does the work that a call takes on: one of Gezel's own agents, or else the client. */
export function workerOf({ agent, caller }: Pick<CallIdentity, 'agent' | 'caller'>): string {
  return agent ?? `caller ${caller}`;
}

export function now(): string {
  return new Date().toISOString();
}
