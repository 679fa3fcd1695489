import { createRequire } from 'node:module';
import type { Database as DatabaseContract, SqlValue } from '../../sdk/databases.js';
import { lazy } from '../../servers/common/lazy.js';

interface Statement {
  run(...values: SqlValue[]): { changes: number | bigint; lastInsertRowid: number | bigint };
  get(...values: SqlValue[]): unknown;
  all(...values: SqlValue[]): unknown[];
}

interface Connection {
  exec(sql: string): void;
  prepare(sql: string): Statement;
  close(): void;
}

interface Driver {
  DatabaseSync: new (path: string) => Connection;
}

/** Earlier versions can corrupt a WAL file that several processes share. */
const oldestSafeVersion = '3.51.3';

const maxKeptStatements = 500;

const driver: () => Driver = lazy(() => builtInDriver() ?? createRequire(import.meta.url)('@photostructure/sqlite'));

export class Database implements DatabaseContract {
  private readonly connection: Connection;
  private readonly statements = new Map<string, Statement>();
  private inTransaction = false;

  constructor(path: string, options: { busyTimeoutMs: number }) {
    this.connection = new (driver().DatabaseSync)(path);
    this.exec(`PRAGMA busy_timeout = ${options.busyTimeoutMs}`);
  }

  exec(sql: string): void {
    this.connection.exec(sql);
  }

  run(sql: string, ...values: SqlValue[]): number {
    return Number(this.prepare(sql).run(...values).changes);
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.prepare(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.prepare(sql).all(...values) as Row[];
  }

  transaction<Result>(work: () => Result): Result {
    if (this.inTransaction) return work();
    this.run('BEGIN IMMEDIATE');
    this.inTransaction = true;
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } catch (error) {
      this.rollBack();
      throw error;
    } finally {
      this.inTransaction = false;
    }
  }

  close(): void {
    this.connection.close();
  }

  private rollBack(): void {
    try {
      this.run('ROLLBACK');
    } catch {
      // On a full disk SQLite has rolled back already.
    }
  }

  private prepare(sql: string): Statement {
    let statement = this.statements.get(sql);
    if (!statement) {
      statement = this.connection.prepare(sql);
      if (this.statements.size >= maxKeptStatements) this.statements.clear();
      this.statements.set(sql, statement);
    }
    return statement;
  }
}

export function isBusy(error: unknown): boolean {
  return error instanceof Error && /database is locked|SQLITE_BUSY/.test(error.message);
}

function builtInDriver(): Driver | undefined {
  const version = process.versions.sqlite;
  if (!version || version.localeCompare(oldestSafeVersion, 'en', { numeric: true }) < 0) return undefined;
  // Some Node versions warn on stderr that the module is experimental.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    const builtIn: Driver = createRequire(import.meta.url)('node:sqlite');
    const probe = new builtIn.DatabaseSync(':memory:');
    probe.exec('CREATE VIRTUAL TABLE probe USING fts5(text)');
    probe.close();
    return builtIn;
  } catch {
    return undefined;
  } finally {
    process.emitWarning = emitWarning;
  }
}
