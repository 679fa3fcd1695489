export type SqlValue = string | number | bigint | Uint8Array | null;

/** One SQLite connection, with its statements prepared once. Row types are the caller's word. */
export interface Database {
  exec(sql: string): void;
  /** Returns how many rows changed. */
  run(sql: string, ...values: SqlValue[]): number;
  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined;
  all<Row>(sql: string, ...values: SqlValue[]): Row[];
  /** Takes the write lock at once, so that what `work` reads still holds when it writes. Keep it short. */
  transaction<Result>(work: () => Result): Result;
}

/** Records that have to last: `state/NAME.db`, for all projects. `name` is also the subject of its effects. */
export interface RecordsSpec {
  readonly name: string;
  /** Entry N takes the file from format N to N + 1. A released entry never changes. */
  readonly migrations: readonly string[];
}

/** The place of some records, which can be handed to a worker. */
export interface RecordsFile extends RecordsSpec {
  readonly path: string;
}

/** Data that can be worked out again. A changed `schema` or `revision` starts a new, empty file. */
export interface CacheSpec {
  readonly name: string;
  /** There is one file for each of these. */
  readonly scope: 'workspace' | 'project' | 'home';
  readonly schema: string;
  /** Raise it when the same tables come to hold other data. */
  readonly revision?: number;
}

/** A cache's place, which can be handed to a worker. */
export interface CacheFile {
  readonly path: string;
  readonly schema: string;
}

export interface Caches {
  /** A cache that is missing is made. One that proves damaged is emptied, and `work` runs once more. */
  use<Result>(file: CacheFile, work: (database: Database) => Result | Promise<Result>): Promise<Result>;
}

export interface Databases extends Caches {
  /** Reading needs the effect `readState(name)`, and anything else `state(name)`. */
  records(spec: RecordsSpec): Database;
  /** Needs `state(name)`. */
  recordsFile(spec: RecordsSpec): RecordsFile;
  cacheFile(spec: CacheSpec): CacheFile;
}
