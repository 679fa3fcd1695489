import type { EffectKind } from '../../sdk/effects.js';
import type { Services } from '../pipeline/services.js';

/** Where the user acts, at the command line or in the console. */
export interface UserScope {
  readonly services: Services;
  /** Undefined stands for the default project's own folder. */
  readonly folder: string | undefined;
  readonly allowed: ReadonlySet<EffectKind>;
}
