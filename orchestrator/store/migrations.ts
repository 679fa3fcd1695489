/** Entry N takes the store from format N to N + 1. A released entry never changes. */
export const migrations: readonly string[] = [
  `
  CREATE TABLE projects (
    id TEXT PRIMARY KEY, name TEXT NOT NULL, folder TEXT UNIQUE, created_at INTEGER NOT NULL, key TEXT UNIQUE
  );

  CREATE TABLE runs (id TEXT PRIMARY KEY, project TEXT NOT NULL, caller TEXT NOT NULL, last_at INTEGER NOT NULL);
  CREATE INDEX runs_by_caller ON runs (project, caller, last_at);

  CREATE TABLE audit (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL, id TEXT NOT NULL, kind TEXT NOT NULL, tool TEXT NOT NULL, caller TEXT NOT NULL,
    project TEXT, run TEXT, parent TEXT, outcome TEXT NOT NULL, duration_ms INTEGER, intent INTEGER,
    payload TEXT, payload_hash TEXT NOT NULL, link TEXT NOT NULL
  );
  CREATE INDEX audit_by_intent ON audit (intent) WHERE intent IS NOT NULL;

  CREATE TABLE approvals (
    id TEXT PRIMARY KEY, project TEXT NOT NULL, workspace TEXT NOT NULL, origin TEXT NOT NULL, caller TEXT NOT NULL,
    caller_key TEXT NOT NULL, tool TEXT NOT NULL, arguments TEXT NOT NULL, call_hash TEXT NOT NULL,
    binding TEXT NOT NULL, preview TEXT NOT NULL, reasons TEXT NOT NULL, grants TEXT NOT NULL,
    status TEXT NOT NULL, refusal TEXT, used_by TEXT, challenge TEXT, question TEXT, reply TEXT,
    created_at INTEGER NOT NULL, expires_at INTEGER NOT NULL
  );
  CREATE INDEX approvals_by_call ON approvals (call_hash);

  CREATE TABLE grants (
    id TEXT PRIMARY KEY, project TEXT NOT NULL, effect TEXT NOT NULL, target TEXT NOT NULL,
    created_at INTEGER NOT NULL, UNIQUE (project, effect, target)
  );

  CREATE TABLE tokens (
    name TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, role TEXT NOT NULL, workspace TEXT NOT NULL,
    created_at INTEGER NOT NULL
  );

  CREATE TABLE changes (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, call TEXT NOT NULL, run TEXT, project TEXT NOT NULL,
    area TEXT NOT NULL, step TEXT NOT NULL, blob TEXT, status TEXT NOT NULL
  );
  CREATE INDEX changes_by_call ON changes (call);
  CREATE INDEX changes_by_run ON changes (run);
  CREATE INDEX changes_by_blob ON changes (blob) WHERE blob IS NOT NULL;

  CREATE TABLE spills (
    project TEXT NOT NULL, path TEXT NOT NULL, sources TEXT NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (project, path)
  );

  CREATE TABLE chores (
    project TEXT NOT NULL, key TEXT NOT NULL, tool TEXT NOT NULL, arguments TEXT NOT NULL, caller TEXT NOT NULL,
    due_at INTEGER NOT NULL, lease TEXT NOT NULL, attempts INTEGER NOT NULL, PRIMARY KEY (project, key)
  );
  CREATE INDEX chores_by_time ON chores (due_at);

  CREATE TABLE notices (
    id TEXT PRIMARY KEY, key TEXT NOT NULL UNIQUE, project TEXT NOT NULL, gezel TEXT NOT NULL, caller TEXT, agent TEXT,
    text TEXT NOT NULL, due_at INTEGER NOT NULL, delivered_at INTEGER
  );
  CREATE INDEX notices_undelivered ON notices (project, gezel, due_at) WHERE delivered_at IS NULL;

  CREATE TABLE marks (name TEXT PRIMARY KEY, value INTEGER NOT NULL);
  `,
];

export const storeFormat = migrations.length;
