import type { Database } from '../../../sdk/authoring.js';
import { nearTerms } from './lexical-vectors.js';

/** What one occurrence counts for, where an exact one in the text counts for 1. */
const titleWeight = 4;
const nearWeight = { besideExact: 0.3, instead: 0.8 };

/** One term of a query, and where it occurs. */
export interface TermMatches {
  /** BM25's inverse document frequency. */
  readonly rarity: number;
  /** Weighted occurrences, by passage. */
  readonly counts: ReadonlyMap<number, number>;
}

/** With `withNear`, terms that are spelt alike count too, by the cosine of their lexical vectors. */
export function matchTerms(
  database: Database,
  collection: string,
  terms: readonly string[],
  withNear: boolean,
): TermMatches[] {
  const total = database.get<{ total: number }>(`SELECT count(*) AS total FROM ${collection}_passages`)?.total ?? 0;
  return terms.map((term) => {
    const counts = new Map<number, number>();
    addOccurrences(database, collection, term, 1, counts);
    const exact = counts.size;
    for (const near of withNear ? nearTerms(database, collection, term, exact > 0) : []) {
      const weight = near.similarity * (exact > 0 ? nearWeight.besideExact : nearWeight.instead);
      addOccurrences(database, collection, near.term, weight, counts);
    }
    const holders = Math.min(total, (exact + counts.size) / 2);
    return { rarity: Math.log(1 + (total - holders + 0.5) / (holders + 0.5)), counts };
  });
}

/** One JSON value crosses from SQLite many times faster than a row for each occurrence. A title's are negative. */
function addOccurrences(
  database: Database,
  collection: string,
  term: string,
  weight: number,
  counts: Map<number, number>,
): void {
  const sql = `SELECT json_group_array(iif(col = 'title', -doc, doc)) AS ids FROM ${collection}_postings WHERE term = ?`;
  const ids: number[] = JSON.parse(database.get<{ ids: string }>(sql, term)?.ids ?? '[]');
  for (const signed of ids) {
    const id = Math.abs(signed);
    counts.set(id, (counts.get(id) ?? 0) + (signed < 0 ? titleWeight : 1) * weight);
  }
}
