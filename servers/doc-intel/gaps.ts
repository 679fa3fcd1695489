import type { Index } from '../common/index/query-index.js';

const maxNamed = 3;

/** What the index lacks, so that a reply's silence is not taken for absence. */
export function gapsIn(index: Index): string[] {
  const cutFiles = index.database
    .all<{ path: string; line: number }>('SELECT path, line FROM cut_files JOIN files ON id = file ORDER BY path')
    .filter(({ path }) => index.covers(path));
  const notes = cutFiles
    .slice(0, maxNamed)
    .filter(({ path }) => index.shows(path))
    .map(({ path, line }) => `[${path} is too long to index whole: it is searched up to line ${line}.]`);
  if (cutFiles.length > maxNamed) notes.push(`[So are ${cutFiles.length - maxNamed} more.]`);
  return [...notes, ...index.notes()];
}
