import type { CacheSpec, Database } from '../../sdk/authoring.js';
import { Collection, type Passage, type StoredPassage } from '../common/search/collection.js';
import { mirrorSchema } from '../common/search/mirror.js';
import type { Note } from './note-format.js';
import { factKey } from './same-fact.js';

export const notes = new Collection('notes');
export const outcomes = new Collection('outcomes');

/** The project's notes and those of each gezel that works in it, together, so that one ranking covers both scopes. */
export const memoryCache: CacheSpec = {
  name: 'memory',
  scope: 'project',
  schema: `${notes.schema} ${outcomes.schema} ${mirrorSchema}
    CREATE INDEX notes_keys ON notes_passages (data ->> 'key');`,
};

export interface DatedNote extends Note {
  readonly day: string;
}

const maxLabelChars = 120;
/** A speaker or a topic at the start of a note, as in `Dana: …` or `Dana (3 May): …`. It says what the whole note is about. */
const label = /^.{0,60}?((?:\p{L}[\p{L}\p{N}'-]* ){0,3}\p{L}[\p{L}\p{N}'-]*)(?: [([][^)\]]{1,50}[)\]])?: /u;

export function passageOf({ day, time, kind, text }: DatedNote, title = labelOf(text)): Passage {
  const [hours, minutes] = time.split(':').map(Number);
  const minute = hours !== undefined && minutes !== undefined ? hours * 60 + minutes : undefined;
  return { text, title, minute, data: JSON.stringify({ day, time, kind, key: factKey(text) }) };
}

function labelOf(text: string): string | undefined {
  const start = text.slice(0, maxLabelChars);
  return start.includes(': ') ? start.match(label)?.[1] : undefined;
}

export function noteOf({ text, data }: StoredPassage): DatedNote {
  const { day, time, kind } = JSON.parse(data);
  return { day, time, kind, text };
}

/** The note under `prefix` that already says this. A status is news again once another status has followed it. */
export function findDuplicate(
  database: Database,
  prefix: string,
  { text, kind }: Pick<Note, 'text' | 'kind'>,
): DatedNote | undefined {
  const twin = database.get<StoredPassage>(
    `SELECT * FROM notes_passages WHERE data ->> 'key' = ? AND instr(source, ?) = 1`,
    factKey(text),
    prefix,
  );
  if (!twin || kind !== 'status') return twin && noteOf(twin);
  const latest = database.get<StoredPassage>(
    `SELECT * FROM notes_passages WHERE data ->> 'kind' = 'status' AND instr(source, ?) = 1
      ORDER BY data ->> 'day' DESC, data ->> 'time' DESC, position DESC`,
    prefix,
  );
  return !latest || factKey(latest.text) === factKey(text) ? noteOf(twin) : undefined;
}
