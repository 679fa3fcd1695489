import type { z } from 'zod';
import type { ScriptCapability } from '../../../sdk/script/meta.js';
import type { Tool } from '../../../sdk/tool.js';

type Arguments = Record<string, unknown>;

interface Gate {
  /** What `meta.requires` has to hold. */
  readonly requires: readonly ScriptCapability[];
  /** Further capabilities, which depend on the arguments. */
  alsoRequires?(args: Arguments): ScriptCapability[];
  /** How the script gets the tool's text: as it is, parsed as JSON, or not at all. */
  readonly returns: 'text' | 'json' | 'nothing';
  /** The error's `code` where policy or the user refuses. The default is `CAPABILITY_DENIED`. */
  readonly whenDenied?: string;
}

/** A method that is a private tool, named `gezel.<method>` in the history and in rules. */
export interface OwnCall<Input extends z.ZodObject = z.ZodObject> extends Gate {
  /** The public tool that does the same job. A rule that restricts that one restricts this one too. */
  readonly like?: string;
  readonly tool: Omit<Tool<Input>, 'name' | 'description'>;
}

/** A method that is a call of a public tool. */
export interface ForwardedCall extends Gate {
  forward(args: Arguments): { tool: string; arguments: unknown };
}

/** One method of the `gezel` object, on Gezel's side. */
export type HostCall = OwnCall | ForwardedCall;
export type HostCalls = Readonly<Record<string, HostCall>>;

export function ownCall<Input extends z.ZodObject>(call: OwnCall<Input>): OwnCall<Input> {
  return call;
}
