import { type Effect, readState } from './effects.js';
import type { RunOptions, RunResult } from './exec.js';
import type { ScriptMeta } from './script/meta.js';

export const defaultScriptMs = 300_000;
export const longestScriptMs = 1_800_000;

/** For `list` and `runOf`. */
export const readsScripts: Effect = readState('scripts');

/** For `run`. Whether the script is a standard one, which alone `lockdown` allows, is judged again at each use. */
export const runsScripts: readonly Effect[] = [{ kind: 'script', trusted: true }, readsScripts];

/** In the order in which a name is looked up. */
export const scriptScopes = ['project', 'user', 'standard'] as const;
export type ScriptScope = (typeof scriptScopes)[number];

/** A stored script, a file in the workspace (which needs `read('.')`), or code that is kept elsewhere. */
export type ScriptRef =
  | { readonly name: string; readonly scope?: ScriptScope }
  | { readonly path: string }
  | { readonly name: string; readonly source: string };

export interface ScriptTrigger {
  readonly kind: 'manual' | 'chat' | 'step' | 'nested';
  readonly [detail: string]: unknown;
}

export interface ScriptOptions {
  readonly trigger: ScriptTrigger;
  readonly input?: Readonly<Record<string, unknown>>;
  /** Inputs such as `taskRef`, which a script gets only if it declares them and `input` lacks them. */
  readonly offered?: Readonly<Record<string, unknown>>;
  /** The verdict that it must stamp, whatever its `kind`. A hook also gets the inputs that it does not declare. */
  readonly as?: 'gate' | 'hook';
  /** Waits for the user do not count. The calling tool's own deadline has to be longer. */
  readonly timeoutMs?: number;
}

export interface ScriptCall {
  readonly at: string;
  /** Such as `fs.read`. */
  readonly kind: string;
  readonly argsSummary: string;
  readonly outputSummary?: string;
  readonly durationMs: number;
  readonly error?: string;
}

export interface ScriptRun {
  readonly id: string;
  /** What `gezel undo --run` takes: `id`, unless the script ran inside another script, a chain or an agent's run. */
  readonly undoRun: string;
  readonly projectId: string;
  readonly scriptName: string;
  readonly startedAt: string;
  readonly finishedAt?: string;
  readonly status: 'running' | 'ok' | 'error';
  readonly trigger: ScriptTrigger;
  readonly engine?: 'node' | 'quickjs';
  readonly inputs: Readonly<Record<string, unknown>>;
  readonly output?: unknown;
  readonly calls: readonly ScriptCall[];
  /** Calls past the trace's limit. The history has them all. */
  readonly callsLeftOut?: number;
  readonly logs: string;
  readonly error?: string;
}

export interface ListedScript {
  readonly name: string;
  readonly scope: ScriptScope;
  readonly meta?: ScriptMeta;
  /** Why it has no `meta`. */
  readonly problem?: string;
}

/** Plain Node code, which uses `node:fs` on the workspace. */
export interface Program {
  readonly code: { readonly path: string } | { readonly source: string };
  readonly args?: readonly string[];
  readonly readOnly?: boolean;
  /** A file that it has to write. If `check` throws, staged changes are dropped. */
  readonly product?: { readonly path: string; check(content: Buffer): Promise<void> };
}

export interface ProgramResult extends RunResult {
  /** Sentences on what became of its changes, and on a limit that it hit. */
  readonly notes: readonly string[];
}

/** Code in the sandbox. */
export interface Scripts {
  /**
   * Needs the effects `runsScripts`. What the script does is judged call by call, so the tool declares none of it.
   * Any fault of the script is a run with the status `error`. A missing script and a refusal by policy throw.
   */
  run(script: ScriptRef, options: ScriptOptions): Promise<ScriptRun>;
  /** Reads a script's `meta` and checks its syntax, without running it. Throws what is wrong. */
  describe(script: ScriptRef): Promise<ScriptMeta>;
  list(): Promise<ListedScript[]>;
  runOf(id: string): Promise<ScriptRun>;
  /** What a tool's plan adds for a program that may write. Nothing where its writes are staged and judged afterwards. */
  effectsOfWriting(): Promise<Effect[]>;
  /** Needs the effects `script` and `read('.')`. */
  runProgram(program: Program, options?: RunOptions): Promise<ProgramResult>;
}
