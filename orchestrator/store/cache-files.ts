import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import type { CacheFile, Caches } from '../../sdk/databases.js';
import { lstatIfPresent } from '../host/files/system-errors.js';
import { makeCacheFolder } from './cache-folders.js';
import { NewerFormatError, openShared } from './shared-database.js';
import type { Database } from './sqlite.js';
import { DatabaseError } from './sqlite-errors.js';

/** A database is three files. */
const suffixes = ['-wal', '-shm', ''];
/** Another process that meets the same damage may replace the files under a second attempt. */
const maxAttempts = 3;

/** The inode of each file, which tells it from a later one with its name. */
type Inodes = readonly (number | undefined)[];

/** The open caches of one process. The user may delete any of their files at any time. */
export class CacheFiles implements Caches {
  private readonly open = new Map<string, { database: Database; inodes: Inodes }>();

  async use<Result>(file: CacheFile, work: (database: Database) => Result | Promise<Result>): Promise<Result> {
    for (let attempt = 1; ; attempt++) {
      const inodes = inodesOf(file.path);
      let database: Database | undefined;
      try {
        database = this.connectionTo(file, inodes);
        return await work(database);
      } catch (error) {
        const wasReplaced = database !== undefined && this.open.get(file.path)?.database !== database;
        if (attempt === maxAttempts || !(wasReplaced || this.discardIfDamaged(error, file, inodes))) throw error;
      }
    }
  }

  /** For work that cannot wait, and can do without the cache. It is tried once; a damaged cache is gone by the next time. */
  useOnce<Result>(file: CacheFile, work: (database: Database) => Result): Result {
    const inodes = inodesOf(file.path);
    try {
      return work(this.connectionTo(file, inodes));
    } catch (error) {
      this.discardIfDamaged(error, file, inodes);
      throw error;
    }
  }

  private discardIfDamaged(error: unknown, { path }: CacheFile, inodes: Inodes): boolean {
    if (!isDamage(error)) return false;
    this.discard(path, this.open.get(path)?.inodes ?? inodes);
    return true;
  }

  private connectionTo({ path, schema }: CacheFile, inodes: Inodes): Database {
    const known = this.open.get(path);
    if (known?.inodes.every((inode, index) => inode === inodes[index])) return known.database;
    // Processes that have a part of the three files in common would each see a database of their own.
    if (known) this.discard(path, known.inodes);
    makeCacheFolder(dirname(path));
    const database = openShared(path, [schema]);
    this.open.set(path, { database, inodes: inodesOf(path) });
    return database;
  }

  /** Leaves the files that another process has made since. An inode is not used again while its file is open. */
  private discard(path: string, inodes: Inodes): void {
    const current = inodesOf(path);
    const ours = suffixes.filter((_, index) => current[index] !== undefined && current[index] === inodes[index]);
    this.open.get(path)?.database.close();
    this.open.delete(path);
    for (const suffix of ours) rmSync(path + suffix, { force: true, recursive: true });
  }
}

/** Damage within a stored text passes SQLite, and shows when that is parsed. */
function isDamage(error: unknown): boolean {
  if (error instanceof DatabaseError) return error.trouble === 'damaged' || error.trouble === 'unusable';
  return error instanceof NewerFormatError || error instanceof SyntaxError;
}

function inodesOf(path: string): Inodes {
  return suffixes.map((suffix) => lstatIfPresent(path + suffix)?.ino);
}
