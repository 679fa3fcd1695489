import { isDeepStrictEqual } from 'node:util';
import type { Craftbook, Step } from '../craftbooks/schema.js';
import { gateOf, scriptsOf } from '../craftbooks/steps.js';
import { successorOf } from './routes.js';
import { withSource } from './step-scripts.js';

/**
 * Whether an edit may open a way past a step. It does not if all it does to the routes is to splice new steps in, each
 * right after the step that leads to it.
 */
export function reroutes(before: Craftbook, after: Craftbook): boolean {
  const oldIds = before.steps.map(({ id }: Step) => id);
  const kept: Step[] = after.steps.filter(({ id }: Step) => oldIds.includes(id));
  if (kept.length !== oldIds.length || kept.some(({ id }, index) => id !== oldIds[index])) return true;

  // Where the latest old step led. The last of the new steps behind it has to lead there now.
  let destination = oldIds[0];
  return after.steps.some((step: Step, index) => {
    const old = before.steps.find(({ id }: Step) => id === step.id);
    if (old) destination = successorOf(before, old);
    const following = after.steps[index + 1]?.id;
    const expected = following === undefined || oldIds.includes(following) ? destination : following;
    const knownForks = forksOf(old ?? { id: step.id, name: step.name }, before);
    return successorOf(after, step) !== expected || !isDeepStrictEqual(forksOf(step, after), knownForks);
  });
}

/** All that can send a task from this step to another than its successor. */
export function forksOf(step: Step, book: Craftbook): unknown {
  const { onApprove, onReject, scripts = [] } = gateOf(step) ?? {};
  const routing = [...scripts.filter(({ scope }) => scope !== 'standard'), ...scriptsOf(step.onExit)];
  return {
    routes: [onApprove, onReject === step.id ? undefined : onReject, step.advanceWhen?.goto],
    branches: step.branches ?? [],
    scripts: routing.map((use) => withSource(use, book)),
  };
}
