import { isDeepStrictEqual } from 'node:util';
import type { Craftbook, Predicate, Step } from '../craftbooks/schema.js';
import { gateOf } from '../craftbooks/steps.js';
import { hasStarted, stepOf, type Task } from './task.js';

/** Where the book leads from a step that has been passed. Nowhere, for the last step or a terminal one. */
export function routeFrom(book: Craftbook, step: Step, exitOutput: unknown): string | undefined {
  const branch = step.branches?.find(({ when }) => holds(when, exitOutput));
  return gateOf(step)?.onApprove ?? (step.terminal ? undefined : (branch?.goto ?? successorOf(book, step)));
}

export function successorOf({ steps }: Craftbook, step: Step): string | undefined {
  return step.terminal ? undefined : (step.next ?? steps[positionOf(steps, step.id) + 1]?.id);
}

export function holds(predicate: Predicate, output: unknown): boolean {
  switch (predicate.op) {
    case 'always':
      return true;
    case 'never':
      return false;
    case 'ok':
      return fieldOf(output, 'ok') !== false;
    case 'equals':
      return isDeepStrictEqual(fieldOf(output, predicate.field), predicate.value);
    case 'exists':
      return ((fieldOf(output, predicate.field) ?? undefined) === undefined) === Boolean(predicate.negate);
    case 'gt': {
      const value = fieldOf(output, predicate.field);
      return typeof value === 'number' && value > predicate.value;
    }
  }
}

/** `path` is dotted. The empty path is the value itself. */
export function fieldOf(value: unknown, path: string): unknown {
  let found = value;
  for (const name of path.split('.').filter(Boolean)) {
    const isThere = typeof found === 'object' && found !== null && Object.hasOwn(found, name);
    found = isThere ? Reflect.get(Object(found), name) : undefined;
  }
  return found;
}

/**
 * The gated steps that a caller leaves out by going from `from` to `to`, where the book leads to `route`. Those between
 * the two in the list count too, because many books leave the way forward to the caller and declare only the way back.
 */
export function gatesJumped(task: Task, from: string, to: string, route: string | undefined): string[] {
  if (to === route) return [];
  const { steps } = task.craftbook;
  const listed = steps.slice(positionOf(steps, from) + 1, positionOf(steps, to)).map(({ id }: Step) => id);
  return unpassedGates(task, [...reachable(task, route, [from, to]), ...listed]);
}

/** The gated steps that stand between a task and its end, and those that it owes. */
export function gatesLeft(task: Task): string[] {
  const { steps, entryStepId } = task.craftbook;
  const { lastStepId = entryStepId, owed, trail } = task.course;
  const isOver = hasStarted(task) && trail.at(-1) === lastStepId;
  if (isOver) return owed;
  const later = stepOf(task, lastStepId)?.terminal ? [] : steps.slice(positionOf(steps, lastStepId));
  return unpassedGates(task, [...owed, ...reachable(task, lastStepId, []), ...later.map(({ id }: Step) => id)]);
}

function unpassedGates({ craftbook, course }: Task, ids: readonly string[]): string[] {
  const isUnpassed = ({ id, gate }: Step): boolean => Boolean(gate) && ids.includes(id) && !course.trail.includes(id);
  return craftbook.steps.filter(isUnpassed).map(({ id }: Step) => id);
}

/** By the routes that approvals take. A way ends before any of `ends`. */
function reachable(task: Task, start: string | undefined, ends: readonly string[]): string[] {
  const found = new Set<string>();
  const visit = (id: string | undefined): void => {
    const step = stepOf(task, id);
    if (!step || found.has(step.id) || ends.includes(step.id)) return;
    found.add(step.id);
    visit(gateOf(step)?.onApprove ?? successorOf(task.craftbook, step));
    for (const { goto } of step.branches ?? []) visit(goto);
  };
  visit(start);
  return [...found];
}

function positionOf(steps: readonly Step[], id: string): number {
  return steps.findIndex((step) => step.id === id);
}
