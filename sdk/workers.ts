import type { Caches, Database, RecordsFile } from './databases.js';

/** The second argument of a worker's functions. */
export interface WorkerJob {
  /** A job that has not ended a second after this fires is killed with its process. */
  readonly signal: AbortSignal;
  readonly caches: Caches;
  /** Each use opens a connection, which lasts as long as the process. */
  openRecords(file: RecordsFile): Database;
  progress(message: string, done?: number, total?: number): void;
}

/**
 * A child process for work that blocks, is heavy or can crash. Its code is the file `NAME.worker.ts`, whose exported
 * functions take `(input, job)`. Inputs and results are structured clones, and a `ToolError` arrives as one.
 */
export interface Worker<Methods> {
  readonly name: string;
  /** How long it stays after its last job. The default is 30 s. */
  readonly idleMs?: number;
  readonly heapMegabytes?: number;
  readonly nodeOptions?: readonly string[];
  /** Never set; it carries the type. */
  readonly methods?: Methods;
}

/** As in `defineWorker<typeof import('./convert.worker.js')>({ name: 'convert' })`. */
export function defineWorker<Methods>(worker: Omit<Worker<Methods>, 'methods'>): Worker<Methods> {
  return worker;
}

export interface JobOptions {
  /** Jobs with different values get different processes. */
  readonly instance?: string;
  /** The job outlives the call that starts it, though not the serving process. */
  readonly background?: boolean;
  readonly timeoutMs?: number;
  /** The default is the call's own progress. */
  onProgress?(message: string, done?: number, total?: number): void;
}

type InputOf<Method> = Method extends (input: infer Input, job: WorkerJob) => unknown ? Input : never;
type ResultOf<Method> = Method extends (input: never, job: WorkerJob) => infer Result ? Awaited<Result> : never;

export interface Workers {
  /** A worker does its own I/O, so hand it only content, or paths that `ctx.fs` has let through. */
  run<Methods, Name extends keyof Methods & string>(
    worker: Worker<Methods>,
    method: Name,
    input: InputOf<Methods[Name]>,
    options?: JobOptions,
  ): Promise<ResultOf<Methods[Name]>>;
}
