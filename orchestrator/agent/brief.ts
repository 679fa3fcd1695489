import type { AgentRequest } from '../../sdk/agents.js';
import type { EffectKind } from '../../sdk/effects.js';
import type { StoredCaller } from '../pipeline/caller.js';

export interface Ancestor {
  readonly gezel: string;
  /** It waits for the answer of the next in line. */
  readonly isBlocked: boolean;
}

/** All that is fixed when an agent is started. */
export interface Brief extends Pick<AgentRequest, 'prompt' | 'model' | 'withoutTools' | 'after' | 'task'> {
  /** `foreground` is the agent of `gezel run` or `gezel chat`. */
  readonly as: AgentRequest['as'] | 'foreground';
  /** What its name and role are in its own eyes, and in the history. */
  readonly name: string;
  readonly caller: StoredCaller;
  /** Its starter's `--allow`, which holds only as far as the process that runs it has that too. */
  readonly allowed: readonly EffectKind[];
  /** The call that started it. */
  readonly parentCall?: string;
  /** Those above it, outermost first. */
  readonly lineage: readonly Ancestor[];
  /** It belongs to a command that a person started, so only that person's `--resume` goes on with it. */
  readonly isAttended: boolean;
  readonly maxTurns?: number;
  /** A worker of the fleet runs it. */
  readonly isRemote?: boolean;
  /** One of those above it is remote. */
  readonly isAwaitedOnFleet?: boolean;
}
