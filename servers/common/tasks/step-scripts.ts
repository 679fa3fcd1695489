import { type Context, type ScriptOptions, type ScriptRef, ToolError } from '../../../sdk/authoring.js';
import { unfilledIn } from '../craftbooks/placeholders.js';
import type { Craftbook, ScriptUse } from '../craftbooks/schema.js';
import type { Task } from './task.js';

export interface Occasion extends Pick<ScriptOptions, 'as' | 'input'> {
  readonly moment: 'enter' | 'exit' | 'gate' | 'hook';
  readonly stepId: string | undefined;
}

/** Returns the script's output, and throws if it could not run to its end. */
export async function runStepScript(
  { scripts }: Pick<Context, 'scripts'>,
  task: Task,
  use: ScriptUse,
  { moment, stepId, as, input }: Occasion,
): Promise<unknown> {
  requireFilled(use.inputs, `The script ${use.name}`);
  const source = sourceOf(task.craftbook, use);
  const scope = use.scope === 'craftbook' ? undefined : use.scope;
  const script: ScriptRef = source === undefined ? { name: use.name, scope } : { name: use.name, source };
  const offered = { taskRef: task.ref, stepId };
  const trigger = { kind: 'step', moment, ...offered } as const;
  const run = await scripts.run(script, { trigger, offered, as, input: { ...use.inputs, ...input } });
  if (run.status !== 'ok') throw new ToolError(`The script ${use.name} failed (${run.id}): ${run.error}`);
  return run.output;
}

/** The code of a script that the book itself holds. */
export function sourceOf({ scripts = {} }: Craftbook, { name, scope = 'craftbook' }: ScriptUse): string | undefined {
  return scope === 'craftbook' && Object.hasOwn(scripts, name) ? scripts[name] : undefined;
}

/** For comparing what two books would run. */
export function withSource(use: ScriptUse, book: Craftbook): unknown {
  return [use, sourceOf(book, use)];
}

export function requireFilled(value: unknown, subject: string): void {
  const [name] = unfilledIn(value);
  if (name !== undefined)
    throw new ToolError(`${subject} has the unfilled placeholder {{${name}}}. Give it with update_task, in params.`);
}
