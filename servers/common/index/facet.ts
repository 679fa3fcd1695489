import type { Worker, WorkerJob } from '../../../sdk/authoring.js';

/** One kind of knowledge about the workspace's files, such as symbols or document text. Each has its own cache file. */
export interface Facet {
  /** Plain words, as in "the code index". */
  readonly name: string;
  /** Globs on file names, such as `*.pdf`, in any letter case. */
  readonly include: readonly string[];
  /** The facet's tables. They refer to a file by its id in the table `files`. */
  readonly schema: string;
  /** Raise it when the extractor comes to give other results. */
  readonly revision?: number;
  /** A larger file is reported as not indexed. */
  readonly maxBytes: number;
  /** How long the extractor may take over one file. The default is 30 s. */
  readonly fileTimeoutMs?: number;
  /** A large build may use a process for each core, up to four. It suits an extractor that needs little memory. */
  readonly isParallel?: boolean;
  /** A worker that exports `updateIndex = indexer(…)`. Its watch on the tree ends with it, at its `idleMs`. */
  readonly worker: Worker<IndexMethods>;
}

export interface IndexMethods {
  updateIndex(request: StepRequest, job: WorkerJob): Promise<StepResult>;
}

/** An index is brought up to date in short steps, so that a step that hangs or crashes can be pinned on one file. */
export interface StepRequest {
  readonly root: string;
  readonly cache: { readonly path: string; readonly schema: string };
  readonly include: readonly string[];
  readonly maxBytes: number;
  readonly leaseMs: number;
  /** The answer to `needs-listing`. */
  readonly listing?: { readonly paths: readonly string[]; readonly withheld: readonly string[] };
  /** Files that took the worker down, each with the reason. */
  readonly culprits: ReadonlyMap<string, string>;
  /** Makes it an assistant's step, which only adds those of these files that the index lacks. */
  readonly share?: readonly string[];
}

export type StepResult =
  | { readonly state: 'needs-listing' }
  | { readonly state: 'working'; readonly done: number; readonly total: number; readonly isBuilder?: boolean }
  | { readonly state: 'current'; readonly generation: string };
