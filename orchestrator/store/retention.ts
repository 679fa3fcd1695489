import { rmSync } from 'node:fs';
import { retentionMs, sweepEveryMs } from './retention-limits.js';
import type { Store } from './store.js';

/** Drops what is past its retention limit. One process does so in each hour, whichever comes first. */
export function sweepIfDue(store: Store, now = Date.now()): void {
  const { database, home } = store;
  const mark = (name: string): number =>
    database.get<{ value: number }>('SELECT value FROM marks WHERE name = ?', name)?.value ?? 0;
  const setMark = (name: string, value: number): number =>
    database.run('REPLACE INTO marks VALUES (?, ?)', name, value);
  const claimed = database.transaction(() => mark('swept-at') <= now - sweepEveryMs && setMark('swept-at', now));
  if (!claimed) return;

  const cleared = mark('audit-cleared-through');
  const firstKept = database.get<{ seq: number }>(
    'SELECT seq FROM audit WHERE seq > ? AND at >= ? ORDER BY seq LIMIT 1',
    cleared,
    now - retentionMs.auditDetails,
  );
  const end = firstKept?.seq ?? Number.MAX_SAFE_INTEGER;
  setMark(
    'audit-cleared-through',
    cleared + database.run('UPDATE audit SET payload = NULL WHERE seq > ? AND seq < ?', cleared, end),
  );

  database.run('DELETE FROM approvals WHERE expires_at < ?', now - retentionMs.approvals);
  database.run('DELETE FROM runs WHERE last_at < ?', now - retentionMs.undo);
  for (const { project, path } of store.spills.takeOlderThan(now - retentionMs.spilledOutput)) {
    rmSync(home.file('projects', project, 'artifacts', path), { force: true });
  }
  store.journal.prune(now - retentionMs.undo, now);
}
