import type { GrantScope } from '../../policy/grants.js';
import { newId } from './ids.js';
import type { Database } from './sqlite.js';

export interface Grant extends GrantScope {
  readonly id: string;
  readonly project: string;
  readonly createdAt: string;
}

export class Grants {
  constructor(private readonly database: Database) {}

  has(project: string, { effect, target }: GrantScope): boolean {
    const sql = 'SELECT 1 FROM grants WHERE project = ? AND effect = ? AND target = ?';
    return this.database.get(sql, project, effect, target) !== undefined;
  }

  add(project: string, { effect, target }: GrantScope): void {
    this.database.run(
      'INSERT OR IGNORE INTO grants VALUES (?, ?, ?, ?, ?)',
      newId('grant', 8),
      project,
      effect,
      target,
      Date.now(),
    );
  }

  list(): Grant[] {
    const rows = this.database.all<Omit<Grant, 'createdAt'> & { created_at: number }>(
      'SELECT * FROM grants ORDER BY created_at',
    );
    return rows.map(({ created_at, ...grant }) => ({ ...grant, createdAt: new Date(created_at).toISOString() }));
  }

  revoke(id: string): (GrantScope & { project: string }) | undefined {
    return this.database.get('DELETE FROM grants WHERE id = ? RETURNING project, effect, target', id);
  }
}
