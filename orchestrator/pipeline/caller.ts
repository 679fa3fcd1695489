import type { EffectKind } from '../../sdk/effects.js';

export const defaultOutputChars = 32_000;

/** Who makes a call, and the ceiling on what it and anything it starts may do. */
export interface Caller {
  /** A token's name, a client's name, or `cli`. It stays the same across restarts. */
  readonly name: string;
  /** A named token is confined to its project, and no client can pose as one by taking its name. */
  readonly kind: 'client' | 'token';
  readonly role: string;
  /** Whose memories it has. An outside client is the default gezel. */
  readonly gezel?: string;
  /** The serving process's own role, which no token or bridge can exceed. */
  readonly ceilingRole?: string;
  /** The workspace. Without one, the default project's own folder. */
  readonly folder?: string;
  /** Set where only some toolsets are served. */
  readonly toolsets?: readonly string[];
  /** From `--allow`. */
  readonly allowed: ReadonlySet<EffectKind>;
  /** Where this client cuts a result, if that is below the usual cap. */
  readonly outputChars?: number;
  /** Results go to a program, such as a script, and not into a model's context, so the output cap does not apply. */
  readonly takesWholeOutput?: boolean;
}

export function callerKey({ kind, name }: Pick<Caller, 'kind' | 'name'>): string {
  return `${kind}:${name}`;
}
