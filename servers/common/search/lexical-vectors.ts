import type { Database } from '../../../sdk/authoring.js';
import { perConnection } from './per-connection.js';

const gramLength = 3;
const maxNearTerms = 6;
/** The least cosine between a misspelling and its word. */
const minMisspelt = 0.58;
/** Two swapped letters spoil four of a word's n-grams, so such a pair passes with less. */
const minSwapped = 0.28;
const minCompound = 0.5;

export interface NearTerm {
  readonly term: string;
  /** The cosine of the two terms' n-gram vectors. */
  readonly similarity: number;
}

/** Each term of a collection as a sparse vector of its character n-grams. They compare spelling, not meaning. */
class Vocabulary {
  private readonly terms: { term: string; grams: number }[] = [];
  private readonly holders = new Map<string, number[]>();
  private lastRow = 0;

  /** Terms are only ever added, so this reads what is new. */
  refresh(database: Database, collection: string): void {
    const added = database.get<{ last: number | null; terms: string | null }>(
      `SELECT max(rowid) AS last, group_concat(term, ' ') AS terms FROM ${collection}_vocabulary WHERE rowid > ?`,
      this.lastRow,
    );
    this.lastRow = added?.last ?? this.lastRow;
    for (const term of added?.terms?.split(' ') ?? []) {
      const grams = gramsOf(term);
      for (const gram of grams) {
        const holders = this.holders.get(gram);
        if (holders) holders.push(this.terms.length);
        else this.holders.set(gram, [this.terms.length]);
      }
      this.terms.push({ term, grams: grams.size });
    }
  }

  around(wanted: string): NearTerm[] {
    const grams = gramsOf(wanted);
    const overlaps = new Uint8Array(this.terms.length);
    const sharers: number[] = [];
    for (const gram of grams) {
      for (const index of this.holders.get(gram) ?? []) {
        overlaps[index] = (overlaps[index] ?? 0) + 1;
        if (overlaps[index] === 1) sharers.push(index);
      }
    }
    const near: NearTerm[] = [];
    for (const index of sharers) {
      const other = this.terms[index];
      if (!other || other.term === wanted) continue;
      const similarity = (overlaps[index] ?? 0) / Math.sqrt(grams.size * other.grams);
      if (similarity >= minSwapped) near.push({ term: other.term, similarity });
    }
    return near;
  }
}

const vocabularyOf = perConnection(() => new Vocabulary());

/**
 * The collection's terms that are spelt most like `wanted`: its compounds and derived words (`painter` for `paint`),
 * and, where the collection lacks the term itself, what it may be a misspelling of.
 */
export function nearTerms(database: Database, collection: string, wanted: string, isKnown: boolean): NearTerm[] {
  if (!/^\p{L}{4,32}$/u.test(wanted)) return [];
  const vocabulary = vocabularyOf(database, collection);
  vocabulary.refresh(database, collection);
  const fits = ({ term, similarity }: NearTerm): boolean =>
    (similarity >= minCompound && isCompound(term, wanted)) ||
    (!isKnown && (similarity >= minMisspelt || isSwap(term, wanted)));
  return vocabulary
    .around(wanted)
    .filter(fits)
    .sort((left, right) => right.similarity - left.similarity)
    .slice(0, maxNearTerms);
}

function gramsOf(term: string): Set<string> {
  const padded = ` ${term} `;
  const grams = new Set<string>();
  for (let start = 0; start + gramLength <= padded.length; start++) grams.add(padded.slice(start, start + gramLength));
  return grams;
}

/** A short shared ending, as in `light` and `flight`, is mostly chance. */
function isCompound(left: string, right: string): boolean {
  const [short, long] = left.length < right.length ? [left, right] : [right, left];
  return long.startsWith(short) || (long.endsWith(short) && long.length - short.length >= 3);
}

function isSwap(left: string, right: string): boolean {
  const at = [...left].findIndex((letter, index) => letter !== right[index]);
  return `${left.slice(0, at)}${left[at + 1]}${left[at]}${left.slice(at + 2)}` === right;
}
