import { type Context, type Plan, ToolError } from '../../../sdk/authoring.js';
import type { Step } from '../craftbooks/schema.js';
import { gateOf, requireStep } from '../craftbooks/steps.js';
import { qualifies, stampOf } from './awaited-file.js';
import { briefing } from './briefing.js';
import { requireUser } from './effects.js';
import { followUp, type Moved } from './follow-up.js';
import { withLease } from './lease.js';
import { returnAttempt } from './moves.js';
import { routeFrom } from './routes.js';
import { finishingQuestion, waivingQuestion } from './safeguards.js';
import { Stepper } from './stepper.js';
import { TaskStore } from './store.js';
import { activeStepOf, progressOf, stepOf, type Task, workerOf } from './task.js';
import { awaitsFile } from './workers.js';

const defaultPatienceMs = 40_000;

export interface Advance {
  readonly ref: string;
  readonly stepId: string;
  /** A step's id. `next` stands for the book's own route. */
  readonly next?: string;
  readonly waiveGate?: boolean;
  readonly dispatch?: boolean;
  readonly key?: string;
  /** How long to wait for another call that is moving the task. */
  readonly patienceMs?: number;
}

export function planAdvance(context: Context, request: Advance): Plan {
  const task = new TaskStore(context).require(request.ref);
  const step = requireStep(task.craftbook, request.stepId);
  const next = targetOf(task, request);
  if (task.status === 'active' && task.activeStepId === step.id) {
    const mayEnd =
      (step.terminal || task.spawned) && (next ?? routeFrom(task.craftbook, step, undefined)) === undefined;
    if (mayEnd) requireUser(context, finishingQuestion(task, step.id));
    if (request.waiveGate && step.gate) requireUser(context, waivingQuestion(task, step.id));
  }
  const rejection = progressOf(task, step.id)?.lastGateReject;
  const lines = [
    `Complete the step ${step.id} of ${task.ref} (${task.title}).`,
    rejection && `Its gate said:\n${rejection}`,
  ];
  return { preview: lines.filter(Boolean).join('\n'), inputs: { turn: String(task.course.turn) } };
}

export async function advanceStep(context: Context, request: Advance): Promise<Moved> {
  const store = new TaskStore(context);
  const before = store.require(request.ref);
  const { key, dispatch } = request;
  const lease = { database: store.database, ref: before.ref, patienceMs: request.patienceMs ?? defaultPatienceMs };
  const ending = await withLease(context, lease, async () => {
    const stepper = new Stepper(context, store.require(before.ref), { key, dispatch });
    return { stepper, isOwnMove: await advanceUnderLease(context, stepper, request, before) };
  });
  if (!ending) {
    const advice = 'Try again when it has ended. A script completes its own step through autoAdvanceOnSuccess.';
    throw new ToolError(`Another call is running the scripts or the gate of ${before.ref}. ${advice}`);
  }
  // Whoever else moved the task has started the next owner, and a step that is held has had one all along.
  const { stepper, isOwnMove } = ending;
  const isHeld = stepper.hold !== undefined && stepper.task.activeStepId === request.stepId;
  return followUp(context, stepper, { dispatch: isOwnMove && !isHeld ? dispatch : false, isBystander: !isOwnMove });
}

/** False if someone else has done it. */
async function advanceUnderLease(context: Context, stepper: Stepper, request: Advance, before: Task): Promise<boolean> {
  const { task } = stepper;
  const step = requireStep(task.craftbook, request.stepId);
  const { completedAt, lastGateReject, attemptCount } = progressOf(task, step.id) ?? {};
  const isActive = task.activeStepId === step.id;
  const isRepeat = request.key !== undefined && request.key === task.course.lastCall;
  const isHeld = isActive && lastGateReject !== undefined && task.status === 'active';
  const cameRound = isActive && attemptCount !== progressOf(before, step.id)?.attemptCount;
  if ((completedAt && !isActive) || (!isHeld && (isRepeat || cameRound))) {
    const rejection = lastGateReject && `The gate of ${step.id} rejected it:\n${lastGateReject}`;
    stepper.news.push(rejection ?? `The step ${step.id} is already complete.`);
    await stepper.settle();
    return task.course.lastMover === workerOf(context.call);
  }
  if (task.status !== 'active' || !isActive) throw notActive(task, step);

  // The gate is judged again, but one call uses one attempt.
  if (isRepeat) stepper.commit((held) => returnAttempt(held, step.id));
  const isWaived = Boolean(request.waiveGate && step.gate);
  if (isWaived) requireUser(context, waivingQuestion(task, step.id));
  if (!isWaived || gateOf(step)?.at === 'completion') await stepper.settle();
  if (stepper.task.course.turn === task.course.turn)
    await stepper.complete(step, { by: 'caller', next: targetOf(task, request), isWaived });
  return true;
}

/** Completes the active step if the file of its `advanceWhen` has come to qualify. Returns what there is to tell. */
export async function advanceOnFile(context: Context, ref: string): Promise<string> {
  const store = new TaskStore(context);
  const stepper = new Stepper(context, store.require(ref));
  const { turn, seen } = stepper.task.course;
  const step = awaitsFile(stepper.task) ? activeStepOf(stepper.task) : undefined;
  const stamp = await stampOf(context, step?.advanceWhen);
  if (!step?.advanceWhen || stamp === undefined || stamp === seen) return '';
  if (!(await qualifies(context, step.advanceWhen))) return '';

  await withLease(context, { database: store.database, ref }, async () => {
    stepper.commit(({ course }) => {
      course.seen = stamp;
    });
    await stepper.complete(step, { by: 'file' });
  });
  return stepper.task.course.turn === turn ? stepper.news.join('\n') : (await followUp(context, stepper, {})).text;
}

function targetOf(task: Task, { next }: Advance): string | undefined {
  const isOwnRoute = !next || (next === 'next' && !stepOf(task, next));
  return isOwnRoute ? undefined : requireStep(task.craftbook, next).id;
}

function notActive(task: Task, step: Step): ToolError {
  const advice = task.status === 'paused' && !task.pausedBecause ? ' set_task_status with "active" resumes it.' : '';
  return new ToolError(`The step ${step.id} cannot be completed now. ${briefing(task)}${advice}`, 'invalid');
}
