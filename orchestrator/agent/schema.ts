import type { RecordsSpec } from '../../sdk/databases.js';

export const agentRecords: RecordsSpec = {
  name: 'agents',
  migrations: [
    `
    CREATE TABLE agents (
      id TEXT PRIMARY KEY, key TEXT NOT NULL UNIQUE, owner TEXT NOT NULL, run TEXT NOT NULL, project TEXT NOT NULL,
      gezel TEXT NOT NULL, brief TEXT NOT NULL, status TEXT NOT NULL, answer TEXT, activity TEXT,
      turns INTEGER NOT NULL DEFAULT 0, approvals TEXT NOT NULL DEFAULT '[]', holder TEXT, held_until INTEGER,
      updated_at INTEGER NOT NULL
    ) STRICT;
    CREATE INDEX agents_by_owner ON agents (owner);
    CREATE INDEX agents_by_run ON agents (run);
    CREATE INDEX agents_by_status ON agents (status);

    CREATE TABLE steps (
      seq INTEGER PRIMARY KEY, agent TEXT NOT NULL REFERENCES agents, at INTEGER NOT NULL, step TEXT NOT NULL
    ) STRICT;
    CREATE INDEX steps_by_agent ON steps (agent);
    CREATE VIRTUAL TABLE spoken USING fts5(text, tokenize = 'porter unicode61');

    CREATE TABLE inbox (seq INTEGER PRIMARY KEY, agent TEXT NOT NULL REFERENCES agents, message TEXT NOT NULL) STRICT;

    CREATE TABLE checkpoints (
      owner TEXT NOT NULL, name TEXT NOT NULL, at INTEGER NOT NULL, run TEXT NOT NULL, last_change INTEGER NOT NULL,
      last_step INTEGER, PRIMARY KEY (owner, name)
    ) STRICT;
    `,
  ],
};
