import { mkdirSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { CacheFile, Caches } from '../../sdk/databases.js';
import { messageOf } from '../../sdk/errors.js';
import { openShared } from './shared-database.js';
import type { Database } from './sqlite.js';

const damage = /malformed|not a database|corrupt|disk I\/O error|unsupported file format|from a newer Gezel/i;

/** The open caches of one process. The user may delete any of them at any time. */
export class CacheFiles implements Caches {
  private readonly open = new Map<string, { database: Database; inode: number | undefined }>();

  async use<Result>(file: CacheFile, work: (database: Database) => Result | Promise<Result>): Promise<Result> {
    let inode: number | undefined;
    try {
      inode = inodeOf(file.path);
      return await work(this.connectionTo(file, inode));
    } catch (error) {
      if (!damage.test(messageOf(error))) throw error;
      this.forget(file.path);
      // Another process may have replaced it already.
      if (inodeOf(file.path) === inode) removeDatabase(file.path);
      return work(this.connectionTo(file, inodeOf(file.path)));
    }
  }

  private connectionTo({ path, schema }: CacheFile, inode: number | undefined): Database {
    const known = this.open.get(path);
    if (known && inode !== undefined && known.inode === inode) return known.database;
    this.forget(path);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const database = openShared(path, [schema]);
    this.open.set(path, { database, inode: inodeOf(path) });
    return database;
  }

  private forget(path: string): void {
    this.open.get(path)?.database.close();
    this.open.delete(path);
  }
}

function inodeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ino;
}

function removeDatabase(path: string): void {
  for (const suffix of ['-wal', '-shm', '']) rmSync(path + suffix, { force: true });
}
