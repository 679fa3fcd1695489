import { newId } from './ids.js';
import type { Database } from './sqlite.js';

const idleMs = 10 * 60_000;
/** How stale the stored time of a run's last call may get, to spare most calls a write. */
const refreshMs = 10_000;

/** An outside caller's calls belong to one run until it has been idle for ten minutes, across restarts. */
export class Runs {
  private readonly recent = new Map<string, { id: string; storedAt: number }>();

  constructor(private readonly database: Database) {}

  current(project: string, caller: string, now = Date.now()): string {
    const key = `${project} ${caller}`;
    const known = this.recent.get(key);
    if (known && now - known.storedAt < refreshMs) return known.id;

    const id = this.database.transaction(() => {
      const open = this.database.get<{ id: string }>(
        'SELECT id FROM runs WHERE project = ? AND caller = ? AND last_at > ? ORDER BY last_at DESC',
        project,
        caller,
        now - idleMs,
      );
      const run = open?.id ?? newId('run', 12);
      this.database.run(
        'REPLACE INTO runs (id, project, caller, last_at) VALUES (?, ?, ?, ?)',
        run,
        project,
        caller,
        now,
      );
      return run;
    });
    if (this.recent.size > 1000) this.recent.clear();
    this.recent.set(key, { id, storedAt: now });
    return id;
  }
}
