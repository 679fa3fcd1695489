import { newId } from './ids.js';
import type { Database } from './sqlite.js';

/** A delivered notice stays this long, for its key. */
const keepDeliveredMs = 30 * 24 * 60 * 60_000;

export interface Recipient {
  readonly project: string;
  readonly gezel: string;
  /** The outermost caller. A notice without one is for the gezel under any caller. */
  readonly caller: string | null;
}

export interface StoredNotice {
  readonly id: string;
  readonly text: string;
  readonly dueAt: number;
  readonly caller: string | null;
  /** The agent that left it for itself. */
  readonly agent: string | null;
}

/** How late a notice of another process may be seen, so that a burst of calls looks only once. */
const quietMs = 20;

const select = 'SELECT id, text, due_at AS dueAt, caller, agent FROM notices';

export class NoticeBox {
  private quietUntil = 0;

  constructor(private readonly database: Database) {}

  /** The notice that has this key already, if there is one. */
  put(
    { project, gezel, caller }: Recipient,
    key: string,
    { text, dueAt, agent }: Pick<StoredNotice, 'text' | 'dueAt' | 'agent'>,
  ): StoredNotice {
    this.quietUntil = 0;
    return this.database.transaction(() => {
      this.database.run('DELETE FROM notices WHERE delivered_at < ?', Date.now() - keepDeliveredMs);
      const existing = this.database.get<StoredNotice>(`${select} WHERE key = ?`, key);
      if (existing) return existing;
      const id = newId('notice', 8);
      const sql = 'INSERT INTO notices VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)';
      this.database.run(sql, id, key, project, gezel, caller, agent, text, dueAt);
      return { id, text, dueAt, caller, agent };
    });
  }

  /** For anybody. */
  get hasUndelivered(): boolean {
    if (performance.now() < this.quietUntil) return false;
    const hasAny = this.database.get('SELECT 1 FROM notices WHERE delivered_at IS NULL LIMIT 1') !== undefined;
    if (!hasAny) this.quietUntil = performance.now() + quietMs;
    return hasAny;
  }

  /** Soonest first. */
  undelivered({ project, gezel, caller }: Recipient, dueBy = Number.MAX_SAFE_INTEGER): StoredNotice[] {
    const sql = `${select} WHERE delivered_at IS NULL AND project = ? AND gezel = ? AND due_at <= ?
      AND (caller IS NULL OR caller = ?) ORDER BY due_at, rowid`;
    return this.database.all(sql, project, gezel, dueBy, caller);
  }

  /** True for the one process that gets to deliver or cancel it. */
  close(id: string): boolean {
    const sql = `UPDATE notices SET delivered_at = ?, text = '' WHERE id = ? AND delivered_at IS NULL`;
    return this.database.run(sql, Date.now(), id) > 0;
  }
}
