import { randomBytes } from 'node:crypto';
import { sha256 } from '../../policy/audit-chain.js';
import { ToolError } from '../../sdk/errors.js';
import type { Database } from './sqlite.js';

export interface NamedToken {
  readonly name: string;
  readonly role: string;
  readonly workspace: string;
}

export function newBearerToken(): string {
  return `gzl_${randomBytes(32).toString('base64url')}`;
}

/** Only hashes are kept, so a token is shown once. */
export class Tokens {
  constructor(private readonly database: Database) {}

  create({ name, role, workspace }: NamedToken): string {
    const token = newBearerToken();
    const added = this.database.run(
      'INSERT OR IGNORE INTO tokens VALUES (?, ?, ?, ?, ?)',
      name,
      sha256(token),
      role,
      workspace,
      Date.now(),
    );
    if (!added)
      throw new ToolError(`A token named ${name} exists. Pick another name, or run: gezel token revoke ${name}`);
    return token;
  }

  find(token: string): NamedToken | undefined {
    return this.database.get('SELECT name, role, workspace FROM tokens WHERE hash = ?', sha256(token));
  }

  list(): (NamedToken & { createdAt: string })[] {
    const rows = this.database.all<NamedToken & { created_at: number }>(
      'SELECT name, role, workspace, created_at FROM tokens ORDER BY name',
    );
    return rows.map(({ created_at, ...token }) => ({ ...token, createdAt: new Date(created_at).toISOString() }));
  }

  revoke(name: string): boolean {
    return this.database.run('DELETE FROM tokens WHERE name = ?', name) > 0;
  }
}
