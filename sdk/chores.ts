import type { z } from 'zod';
import type { Tool } from './tool.js';

/**
 * Work for later, which outlasts this process. A chore is a tool that its toolset lists under `chores`, and that no
 * client can call. When it is due, one of the running processes calls it through the pipeline, in this project and as
 * this caller, but without `--allow`. It is tried again after a failure or a kill, so it must bear repeating.
 */
export interface Chores {
  /** Replaces the project's chore with this key, also from inside that chore. Needs `state('chores')`. */
  schedule<Input extends z.ZodObject>(key: string, at: Date, chore: Tool<Input>, args: z.input<Input>): void;
  cancel(key: string): void;
  /** A sentence for the reply, if this process will not be there to do chores. */
  readonly caveat: string | undefined;
}
