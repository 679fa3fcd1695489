import type { Database } from '../../../sdk/authoring.js';
import type { Matches, TermMatches } from './postings.js';

/** BM25's k1 and b. */
const saturation = 0.9;
const lengthPenalty = 0.3;

/** What a term in a nearby note is worth, by how many notes earlier (negative) or later that one stands. */
const contextWeights = [
  { offset: -2, weight: 0.4 },
  { offset: -1, weight: 0.5 },
  { offset: 1, weight: 0.4 },
  { offset: 2, weight: 0.3 },
];
/** An answer seldom repeats the words of its question. */
const questionWeight = 0.8;
const contextMinutes = 30;
const idRange = 2 ** 32;

/** Scores by passage. A passage that holds each term of the query scores about a half. */
export type Scores = Map<number, number>;

interface Shape {
  readonly id: number;
  readonly length: number;
  /** The source and the position in it, for a note. */
  readonly place?: { readonly source: string; readonly position: number; readonly minute: number };
  readonly asks: boolean;
}

/** Every passage with a match, roughly best first, from the postings alone. */
export function roughOrder({ terms, lastId }: Matches): Float64Array {
  const scores = new Float32Array(lastId + 1);
  const ids: number[] = [];
  for (const { rarity, counts } of terms) {
    counts.forEach((count, id) => {
      const earlier = scores[id];
      if (earlier === 0) ids.push(id);
      scores[id] = (earlier ?? 0) + (rarity * count) / (count + saturation);
    });
  }
  // A score and an id in one number let a typed array do the sorting, which is several times faster.
  const keys = new Float64Array(ids.map((id) => Math.round((scores[id] ?? 0) * 1000) * idRange + id));
  keys.sort().reverse();
  for (let index = 0; index < keys.length; index++) keys[index] = (keys[index] ?? 0) % idRange;
  return keys;
}

/**
 * BM25 for these passages and for the notes around them. A note is credited for terms in its neighbours, but only
 * if it matches by itself too or follows a question, so that an unrelated note is not found for its company.
 */
export function scoreKeywords(
  database: Database,
  collection: string,
  terms: readonly TermMatches[],
  ids: readonly number[],
): Scores {
  const shapes = shapesAround(database, collection, ids);
  const usualLength = shapes.reduce((sum, { length }) => sum + length, 1) / shapes.length;
  const ideal = terms.reduce((sum, { rarity }) => sum + rarity, 0);
  const strengths = terms.map(({ counts }) =>
    shapes.map(({ id, length }) => {
      const count = counts.get(id) ?? 0;
      return count / (count + saturation * (1 - lengthPenalty + (lengthPenalty * length) / usualLength));
    }),
  );

  const scores: Scores = new Map();
  for (const [index, shape] of shapes.entries()) {
    const matchesItself = strengths.some((ofTerm) => ofTerm[index] !== 0);
    const context = contextOf(shapes, index).filter(({ weight }) => matchesItself || weight === questionWeight);
    let score = 0;
    for (const [at, term] of terms.entries()) {
      const own = strengths[at]?.[index] ?? 0;
      let borrowed = 0;
      for (const { note, weight } of context) borrowed = Math.max(borrowed, weight * (strengths[at]?.[note] ?? 0));
      score += term.rarity * (own + borrowed * (1 - own));
    }
    if (score > 0) scores.set(shape.id, score / ideal);
  }
  return scores;
}

/** The neighbours of the note at `index`, each by its own index. */
function contextOf(shapes: readonly Shape[], index: number): { note: number; weight: number }[] {
  const here = shapes[index]?.place;
  if (!here) return [];
  const context = [];
  for (const { offset, weight } of contextWeights) {
    const there = shapes[index + offset]?.place;
    const isNear =
      there?.source === here.source &&
      there.position === here.position + offset &&
      Math.abs(there.minute - here.minute) <= contextMinutes;
    const isQuestion = offset === -1 && shapes[index + offset]?.asks;
    if (isNear) context.push({ note: index + offset, weight: isQuestion ? questionWeight : weight });
  }
  return context;
}

/** In the order of their sources, with two neighbours on each side of a note. */
function shapesAround(database: Database, collection: string, ids: readonly number[]): Shape[] {
  const sql = `
    SELECT json_group_array(json_array(id, length(text), source, position, minute, instr(text, '?') OR instr(text, '？'))) AS rows
    FROM ${collection}_passages WHERE id IN (
      SELECT near.id FROM json_each(?) JOIN ${collection}_passages AS found ON found.id = value
      JOIN ${collection}_passages AS near ON near.source = found.source AND near.position
        BETWEEN found.position - iif(found.minute IS NULL, 0, 2) AND found.position + iif(found.minute IS NULL, 0, 2)
    )`;
  const rows: [number, number, string, number, number | null, number][] = JSON.parse(
    database.get<{ rows: string }>(sql, JSON.stringify(ids))?.rows ?? '[]',
  );
  return rows
    .sort((left, right) => (left[2] === right[2] ? left[3] - right[3] : left[2] < right[2] ? -1 : 1))
    .map(([id, length, source, position, minute, asks]) => ({
      id,
      length,
      place: minute === null ? undefined : { source, position, minute },
      asks: asks === 1,
    }));
}
