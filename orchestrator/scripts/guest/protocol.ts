/** Gezel writes to a sandboxed process's stdin, and the process answers on this descriptor: one JSON value a line. */
export const messageDescriptor = 3;

/** A script's further calls wait inside the sandbox, so that they take its memory and not the server's. */
export const maxOpenCalls = 16;

export interface ScriptModule {
  readonly code: string;
  /** The ids of the modules that it imports, by specifier. Packages and Node's own modules are not among them. */
  readonly links: Readonly<Record<string, string>>;
}

/** The first line that a script's process reads. */
export interface ScriptJob {
  readonly entry: string;
  readonly modules: Readonly<Record<string, ScriptModule>>;
  readonly input: Record<string, unknown>;
  readonly memoryMegabytes: number;
  readonly isWalled: boolean;
  /** The folder that holds the project's private `node_modules`. */
  readonly packages?: string;
}

/** All that a plain Node program's process reads. Paths are absolute. */
export interface ProgramJob {
  readonly path: string;
  /** For code that is not in a file. */
  readonly source?: string;
  readonly args: readonly string[];
  readonly scratch: string;
  readonly packages?: string;
  readonly makeFolder?: string;
}

export interface Reply {
  readonly id: number;
  readonly value?: unknown;
  readonly error?: { readonly message: string; readonly code?: string };
}

export type GuestMessage =
  | { readonly type: 'call'; readonly id: number; readonly method: string; readonly args: object }
  | { readonly type: 'log'; readonly text: string }
  | { readonly type: 'looping'; readonly place: string }
  | { readonly type: 'output'; readonly value?: unknown }
  | { readonly type: 'failed'; readonly message: string; readonly stack: string };

/** Under this name, QuickJS is handed each value that a statement drops, since it reports no unhandled rejections. */
export const droppedValueHook = '__gezelDropped';

/** Under this name, a `while` or counting loop passes its `file:line`, since a killed script leaves no stack. */
export const loopHook = '__gezelLooping';

/** A variable of each module. A call at every turn would make a tight loop many times slower. */
export const turnsLeft = '__gezelTurnsLeft';

export const neverSettles = 'The script waits for a promise that nothing will settle.';
