import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../../../sdk/authoring.js';
import { isRunning } from '../../common/processes.js';

/** Longer than any call or pairing. It matters only where a dead holder's process id has been used again. */
const leaseMs = 6 * 60_000;
const retryMs = 100;

/** Runs `work` while no other process does, for an account that takes one connection at a time. */
export async function withLease<Result>(
  database: Database,
  name: string,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  while (!take(database, name)) await sleep(retryMs, undefined, { signal });
  try {
    return await work();
  } finally {
    database.run('DELETE FROM leases WHERE name = ? AND holder = ?', name, process.pid);
  }
}

function take(database: Database, name: string): boolean {
  return database.transaction(() => {
    const now = Date.now();
    const held = database.get<{ holder: number }>('SELECT holder FROM leases WHERE name = ? AND until > ?', name, now);
    if (held && isRunning(held.holder)) return false;
    database.run('INSERT OR REPLACE INTO leases VALUES (?, ?, ?)', name, process.pid, now + leaseMs);
    return true;
  });
}
