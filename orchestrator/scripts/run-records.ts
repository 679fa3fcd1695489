import { redactCredentials } from '../../policy/redaction.js';
import type { RecordsSpec } from '../../sdk/databases.js';
import { read } from '../../sdk/effects.js';
import { ToolError } from '../../sdk/errors.js';
import { readsScripts, type ScriptRun } from '../../sdk/scripts.js';
import { isRunning } from '../../servers/common/processes.js';
import type { Services } from '../pipeline/services.js';
import { retentionMs } from '../store/retention-limits.js';
import type { ScriptingCall } from './scripting-call.js';

const scriptRuns: RecordsSpec = {
  name: 'script-runs',
  migrations: [
    `CREATE TABLE runs (
       id TEXT PRIMARY KEY, project TEXT NOT NULL, saved_at INTEGER NOT NULL, pid INTEGER NOT NULL,
       sources TEXT NOT NULL, record TEXT NOT NULL
     );
     CREATE INDEX runs_by_age ON runs (saved_at);`,
  ],
};

/** Keeps a run for as long as it can be undone, with credentials masked. */
export function saveRun({ services, admitted }: ScriptingCall, run: ScriptRun): void {
  const database = services.store().recordsOf(scriptRuns);
  const record = JSON.stringify(run, (_name, value: unknown) =>
    typeof value === 'string' ? redactCredentials(value, services.credentials) : value,
  );
  const sources = JSON.stringify([...admitted.call.paths]);
  const now = Date.now();
  database.transaction(() => {
    database.run('DELETE FROM runs WHERE saved_at < ?', now - retentionMs.undo);
    database.run(
      'REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?)',
      run.id,
      run.projectId,
      now,
      process.pid,
      sources,
      record,
    );
  });
}

export function readRun({ services, admitted }: ScriptingCall, id: string): ScriptRun {
  const { permit, workspace, call } = admitted;
  permit.use(readsScripts);
  const { run, sources } = storedRun(services, workspace.project, id);
  if (!sources.every((path) => permit.allows(read(path)))) return withoutContent(run);
  for (const path of sources) call.paths.add(path);
  return run;
}

/** With the workspace files that it touched. */
export function storedRun(services: Services, project: string, id: string): { run: ScriptRun; sources: string[] } {
  const row = services
    .store()
    .recordsOf(scriptRuns)
    .get<{ pid: number; sources: string; record: string }>(
      'SELECT pid, sources, record FROM runs WHERE id = ? AND project = ?',
      id,
      project,
    );
  if (!row) throw new ToolError(`This project has no script run ${id}. Runs are kept for 30 days.`, 'not-found');

  const stored: ScriptRun = JSON.parse(row.record);
  const isOrphan = stored.status === 'running' && !isRunning(row.pid);
  const run: ScriptRun = isOrphan ? { ...stored, status: 'error', error: 'The server ended while it ran.' } : stored;
  return { run, sources: JSON.parse(row.sources) };
}

/** A script's last ten runs, newest first. */
export function recentRuns(
  services: Services,
  project: string,
  name: string,
): Pick<ScriptRun, 'id' | 'startedAt' | 'status'>[] {
  const sql = `SELECT id, record ->> 'startedAt' AS startedAt, record ->> 'status' AS status FROM runs
    WHERE project = ? AND record ->> 'scriptName' = ? ORDER BY saved_at DESC LIMIT 10`;
  return services.store().recordsOf(scriptRuns).all(sql, project, name);
}

/** Any text of a run may hold something of any file that it read. */
function withoutContent(run: ScriptRun): ScriptRun {
  const withheld = '[Withheld: the run touched files that the policy keeps from this caller.]';
  const calls = run.calls.map(({ at, kind, durationMs, error }) => ({
    at,
    kind,
    argsSummary: '',
    durationMs,
    error: error && 'failed',
  }));
  return { ...run, calls, output: undefined, logs: withheld, error: run.error && withheld };
}
