import { type CheckResult, gateResult, missing } from '../checks/result.js';
import { type WorkspaceLike, workspaceFromGezel } from '../checks/workspace.js';
import { gezel } from '../gezel.js';
import type { InferInput, ScriptInputs, ScriptMeta } from '../meta.js';

/** A script that ships with the package. Its name is that of its export. */
export interface StandardScript {
  readonly meta: Omit<ScriptMeta, 'name'>;
  run(): Promise<unknown>;
}

type Declaration<Inputs> = Omit<ScriptMeta, 'name' | 'inputs' | 'kind'> & { readonly inputs: Inputs };

export function defineAction<const Inputs extends ScriptInputs>(
  meta: Declaration<Inputs>,
  run: (input: InferInput<Inputs>) => Promise<unknown>,
): StandardScript {
  // The host has checked the input against these same descriptors.
  return { meta, run: () => run(gezel.input as InferInput<Inputs>) };
}

export function defineGate<const Inputs extends ScriptInputs>(
  meta: Declaration<Inputs>,
  check: (input: InferInput<Inputs>, workspace: WorkspaceLike) => Promise<CheckResult>,
): StandardScript {
  const { run } = defineAction(meta, async (input) => {
    const { ok, detail } = await check(input, workspaceFromGezel(gezel));
    return gateResult(ok, detail);
  });
  return { meta: { kind: 'gate', requires: ['workspace.read'], ...meta }, run };
}

/** For a check of one file's text, which does not know the file's name. */
export async function checkText(
  workspace: WorkspaceLike,
  file: string,
  check: (text: string) => CheckResult | Promise<CheckResult>,
): Promise<CheckResult> {
  const text = await workspace.read(file);
  if (text === null) return missing(file);
  const { ok, detail } = await check(text);
  return { ok, detail: detail.includes(file) ? detail : `${file}: ${detail}` };
}

/** A `json` input that has to be a list. Its items are the craftbook's word. */
export function listIn<Item = string>(value: unknown, name: string): Item[] {
  if (!Array.isArray(value)) throw new Error(`The input ${name} has to be a JSON list.`);
  return value;
}

export function optionalListIn<Item = string>(value: unknown, name: string): Item[] | undefined {
  return value === undefined ? undefined : listIn(value, name);
}
