import type { Database } from '../../../sdk/authoring.js';
import { activeStepOf, isClosed, type Task } from './task.js';

/** Who is at work on which open task. A worker is named by `workerOf`. */
export class TaskWorkers {
  constructor(private readonly database: Database) {}

  join(task: Task, worker: string): void {
    if (isClosed(task)) return;
    const sql = 'REPLACE INTO workers VALUES (?, ?, ?, ?)';
    this.database.run(sql, task.ref, worker, task.projectId, Number(isWatched(task)));
  }

  leave({ ref }: Task, worker: string): void {
    this.database.run('DELETE FROM workers WHERE task = ? AND worker = ?', ref, worker);
  }

  /** Keeps up with a task that has changed. */
  follow(task: Task): void {
    if (isClosed(task)) this.database.run('DELETE FROM workers WHERE task = ?', task.ref);
    else this.database.run('UPDATE workers SET isWatched = ? WHERE task = ?', Number(isWatched(task)), task.ref);
  }

  /** The ref of the task that the worker took on last. */
  latestOf(worker: string, project: string): string | undefined {
    const sql = 'SELECT task FROM workers WHERE worker = ? AND project = ? ORDER BY rowid DESC LIMIT 1';
    return this.database.get<{ task: string }>(sql, worker, project)?.task;
  }

  /** The refs of those of its tasks that have a say in its calls. */
  watchedBy(worker: string, project: string): string[] {
    const sql = 'SELECT task FROM workers WHERE worker = ? AND project = ? AND isWatched = 1';
    return this.database.all<{ task: string }>(sql, worker, project).map(({ task }) => task);
  }
}

export function hasHooks({ craftbook }: Task): boolean {
  return (craftbook.hooks?.length ?? 0) > 0;
}

export function awaitsFile(task: Task): boolean {
  return task.status === 'active' && !task.course.entering && activeStepOf(task)?.advanceWhen !== undefined;
}

function isWatched(task: Task): boolean {
  return hasHooks(task) || awaitsFile(task);
}
