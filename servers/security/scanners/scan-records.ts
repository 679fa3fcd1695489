import type { CacheSpec, Context } from '../../../sdk/authoring.js';
import { gitleaks } from './gitleaks.js';
import { osv } from './osv.js';
import type { Scanner, ScanResult, Source } from './scanner.js';
import { semgrep } from './semgrep.js';

export const scanners: readonly Scanner[] = [semgrep, osv, gitleaks];

export interface ScanRecord extends ScanResult {
  readonly at: string;
}

export type ScanRecords = ReadonlyMap<Source, ScanRecord>;

const cache: CacheSpec = {
  name: 'security-scans',
  scope: 'workspace',
  schema: 'CREATE TABLE scans (source TEXT PRIMARY KEY, record TEXT NOT NULL);',
};

/** The last result of each outside scanner. */
export function loadScans({ databases }: Context): Promise<ScanRecords> {
  return databases.use(databases.cacheFile(cache), (database) => {
    const rows = database.all<{ source: Source; record: string }>('SELECT source, record FROM scans');
    return new Map(rows.map(({ source, record }) => [source, JSON.parse(record)]));
  });
}

export async function saveScan({ databases }: Context, source: Source, result: ScanResult): Promise<void> {
  const record: ScanRecord = { ...result, at: `${new Date().toISOString().slice(0, 16)}Z` };
  await databases.use(databases.cacheFile(cache), (database) =>
    database.run('INSERT OR REPLACE INTO scans VALUES (?, ?)', source, JSON.stringify(record)),
  );
}
