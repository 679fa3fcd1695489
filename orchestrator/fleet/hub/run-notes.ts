import type { Database, RecordsSpec } from '../../../sdk/databases.js';

export const fleetRecords: RecordsSpec = {
  name: 'fleet',
  migrations: [
    'CREATE TABLE notes (agent TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (agent, key)) STRICT',
  ],
};

/** What the hub has already done for one remote run, so that neither its restart nor a worker's does it twice. */
export class RunNotes {
  constructor(
    private readonly database: Database,
    private readonly agent: string,
  ) {}

  get<Value>(key: string): Value | undefined {
    const row = this.database.get<{ value: string }>(
      'SELECT value FROM notes WHERE agent = ? AND key = ?',
      this.agent,
      key,
    );
    return row && JSON.parse(row.value);
  }

  set(key: string, value: unknown): void {
    this.database.run('REPLACE INTO notes VALUES (?, ?, ?)', this.agent, key, JSON.stringify(value));
  }

  clear(): void {
    this.database.run('DELETE FROM notes WHERE agent = ?', this.agent);
  }
}
