import type { Category } from '../finding.js';
import { eitherOf, madeSafe, type Routine, type Value } from './values.js';

/** One run through a function's body, or through the file's top level. */
export class Frame {
  readonly returned: Value[] = [];
  private readonly checked = new Map<string, readonly Category[]>();
  private readonly validators = new Map<string, string>();

  constructor(
    readonly routine?: Routine,
    private readonly outer?: Frame,
  ) {}

  /** From here on, whatever `value` was made from counts as checked for these uses. A `validator` may cover others. */
  noteCheck(value: Value, uses: readonly Category[], validator?: string): void {
    for (const { label } of value.origins) {
      this.checked.set(label, [...(this.checked.get(label) ?? []), ...uses]);
      if (validator) this.validators.set(label, validator);
    }
  }

  withChecks(value: Value): Value {
    const checked = this.outer?.withChecks(value) ?? value;
    if (!checked.origins.some(({ label }) => this.checked.has(label))) return checked;
    const origins = checked.origins.map((origin) => ({
      ...madeSafe(origin, this.checked.get(origin.label) ?? []),
      through: origin.through ?? this.validators.get(origin.label),
    }));
    return { ...checked, origins };
  }
}

/** The variables of a function, or of one arm of a branch in it. */
export class Scope {
  private readonly variables = new Map<string, Value>();
  private readonly locals = new Set<string>();

  constructor(
    readonly frame: Frame,
    private readonly outer?: Scope,
  ) {}

  get(name: string): Value | undefined {
    return this.variables.get(name) ?? this.outer?.get(name);
  }

  set(name: string, value: Value, isLocal = false): void {
    this.variables.set(name, value);
    if (isLocal) this.locals.add(name);
  }

  /** After a branch, a variable holds what any arm left in it. */
  join(arms: readonly Scope[]): void {
    const changed = new Set(arms.flatMap((arm) => [...arm.variables.keys()].filter((name) => !arm.locals.has(name))));
    for (const name of changed) this.set(name, eitherOf(arms.flatMap((arm) => arm.get(name) ?? [])));
  }
}
