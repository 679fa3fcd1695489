import { ToolError } from '../../../sdk/authoring.js';
import type { Craftbook, Step, WrittenStep } from './schema.js';
import { freeStepId, requireStep } from './steps.js';
import { toCraftbook } from './validate.js';

// Each edit returns a valid copy, or throws.

export interface Position {
  readonly after?: string;
  readonly before?: string;
  /** From 0. */
  readonly index?: number;
}

/** The step goes last unless it has a position. A `next` or the entry that would jump over it now leads to it. */
export function insertStep(
  book: Craftbook,
  step: WrittenStep,
  position: Position = {},
): { book: Craftbook; id: string } {
  const index = indexFor(book, position);
  const id = step.id ?? freeStepId(step.name, new Set(book.steps.map((other) => other.id)));
  const added: Step = { ...step, id };
  const steps: Step[] = structuredClone(book.steps);
  const [previous, following] = [steps[index - 1], steps[index]];
  const followsPrevious = position.after !== undefined || previous?.next === following?.id;
  if (previous?.next !== undefined && followsPrevious) {
    if (!added.terminal) added.next ??= previous.next;
    previous.next = id;
  }
  const entryStepId = position.after === undefined && following?.id === book.entryStepId ? id : book.entryStepId;
  return { book: toCraftbook({ ...book, entryStepId, steps: steps.toSpliced(index, 0, added) }), id };
}

function indexFor(book: Craftbook, { after, before, index }: Position): number {
  if ([after, before, index].filter((given) => given !== undefined).length > 1)
    throw new ToolError('Give only one of after, before and index.', 'invalid');
  if (after !== undefined) return book.steps.indexOf(requireStep(book, after)) + 1;
  if (before !== undefined) return book.steps.indexOf(requireStep(book, before));
  return Math.min(index ?? book.steps.length, book.steps.length);
}

export function changeStep(book: Craftbook, id: string, change: (step: Step) => WrittenStep): Craftbook {
  const changed = requireStep(book, id);
  return toCraftbook({ ...book, steps: book.steps.map((step: Step) => (step === changed ? change(step) : step)) });
}

/** Routes to the step go with it, so that those steps lead on to the next in the list. */
export function removeStep(book: Craftbook, id: string): Craftbook {
  const removed = requireStep(book, id);
  const steps: Step[] = structuredClone(book.steps).filter((step: Step) => step.id !== id);
  if (steps.length === 0) throw new ToolError(`${id} is the only step, and one must remain.`, 'invalid');
  for (const step of steps) {
    const { gate, advanceWhen, branches } = step;
    if (step.next === id) step.next = undefined;
    if (advanceWhen?.goto === id) advanceWhen.goto = undefined;
    for (const route of ['onReject', 'onApprove', 'onFail', 'onPass'])
      if (gate?.[route] === id) gate[route] = undefined;
    const kept = branches?.filter(({ goto }) => goto !== id);
    step.branches = kept?.length ? kept : undefined;
  }
  const successor = steps.find((step) => step.id === removed.next) ?? steps[book.steps.indexOf(removed)];
  return toCraftbook({ ...book, steps, entryStepId: book.entryStepId === id ? successor?.id : book.entryStepId });
}

/** Only the list changes: the entry and explicit routes stay. */
export function reorderSteps(book: Craftbook, order: readonly string[]): Craftbook {
  const steps = order.map((id) => requireStep(book, id));
  const repeated = order.find((id, index) => order.indexOf(id) < index);
  if (repeated !== undefined) throw new ToolError(`order names ${repeated} twice. Name each step once.`, 'invalid');
  const missing = book.steps.flatMap(({ id }: Step) => (order.includes(id) ? [] : id));
  if (missing.length > 0)
    throw new ToolError(`order leaves out ${missing.join(', ')}. Name each step once.`, 'invalid');
  return toCraftbook({ ...book, steps });
}
