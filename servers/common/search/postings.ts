import type { Database } from '../../../sdk/authoring.js';
import { nearTerms } from './lexical-vectors.js';
import { perConnection } from './per-connection.js';
import { termsOf } from './words.js';

/** What one occurrence counts for, where an exact one in the text counts for 1. */
const titleWeight = 4;
const nearWeight = { besideExact: 0.3, instead: 0.8 };
const synonymWeight = 0.35;

/** A term in fewer passages is quick to read again. */
const minRemembered = 100;
const maxRememberedEntries = 500_000;
/** Past this many new passages, reading a term again is quicker than following them. */
const maxFollowed = 200;

/** Weighted occurrences, by passage. */
type Counts = Map<number, number>;

/** One term of a query, and where it occurs. */
export interface TermMatches {
  /** BM25's inverse document frequency. */
  readonly rarity: number;
  readonly counts: ReadonlyMap<number, number>;
}

export interface Matches {
  readonly terms: readonly TermMatches[];
  /** The collection's highest id. */
  readonly lastId: number;
}

/** Remembers where common terms occur: they cost the most to read, and come back in query after query. */
class Postings {
  total = 0;
  lastId = 0;
  private entries = 0;
  private readonly common = new Map<string, Counts>();

  /** A passage's text never changes and ids only rise, so unless one was removed, only the new ones matter. */
  refresh(database: Database, collection: string): void {
    const sql = `SELECT (SELECT count(*) FROM ${collection}_passages) AS total, count(*) AS added,
      coalesce(max(id), ?1) AS last FROM ${collection}_passages WHERE id > ?1`;
    const { total = 0, added = 0, last = 0 } = database.get<Record<string, number>>(sql, this.lastId) ?? {};
    if (total !== this.total + added || added > maxFollowed || this.entries > maxRememberedEntries) {
      this.common.clear();
      this.entries = 0;
    }
    if (added > 0 && this.common.size > 0) this.follow(database, collection);
    this.total = total;
    this.lastId = last;
  }

  of(database: Database, collection: string, term: string): ReadonlyMap<number, number> {
    const known = this.common.get(term);
    if (known) return known;
    // One JSON value crosses from SQLite many times faster than a row for each occurrence. A title's are negative.
    const sql = `SELECT json_group_array(iif(col = 'title', -doc, doc)) AS ids FROM ${collection}_postings WHERE term = ?`;
    const ids: number[] = JSON.parse(database.get<{ ids: string }>(sql, term)?.ids ?? '[]');
    const counts: Counts = new Map();
    for (const signed of ids) add(counts, Math.abs(signed), signed < 0 ? titleWeight : 1);
    if (counts.size >= minRemembered) {
      this.common.set(term, counts);
      this.entries += counts.size;
    }
    return counts;
  }

  private follow(database: Database, collection: string): void {
    const sql = `SELECT id, title, text FROM ${collection}_passages WHERE id > ?`;
    for (const { id, title, text } of database.all<{ id: number; title: string; text: string }>(sql, this.lastId)) {
      const weights = new Map<string, number>();
      for (const term of termsOf(title)) add(weights, term, titleWeight);
      for (const term of termsOf(text)) add(weights, term, 1);
      for (const [term, weight] of weights) this.common.get(term)?.set(id, weight);
    }
  }
}

const postingsOf = perConnection(() => new Postings());

/** With `withNear`, terms that are spelt alike count too, by the cosine of their lexical vectors. */
export function matchTerms(
  database: Database,
  collection: string,
  terms: readonly string[],
  { withNear, synonyms }: { withNear: boolean; synonyms: readonly (readonly string[])[] },
): Matches {
  const postings = postingsOf(database, collection);
  postings.refresh(database, collection);
  const { total, lastId } = postings;
  const groups = synonyms.map((words) => words.flatMap(termsOf));
  const widen = (exact: ReadonlyMap<number, number>, others: ReadonlyMap<string, number>): Counts => {
    const counts = new Map(exact);
    for (const [other, weight] of others) {
      for (const [id, count] of postings.of(database, collection, other)) add(counts, id, count * weight);
    }
    return counts;
  };
  const matchOf = (term: string): TermMatches => {
    const exact = postings.of(database, collection, term);
    const others = new Map<string, number>();
    for (const near of withNear ? nearTerms(database, collection, term, exact.size > 0) : [])
      others.set(near.term, near.similarity * (exact.size > 0 ? nearWeight.besideExact : nearWeight.instead));
    for (const other of groups.filter((group) => group.includes(term)).flat())
      if (other !== term) others.set(other, synonymWeight);

    const counts = others.size > 0 ? widen(exact, others) : exact;
    const holders = Math.min(total, (exact.size + counts.size) / 2);
    return { rarity: Math.log(1 + (total - holders + 0.5) / (holders + 0.5)), counts };
  };
  return { terms: terms.map(matchOf), lastId };
}

function add<Key>(sums: Map<Key, number>, key: Key, amount: number): void {
  sums.set(key, (sums.get(key) ?? 0) + amount);
}
