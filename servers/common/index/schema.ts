import type { Database } from '../../../sdk/authoring.js';

/**
 * The tables that every facet has. `stamp` tells without reading a file that it is unchanged, `hash` is the SHA-256
 * of its content, and `problem` says why nothing was extracted from it. `generation` differs in a rebuilt cache.
 */
export const indexSchema = `
  CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, size INTEGER NOT NULL, modified INTEGER NOT NULL,
    stamp TEXT NOT NULL, hash TEXT NOT NULL, problem TEXT
  );
  CREATE INDEX files_with_problems ON files (path) WHERE problem IS NOT NULL;
  CREATE TABLE index_state (generation TEXT NOT NULL, builder INTEGER, builder_until INTEGER);
  INSERT INTO index_state (generation) VALUES (hex(randomblob(8)));
`;

export function generationOf(database: Database): string {
  return database.get<{ generation: string }>('SELECT generation FROM index_state')?.generation ?? '';
}
