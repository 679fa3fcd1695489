import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, type Database, formatBytes, messageOf, shorten, type WorkerJob } from '../../../../sdk/authoring.js';
import type { IndexMethods, StepRequest, StepResult } from '../facet.js';
import { generationOf } from '../schema.js';
import { Backlog } from './backlog.js';
import { readListedFile, stampOf, stampToKeep, statIfPresent } from './file-state.js';
import { releaseLease, takeLease } from './lease.js';

/** A step starts no further file after this long. What it has extracted is stored in one transaction. */
const stepMs = 400;
const leasePollMs = 100;
const maxProblemChars = 160;

export interface IndexedFile {
  /** From the workspace root, with forward slashes. */
  readonly path: string;
  readonly bytes: Buffer;
  /** The SHA-256 of the content, in hex. */
  readonly hash: string;
}

/** The part of a facet that runs in its worker. */
export interface Extractor<Data> {
  /** What it throws is kept as the file's `problem`, and the file is tried again when it changes. */
  extract(file: IndexedFile, job: WorkerJob): Data | Promise<Data>;
  /** Adds a file's rows, inside a transaction. A changed file has been forgotten first, and has a new id. */
  store(database: Database, file: { readonly id: number; readonly path: string }, data: Data): void;
  /** `isStoredNext` is for tables that are keyed by path, and whose `store` replaces what is there. */
  forget(database: Database, fileId: number, file: { readonly path: string; readonly isStoredNext: boolean }): void;
}

interface FileRow {
  readonly size: number;
  readonly modified: number;
  readonly stamp: string;
  readonly hash: string;
  readonly problem?: string;
}

/** A change to the tables, to be made in the step's transaction. */
type Write = () => void;

/** As in `export const updateIndex = indexer({ extract, store, forget })`, in a facet's `*.worker.ts`. */
export function indexer<Data>(extractor: Extractor<Data>): IndexMethods['updateIndex'] {
  let backlog: Backlog | undefined;
  let previous: Promise<unknown> = Promise.resolve();
  return (request, job) => {
    // Each view of each workspace has a process of its own.
    backlog ??= new Backlog(request.root, request.include);
    const files = backlog;
    const step = previous.then(() =>
      job.caches.use(request.cache, (database) => new Step(extractor, files, database, request, job).run()),
    );
    previous = step.catch(() => files.reset());
    return step;
  };
}

class Step<Data> {
  constructor(
    private readonly extractor: Extractor<Data>,
    private readonly backlog: Backlog,
    private readonly database: Database,
    private readonly request: StepRequest,
    private readonly job: WorkerJob,
  ) {}

  async run(): Promise<StepResult> {
    const { backlog, database, request } = this;
    if (!(await backlog.refresh(database, request))) return { state: 'needs-listing' };
    if (backlog.size > 0) {
      if (!takeLease(database, request.leaseMs)) return this.waitForBuilder();
      await this.work();
    }
    if (backlog.size === 0) return { state: 'current', generation: generationOf(database) };
    return { state: 'working', done: Math.max(0, backlog.total - backlog.size), total: backlog.total };
  }

  private async waitForBuilder(): Promise<StepResult> {
    await sleep(leasePollMs);
    const { total } = this.backlog;
    const stored = this.database.get<{ files: number }>('SELECT count(*) AS files FROM files')?.files ?? 0;
    return { state: 'working', done: Math.min(stored, total), total };
  }

  private async work(): Promise<void> {
    const { backlog, database } = this;
    const writes: Write[] = [];
    for (const until = performance.now() + stepMs; performance.now() < until; ) {
      const path = backlog.take();
      if (path === undefined) break;
      const write = await this.examine(path);
      if (write) writes.push(write);
    }
    this.job.progress('');
    database.transaction(() => {
      for (const write of writes) write();
      if (backlog.size === 0) releaseLease(database);
    });
  }

  private async examine(path: string): Promise<Write | undefined> {
    const { database, request } = this;
    const absolute = join(request.root, path);
    const stats = this.backlog.isListed(path) ? statIfPresent(absolute) : undefined;
    if (!stats?.isFile()) return () => this.remove(path);
    const known = database.get<FileRow>('SELECT stamp, hash FROM files WHERE path = ?', path);
    if (known?.stamp === stampOf(stats)) return undefined;

    const row = { size: stats.size, modified: Math.round(stats.mtimeMs), stamp: stampToKeep(stats), hash: '' };
    const refuse =
      (problem: string): Write =>
      () =>
        this.replace(path, { ...row, problem });
    if (stats.size > request.maxBytes) return refuse(`larger than ${formatBytes(request.maxBytes)}`);
    let bytes: Buffer;
    try {
      bytes = readListedFile(absolute);
    } catch (error) {
      return refuse(`it could not be read: ${codeOf(error) ?? messageOf(error)}`);
    }
    row.hash = createHash('sha256').update(bytes).digest('hex');
    if (known?.hash === row.hash) {
      return () =>
        database.run('UPDATE files SET modified = ?, stamp = ? WHERE path = ?', row.modified, row.stamp, path);
    }
    const offence = request.culprits.get(path);
    if (offence) return refuse(offence);
    try {
      // Should this file take the process down, the server knows it by this message.
      this.job.progress(path);
      const data = await this.extractor.extract({ path, bytes, hash: row.hash }, this.job);
      return () => this.extractor.store(database, { id: this.replace(path, row), path }, data);
    } catch (error) {
      // A trap leaves a WebAssembly module's memory in any state, so the files after it need a new process.
      if (error instanceof Error && error.name === 'RuntimeError') process.exit(1);
      return refuse(shorten(messageOf(error).replace(/\.$/, ''), maxProblemChars));
    }
  }

  private replace(path: string, { size, modified, stamp, hash, problem }: FileRow): number {
    this.remove(path, problem === undefined);
    const sql = 'INSERT INTO files (path, size, modified, stamp, hash, problem) VALUES (?, ?, ?, ?, ?, ?) RETURNING id';
    return this.database.get<{ id: number }>(sql, path, size, modified, stamp, hash, problem ?? null)?.id ?? 0;
  }

  private remove(path: string, isStoredNext = false): void {
    const known = this.database.get<{ id: number }>('SELECT id FROM files WHERE path = ?', path);
    if (!known) return;
    this.extractor.forget(this.database, known.id, { path, isStoredNext });
    this.database.run('DELETE FROM files WHERE id = ?', known.id);
  }
}
