import type { Database } from '../../../../sdk/authoring.js';
import { isRunning } from '../../processes.js';

/** One process builds at a time. A lease ends at its time, or with the process that holds it. */
export function takeLease(database: Database, leaseMs: number): boolean {
  return database.transaction(() => {
    const held = database.get<{ builder: number }>(
      'SELECT builder FROM index_state WHERE builder <> ? AND builder_until > ?',
      process.pid,
      Date.now(),
    );
    if (held && isRunning(held.builder)) return false;
    database.run('UPDATE index_state SET builder = ?, builder_until = ?', process.pid, Date.now() + leaseMs);
    return true;
  });
}

export function releaseLease(database: Database): void {
  database.run('UPDATE index_state SET builder = NULL, builder_until = NULL WHERE builder = ?', process.pid);
}
