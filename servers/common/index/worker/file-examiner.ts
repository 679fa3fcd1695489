import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { codeOf, type Database, formatBytes, messageOf, shorten, type WorkerJob } from '../../../../sdk/authoring.js';
import type { StepRequest } from '../facet.js';
import { readListedFile, stampOf, stampToKeep, statIfPresent } from './file-state.js';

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
export type Write = () => void;

/** Works out what the tables need for one file. */
export class FileExaminer<Data> {
  constructor(
    private readonly extractor: Extractor<Data>,
    private readonly database: Database,
    private readonly request: StepRequest,
    private readonly job: WorkerJob,
  ) {}

  /** Nothing if the index has the file as it is. */
  async examine(path: string): Promise<Write | undefined> {
    const { database, request } = this;
    const absolute = join(request.root, path);
    const stats = statIfPresent(absolute);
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
      if (!request.share) this.job.progress(path);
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

  remove(path: string, isStoredNext = false): void {
    const known = this.database.get<{ id: number }>('SELECT id FROM files WHERE path = ?', path);
    if (!known) return;
    this.extractor.forget(this.database, known.id, { path, isStoredNext });
    this.database.run('DELETE FROM files WHERE id = ?', known.id);
  }
}
