import { type Database, shorten } from '../../sdk/authoring.js';
import type { StoredPassage } from '../common/search/collection.js';
import type { Hit } from '../common/search/search.js';
import { type DatedNote, noteOf } from './note-index.js';
import { factKey } from './same-fact.js';

export const results = ['success', 'failure', 'partial'] as const;

interface OutcomeRecord {
  readonly task: string;
  readonly strategy: string;
  readonly notes?: string;
}

/** Every record of one strategy on one kind of task, newest first. */
type Tally = (DatedNote & OutcomeRecord)[];

export function formatOutcome({ task, strategy, notes }: OutcomeRecord): string {
  return `${task}\nStrategy: ${strategy}${notes ? `\n${notes}` : ''}`;
}

/** A line for each pair of task and strategy: those of `hits` in their order, or else the most recent. */
export function summarizeOutcomes(
  database: Database,
  prefix: string,
  hits: readonly Hit[] | undefined,
  limit: number,
): string[] {
  const all = database.all<StoredPassage>(
    `SELECT * FROM outcomes_passages WHERE instr(source, ?) = 1 ORDER BY data ->> 'day' DESC, data ->> 'time' DESC, position DESC`,
    prefix,
  );
  const byPair = new Map<string, Tally>();
  const byRecord = new Map<number, Tally>();
  for (const passage of all) {
    const record = { ...noteOf(passage), ...parseOutcome(passage.text) };
    const pair = `${factKey(record.task)} ${factKey(record.strategy)}`;
    const tally = byPair.get(pair) ?? [];
    tally.push(record);
    byPair.set(pair, tally);
    byRecord.set(passage.id, tally);
  }
  const tallies = new Set((hits ?? all).map(({ id }) => byRecord.get(id) ?? []));
  return [...tallies].slice(0, limit).flatMap(formatTally);
}

function parseOutcome(text: string): OutcomeRecord {
  const [task = '', strategy = '', ...notes] = text.split('\n');
  return { task, strategy: strategy.replace(/^Strategy:\s*/i, ''), notes: notes.join(' ').trim() };
}

function formatTally(tally: Tally): string[] {
  const [latest] = tally;
  if (!latest) return [];
  const counts = [...new Set(tally.map(({ kind }) => kind))].map(
    (result) => `${result} ${tally.filter(({ kind }) => kind === result).length}`,
  );
  const notes = tally.find((record) => record.notes)?.notes;
  return [
    `${latest.task} → ${latest.strategy}: ${counts.join(', ')}; last ${latest.kind} on ${latest.day}.${notes ? ` Notes: ${shorten(notes, 500)}` : ''}`,
  ];
}
