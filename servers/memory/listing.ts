import { count, type Database } from '../../sdk/authoring.js';
import type { StoredPassage } from '../common/search/collection.js';
import { fitLines, pageNote } from '../common/text/search-report.js';
import { dayAndTime } from './note-format.js';
import { noteOf } from './note-index.js';
import type { Notebook } from './notebook.js';

const pageSize = 100;
const maxPageChars = 12_000;
const maxNamedDays = 30;

const isLesson = "data ->> 'kind' = 'lesson'";

/** The days that have notes, then one page of the recent notes. */
export function listNotes(
  database: Database,
  { index: { prefix }, scope, files }: Notebook,
  { days, cursor, maxChars }: { days: number; cursor: number; maxChars: number },
): string[] {
  const start = new Date();
  start.setDate(start.getDate() - days + 1);
  const firstDay = dayAndTime(start).day;
  const held = 'FROM notes_passages WHERE instr(source, ?) = 1';
  const recent = `${held} AND (data ->> 'day' >= ? OR ${isLesson})`;
  const perDay = database.all<{ day: string; notes: number }>(
    `SELECT data ->> 'day' AS day, count(*) AS notes ${held} AND NOT ${isLesson} GROUP BY 1 ORDER BY 1 DESC`,
    prefix,
  );
  const total = database.get<{ total: number }>(`SELECT count(*) AS total ${recent}`, prefix, firstDay)?.total ?? 0;
  if (total === 0 && perDay.length === 0) return [`The ${scope}'s memory is empty. save_memory adds to it.`];

  const named = perDay.slice(0, maxNamedDays).map(({ day, notes }) => `${day} (${notes})`);
  if (perDay.length > maxNamedDays) named.push(`and ${perDay.length - maxNamedDays} earlier`);
  const overview =
    cursor > 0 ? [] : [`The ${scope}'s memory is in ${files.root}. Notes by day: ${named.join(', ') || 'none'}.`];
  if (total === 0)
    return [...overview, `None is from the last ${count(days, 'day')}. Raise days, or use search_memory.`];

  const page = database.all<StoredPassage>(
    `SELECT * ${recent} ORDER BY ${isLesson} DESC, data ->> 'day' DESC, length(source) DESC, source DESC,
      iif(${isLesson}, position, -position) LIMIT ? OFFSET ?`,
    prefix,
    firstDay,
    pageSize,
    cursor,
  );
  const shown = fitLines(page.map(formatListed), Math.min(maxPageChars, maxChars - overview.join('').length));
  return [...overview, ...shown, ...pageNote(cursor, shown.length, total, 'notes')];
}

function formatListed(passage: StoredPassage): string {
  const { day, time, kind, text } = noteOf(passage);
  const label = kind === 'lesson' ? [kind, passage.title] : [day, time, kind];
  return `[${label.filter(Boolean).join(' ')}] ${text}`;
}
