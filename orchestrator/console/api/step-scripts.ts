import type * as z from 'zod';
import { ToolError } from '../../../sdk/errors.js';
import { defineTool } from '../../../sdk/tool.js';
import { changeStep } from '../../../servers/common/craftbooks/edits.js';
import type { ScriptUse, WrittenStep } from '../../../servers/common/craftbooks/schema.js';
import { scriptsOf } from '../../../servers/common/craftbooks/steps.js';
import { type BookEdit, editBook, planBookEdit } from '../../../servers/common/tasks/book-edits.js';
import { movesTasks, moveTimeoutMs } from '../../../servers/common/tasks/effects.js';
import { projectOfRef } from '../../../servers/common/tasks/task.js';
import type { PrivateTool } from '../../pipeline/private-tools.js';
import { type Received, requests } from '../requests.js';

type Place = Pick<Received<'tasks.detach'>, 'ref' | 'stepId' | 'moment' | 'name'>;

export const attachScript = stepScriptTool('attach', requests['tasks.attach'], (uses, { name, scope, inputs }) => [
  ...uses,
  { name, scope, inputs },
]);

export const detachScript = stepScriptTool('detach', requests['tasks.detach'], (uses, { name, index }) => {
  if (uses[index]?.name !== name) throw new ToolError("The step's scripts have changed since the page showed them.");
  return uses.toSpliced(index, 1);
});

export function usesAt(step: WrittenStep, moment: Place['moment']): ScriptUse[] {
  return scriptsOf(moment === 'gate' ? step.gate?.scripts : step[moment]);
}

/** An edit of a task's craftbook like any other, so one that weakens a live gate asks. */
function stepScriptTool<Input extends z.ZodObject & z.ZodType<Place>>(
  verb: 'attach' | 'detach',
  input: Input,
  change: (uses: ScriptUse[], args: z.output<Input>) => ScriptUse[],
): PrivateTool {
  const editFor =
    (args: z.output<Input>): BookEdit =>
    (book) =>
      changeStep(book, args.stepId, (step) => withUses(step, args.moment, change(usesAt(step, args.moment), args)));
  const tool = defineTool({
    name: `${verb}_step_script`,
    description: "Change the scripts of a task's step.",
    input,
    inProject: ({ ref }) => projectOfRef(ref),
    effects: () => movesTasks,
    timeoutMs: () => moveTimeoutMs,
    plan: (args, context) => planBookEdit(context, args.ref, editFor(args)),
    async run(args, context) {
      await editBook(context, args.ref, editFor(args));
      return `${args.name} is ${verb}ed ${verb === 'attach' ? 'to' : 'from'} the step ${args.stepId} of ${args.ref}.`;
    },
  });
  return { tool, like: 'craftbook_update_step' };
}

function withUses<Step extends WrittenStep>(step: Step, moment: Place['moment'], uses: ScriptUse[]): Step {
  if (moment !== 'gate') return { ...step, [moment]: uses.length > 0 ? uses : undefined };
  const isEmpty = uses.length === 0 && !step.gate?.checks?.length;
  return { ...step, gate: isEmpty ? undefined : { ...(step.gate ?? { at: 'completion' }), scripts: uses } };
}
