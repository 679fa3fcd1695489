import type { Database, RecordsSpec } from '../../../sdk/databases.js';
import type { Task } from './task.js';

export const taskRecords: RecordsSpec = {
  name: 'tasks',
  migrations: [
    // A task is its `fields`. The other columns repeat what is searched by, and `change` orders a project's changes.
    `CREATE TABLE tasks (
       project TEXT NOT NULL, num INTEGER NOT NULL, change INTEGER NOT NULL, status TEXT NOT NULL,
       assignee TEXT NOT NULL, parent TEXT, key TEXT UNIQUE, fields TEXT NOT NULL, PRIMARY KEY (project, num)
     ) STRICT;
     CREATE INDEX tasks_by_change ON tasks (project, change);
     CREATE INDEX tasks_by_status ON tasks (project, status, change);
     CREATE INDEX tasks_by_assignee ON tasks (project, assignee, change);
     CREATE INDEX tasks_by_parent ON tasks (parent, status, change) WHERE parent IS NOT NULL;
     CREATE TABLE counters (project TEXT PRIMARY KEY, num INTEGER NOT NULL, change INTEGER NOT NULL) STRICT;
     CREATE TABLE notes (
       id INTEGER PRIMARY KEY AUTOINCREMENT, task TEXT NOT NULL, at TEXT NOT NULL, author TEXT NOT NULL,
       stepId TEXT, text TEXT NOT NULL, isWritten INTEGER NOT NULL, key TEXT UNIQUE
     ) STRICT;
     CREATE INDEX notes_by_task ON notes (task);
     CREATE TABLE workers (
       task TEXT NOT NULL, worker TEXT NOT NULL, project TEXT NOT NULL, isWatched INTEGER NOT NULL,
       UNIQUE (task, worker)
     ) STRICT;
     CREATE INDEX workers_by_name ON workers (worker, project, isWatched);
     CREATE TABLE leases (task TEXT PRIMARY KEY, holder TEXT NOT NULL, heldUntil INTEGER NOT NULL) STRICT;`,
  ],
};

/** For the pipeline, which has no call to read through. `ref` is a task's own. */
export function readTask(database: Database, ref: string): Task | undefined {
  const [project = '', num = ''] = ref.split('/');
  const sql = 'SELECT fields FROM tasks WHERE project = ? AND num = ?';
  const row = database.get<{ fields: string }>(sql, project, Number(num));
  return row && JSON.parse(row.fields);
}
