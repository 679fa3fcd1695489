import { type Context, type Database, type RecordsSpec, state, ToolError } from '../../../sdk/authoring.js';
import type { Meter } from './model-review.js';

/** How long a review that failed, or whose process ended, keeps others from trying the same content. */
const retryAfterMs = 30 * 60_000;

const ledgerRecords: RecordsSpec = {
  name: 'boekwachter',
  migrations: [
    `CREATE TABLE visits (
      project TEXT NOT NULL, path TEXT NOT NULL, version TEXT NOT NULL, retryAt INTEGER, expiresAt INTEGER NOT NULL,
      PRIMARY KEY (project, path, version)
    ) WITHOUT ROWID;
    CREATE TABLE spending (day TEXT PRIMARY KEY, tokens INTEGER NOT NULL) WITHOUT ROWID;`,
  ],
};

export const changesLedger = state(ledgerRecords.name);

export class OverBudget extends ToolError {}

export interface Visit {
  readonly path: string;
  /** Of the content and the reviewer. */
  readonly version: string;
}

/** What the Boekwachter has reviewed and spent. Every process on one home shares it. */
export class Ledger {
  private readonly database: Database;
  private readonly project: string;

  constructor(
    { databases, call }: Pick<Context, 'databases' | 'call'>,
    private readonly tokensPerDay: number,
  ) {
    this.database = databases.records(ledgerRecords);
    this.project = call.project;
  }

  get spentToday(): number {
    return this.database.get<{ tokens: number }>('SELECT tokens FROM spending WHERE day = ?', today())?.tokens ?? 0;
  }

  isDue({ path, version }: Visit): boolean {
    const sql = 'SELECT 1 FROM visits WHERE project = ? AND path = ? AND version = ? AND coalesce(retryAt > ?, 1)';
    return !this.database.get(sql, this.project, path, version, Date.now());
  }

  /** False if another process was first. The visit is remembered for `keptMs`. */
  claim(visit: Visit, keptMs: number): boolean {
    const { database, project } = this;
    const now = Date.now();
    return database.transaction(() => {
      database.run('DELETE FROM visits WHERE expiresAt < ?', now);
      if (!this.isDue(visit)) return false;
      const values = [project, visit.path, visit.version, now + retryAfterMs, now + Math.ceil(keptMs)];
      return database.run('INSERT OR REPLACE INTO visits VALUES (?, ?, ?, ?, ?)', ...values) > 0;
    });
  }

  finish({ path, version }: Visit): void {
    const sql = 'UPDATE visits SET retryAt = NULL WHERE project = ? AND path = ? AND version = ?';
    this.database.run(sql, this.project, path, version);
  }

  /** Sets the most that a request can cost aside first. That stays spent if it fails, since it may have been billed. */
  readonly meter: Meter = async (mostTokens, spend) => {
    const day = today();
    this.database.transaction(() => {
      if (this.spentToday + mostTokens > this.tokensPerDay) throw new OverBudget('It does not fit in the budget.');
      this.add(day, mostTokens);
    });
    const result = await spend();
    this.add(day, result.tokens - mostTokens);
    return result;
  };

  private add(day: string, tokens: number): void {
    const sql = 'INSERT INTO spending VALUES (?, ?) ON CONFLICT DO UPDATE SET tokens = tokens + excluded.tokens';
    this.database.run(sql, day, tokens);
  }
}

function today(): string {
  return new Date().toISOString().slice(0, 10);
}
