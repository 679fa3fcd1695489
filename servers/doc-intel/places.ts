import type { Database } from '../../sdk/authoring.js';

/** A line in the Markdown of an indexed document, with what is known of the part that holds it. */
export interface Place {
  readonly path: string;
  readonly line: number;
  /** As in `page 3`. */
  readonly label: string | null;
  readonly title: string | null;
  /** ISO 8601. */
  readonly date: string | null;
  /** When the file was last changed, in milliseconds. */
  readonly modified: number;
  readonly isMessage: boolean;
}

export function placeOf(database: Database, path: string, part: number, line: number): Place | undefined {
  const sql = `SELECT path, label, title, date, modified, isMessage FROM files JOIN parts ON file = id
    WHERE path = ? AND position = ?`;
  const row = database.get<Omit<Place, 'line' | 'isMessage'> & { isMessage: number }>(sql, path, part);
  return row && { ...row, line, isMessage: row.isMessage === 1 };
}

/** As in `lease.pdf:42 (page 3)`. The line is the one that `read_doc_as_markdown` takes. */
export function describePlace({ path, line, label }: Place): string {
  return `${path}:${line}${label ? ` (${label})` : ''}`;
}
