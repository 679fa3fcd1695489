/** What the sandbox puts on `globalThis`, under this key, before a script starts. */
export const hostKey: unique symbol = Symbol.for('gezel.host');

/** A script's only way out. The other side trusts nothing that comes through it. */
export interface ScriptHost {
  readonly input: Record<string, unknown>;
  output(value: unknown): void;
  log(...values: unknown[]): void;
  /** The arguments and the result travel as JSON. */
  call<Result>(method: string, args: object): Promise<Result>;
}

export function host(): ScriptHost {
  const found: ScriptHost | undefined = Reflect.get(globalThis, hostKey);
  if (!found) throw new Error('The gezel object works only in the sandbox. Run this file with: gezel script run FILE');
  return found;
}
