import { newId } from './ids.js';
import type { Database } from './sqlite.js';

export interface Chore {
  readonly project: string;
  readonly key: string;
  readonly tool: string;
  /** JSON, as is `caller`. */
  readonly arguments: string;
  readonly caller: string;
}

export interface HeldChore extends Chore {
  /** Changes whenever the chore is scheduled or taken, so that an earlier holder can no longer touch it. */
  readonly lease: string;
  readonly attempts: number;
}

/** Taking a chore moves it to the end of its lease, so one whose holder has died simply becomes due again. */
export class ChoreQueue {
  constructor(private readonly database: Database) {}

  put({ project, key, tool, arguments: args, caller }: Chore, dueAt: number): void {
    const sql = `REPLACE INTO chores (project, key, tool, arguments, caller, due_at, lease, attempts)
      VALUES (?, ?, ?, ?, ?, ?, '', 0)`;
    this.database.run(sql, project, key, tool, args, caller, dueAt);
  }

  remove(project: string, key: string): void {
    this.database.run('DELETE FROM chores WHERE project = ? AND key = ?', project, key);
  }

  nextDueAt(): number | undefined {
    return this.database.get<{ at: number | null }>('SELECT min(due_at) AS at FROM chores')?.at ?? undefined;
  }

  take(leaseMs: number): HeldChore | undefined {
    const now = Date.now();
    const sql = `UPDATE chores SET due_at = ?, lease = ?, attempts = attempts + 1
      WHERE rowid = (SELECT rowid FROM chores WHERE due_at <= ? ORDER BY due_at LIMIT 1) RETURNING *`;
    return this.database.transaction(() => this.database.all<HeldChore>(sql, now + leaseMs, newId('lease'), now)[0]);
  }

  postpone({ lease }: HeldChore, byMs: number): void {
    this.database.run('UPDATE chores SET due_at = ? WHERE lease = ?', Date.now() + byMs, lease);
  }

  finish({ lease }: HeldChore): void {
    this.database.run('DELETE FROM chores WHERE lease = ?', lease);
  }
}
