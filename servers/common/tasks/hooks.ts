import * as z from 'zod';
import { defineTool, runsScripts, type Tool } from '../../../sdk/authoring.js';
import { compile } from '../../../sdk/script/checks/patterns.js';
import type { Hook, ScriptUse } from '../craftbooks/schema.js';
import { movesTasks, moveTimeoutMs } from './effects.js';
import { inTime } from './gates/deadline.js';
import { runStepScript } from './step-scripts.js';
import type { Task } from './task.js';

// What the pipeline calls around the calls that are made for a task. No client can call these tools.

export const hookToolName = 'task.hook';

const input = z.object({ ref: z.string() });

/** A hook script's input. */
export type HookedCall = {
  readonly toolName: string;
  readonly args: unknown;
  readonly phase: Hook['phase'];
  readonly result?: string;
};

export function hooksFor({ craftbook }: Task, phase: Hook['phase'], toolNames: readonly string[]): Hook[] {
  const hooks = craftbook.hooks?.filter((hook) => hook.phase === phase) ?? [];
  const matches = ({ matcher = '.*' }: Hook): boolean => toolNames.some((name) => compile(matcher).test(name));
  return hooks.length === 0 ? hooks : inTime(() => hooks.filter(matches));
}

export function hookTool(task: Task, script: ScriptUse, hooked: HookedCall): Tool {
  const occasion = { moment: 'hook', as: 'hook', stepId: task.activeStepId, input: hooked } as const;
  return defineTool({
    name: hookToolName,
    description: "Run a craftbook's hook script.",
    input,
    effects: () => runsScripts,
    run: async (_args, context) => JSON.stringify(await runStepScript(context, task, script, occasion)),
  });
}

export const advanceWhenTool: Tool<typeof input> = defineTool({
  name: 'task.advanceWhen',
  description: 'Complete a step whose file has been written.',
  input,
  effects: () => movesTasks,
  timeoutMs: () => moveTimeoutMs,
  run: async ({ ref }, context) => (await import('./advance.js')).advanceOnFile(context, ref),
});
