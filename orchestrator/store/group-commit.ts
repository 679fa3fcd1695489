import type { Database } from './sqlite.js';

interface Queued {
  write(): void;
  resolve(): void;
  reject(error: unknown): void;
}

/** Commits the writes of one turn of the event loop together, since a commit costs more than a record does. */
export class GroupCommit {
  private queue: Queued[] = [];

  constructor(private readonly database: () => Database) {}

  /** Resolves once it is committed. After a rollback, `write` runs a second time. */
  add(write: () => void): Promise<void> {
    if (this.queue.length === 0) setImmediate(() => this.flush());
    return new Promise((resolve, reject) => this.queue.push({ write, resolve, reject }));
  }

  private flush(): void {
    const { queue } = this;
    this.queue = [];
    try {
      this.database().transaction(() => {
        for (const { write } of queue) write();
      });
      for (const { resolve } of queue) resolve();
    } catch {
      // One by one, so that each learns its own fate.
      for (const queued of queue) writeAlone(queued);
    }
  }
}

function writeAlone({ write, resolve, reject }: Queued): void {
  try {
    write();
    resolve();
  } catch (error) {
    reject(error);
  }
}
