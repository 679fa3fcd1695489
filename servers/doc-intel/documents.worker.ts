import type { Database } from '../../sdk/authoring.js';
import { indexer } from '../common/index/worker/indexer.js';
import { documentPassages } from './facet.js';
import { type Extract, extract } from './worker/extract.js';

export const updateIndex = indexer({
  extract,
  store,
  forget(database, id, { path, isStoredNext }) {
    // `replace` keeps the vectors of the passages that did not change.
    if (!isStoredNext) documentPassages.remove(database, path);
    for (const table of ['parts', 'mentions', 'cut_files']) database.run(`DELETE FROM ${table} WHERE file = ?`, id);
  },
});

function store(database: Database, { id, path }: { id: number; path: string }, { parts, cutAtLine }: Extract): void {
  const passages = parts.flatMap((part, position) => part.passages.map((one) => ({ ...one, data: String(position) })));
  documentPassages.replace(database, path, passages);
  for (const [position, { line, label = null, title = null, date = null, isMessage, mentions }] of parts.entries()) {
    const values = [id, position, line, label, title, date, Number(isMessage)];
    database.run('INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?, ?)', ...values);
    for (const { line, name = '', address = '', role } of mentions)
      database.run('INSERT INTO mentions VALUES (?, ?, ?, ?, ?, ?)', id, position, line, name, address, role);
  }
  if (cutAtLine) database.run('INSERT INTO cut_files VALUES (?, ?)', id, cutAtLine);
}
