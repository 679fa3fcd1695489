import * as z from 'zod';
import { ToolError } from '../../../sdk/authoring.js';
import { withDeliverable } from '../../common/craftbooks/deliverables.js';
import { changeStep, insertStep, removeStep, reorderSteps } from '../../common/craftbooks/edits.js';
import { deliverableArgument, tierSchema } from '../../common/craftbooks/schema.js';
import { requireStep } from '../../common/craftbooks/steps.js';
import { toCraftbook } from '../../common/craftbooks/validate.js';
import { defineEdit, target } from './target.js';

const stepId = z.string().min(1).max(200);
const name = z.string().min(1).max(500);
const text = z.string().max(200_000).optional();

export const addStep = defineEdit({
  name: 'craftbook_add_step',
  description:
    "Add a step to a template or to a task's craftbook. It goes last, unless after, before or index places it. A deliverable gives it a gate.",
  input: z.object({
    ...target,
    name,
    description: text,
    prompt: text,
    suggestedRole: name.optional(),
    suggestedGezelId: name.optional(),
    capabilityFloor: tierSchema.optional(),
    deliverable: deliverableArgument.optional(),
    next: stepId.optional(),
    terminal: z.boolean().optional(),
    after: stepId.optional(),
    before: stepId.optional(),
    index: z.int().min(0).optional().describe('From 0'),
  }),
  edit: (book, { task, craftbook, after, before, index, ...step }) =>
    insertStep(book, step, { after, before, index }).book,
});

export const setStepDeliverable = defineEdit({
  name: 'set_step_deliverable',
  description:
    'Name the file that a step must produce. The step gets the gate for that kind of file, in place of any that it has. On a live task, replacing a gate asks the user.',
  input: z.object({ ...target, stepId, ...deliverableArgument.shape }),
  edit: (book, { task, craftbook, stepId, ...deliverable }) =>
    changeStep(book, stepId, (step) => withDeliverable(step, deliverable)),
});

export const updateStep = defineEdit({
  name: 'craftbook_update_step',
  description:
    "Change some fields of one step, and leave the rest. null removes a field. gate, branches and advanceWhen are written as craftbook_read shows them in JSON. Weakening a live task's gate asks the user.",
  input: z.object({
    ...target,
    stepId,
    name: name.optional(),
    description: text,
    prompt: text,
    suggestedRole: name.nullish(),
    suggestedGezelId: name.nullish(),
    capabilityFloor: tierSchema.nullish(),
    deliverable: deliverableArgument.optional(),
    next: stepId.nullish(),
    terminal: z.boolean().optional(),
    branches: z.array(z.looseObject({})).nullish().describe('[{when: {op, field?, value?}, goto}]'),
    gate: z.looseObject({}).nullish().describe('{at, checks?, scripts?, onReject?, onApprove?, maxAttempts?}'),
    advanceWhen: z.looseObject({}).nullish().describe('{file, minBytes?, sniff?, requireChange?, artifact?, goto?}'),
  }),
  edit(book, { task, craftbook, stepId, deliverable, ...fields }) {
    requireSome({ deliverable, ...fields });
    const changes = Object.fromEntries(Object.entries(fields).map(([field, value]) => [field, value ?? undefined]));
    return changeStep(book, stepId, (step) => {
      // What a terminal step cannot have goes, unless this very call sets it.
      const ending = fields.terminal && { next: undefined, branches: undefined, advanceWhen: undefined };
      const changed = { ...step, ...ending, ...changes };
      return deliverable ? { ...withDeliverable(changed, deliverable), ...changes } : changed;
    });
  },
});

export const dropStep = defineEdit({
  name: 'craftbook_remove_step',
  description:
    'Remove a step and the routes to it; the entry moves on if it was that step. One step must remain. Removing a gated step of a live task asks the user.',
  input: z.object({ ...target, stepId }),
  edit: (book, { stepId }) => removeStep(book, stepId),
});

export const reorder = defineEdit({
  name: 'craftbook_reorder_steps',
  description:
    'Put the steps in another order, naming each id once. A step without next leads to the one after it. The entry and explicit routes stay as they are.',
  input: z.object({ ...target, order: z.array(stepId).min(1).max(500) }),
  edit: (book, { order }) => reorderSteps(book, order),
});

export const setEntry = defineEdit({
  name: 'craftbook_set_entry',
  description: 'Choose the step that a craftbook starts at. A task that has started stays at its active step.',
  input: z.object({ ...target, stepId }),
  edit: (book, { stepId }) => ({ ...book, entryStepId: requireStep(book, stepId).id }),
});

export const update = defineEdit({
  name: 'craftbook_update',
  description:
    "Change a craftbook's name, description or plan. Its id and steps stay. For anything else, use craftbook_write.",
  input: z.object({ ...target, name: name.optional(), description: text, plan: text }),
  edit(book, { task, craftbook, ...fields }) {
    requireSome(fields);
    return toCraftbook({ ...book, ...fields });
  },
});

function requireSome(fields: object): void {
  if (Object.values(fields).every((value) => value === undefined))
    throw new ToolError('Nothing to change. Give at least one field.', 'invalid');
}
