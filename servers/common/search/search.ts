import { type CacheFile, type Database, type Effect, prefersModel } from '../../../sdk/authoring.js';
import type { Collection, StoredPassage } from './collection.js';
import { embedForSearch, type Meaning, type SearchContext } from './embedding.js';
import { roughOrder, scoreKeywords } from './keyword-ranking.js';
import { scoreMeaning } from './model-vectors.js';
import { matchTerms } from './postings.js';
import { termsOfQuery } from './words.js';

const maxTerms = 64;
/** How many candidates of each kind are scored together, at least. Further rounds follow where hits are left out. */
const roundSize = 60;
/** The part of a score that comes from the model's vectors. */
const meaningShare = { auto: 0.35, semantic: 0.85, keyword: 0 };

/** Among the effects of every tool that calls `search`. The tool still works where no model is set or allowed. */
export const embeddingEffect: Effect = prefersModel;

export interface Query {
  readonly text: string;
  readonly limit: number;
  /** `keyword` uses no vectors, and `semantic` lets them decide. The default, `auto`, fuses both. */
  readonly mode?: 'auto' | 'keyword' | 'semantic';
  /** Groups of words that stand for each other, at a discount. */
  readonly synonyms?: readonly (readonly string[])[];
  /** At most this many hits from one source. */
  readonly perSource?: number;
  /** Leaves out hits for reasons other than policy. */
  keeps?(passage: StoredPassage): boolean;
  /** Asked before a source's text is returned or sent to a model, and about no other source. Path rules go here. */
  shows?(source: string): boolean;
}

export interface Hit extends StoredPassage {
  /** From 0 to 1, for comparing the hits of one query. */
  readonly score: number;
}

export interface Found {
  /** Best first. */
  readonly hits: readonly Hit[];
  /** A sentence to pass on, where the embedding model failed or has not seen everything yet. */
  readonly notice?: string;
}

/** The one search: BM25 over stems, widened by lexical vectors, and fused with a model's vectors where one is set. */
export async function search(
  context: SearchContext,
  file: CacheFile,
  collection: Collection,
  query: Query,
): Promise<Found> {
  const verdicts = new Map<string, boolean>();
  const shows = (source: string): boolean => {
    const verdict = verdicts.get(source) ?? query.shows?.(source) ?? true;
    verdicts.set(source, verdict);
    return verdict;
  };
  const usesModel = query.mode !== 'keyword' && query.text.trim() !== '';
  const meaning = usesModel ? await embedForSearch(context, file, collection, query.text, shows) : {};
  const hits = await context.databases.use(file, (database) => {
    const kept: Hit[] = [];
    const perSource = new Map<string, number>();
    for (const [id, score] of ranking(database, collection, query, meaning)) {
      const passage = collection.passage(database, id);
      if (!passage || !(query.keeps?.(passage) ?? true)) continue;
      const earlier = perSource.get(passage.source) ?? 0;
      if (earlier === query.perSource || !shows(passage.source)) continue;
      perSource.set(passage.source, earlier + 1);
      if (kept.push({ ...passage, score }) >= query.limit) break;
    }
    return kept.sort((left, right) => right.score - left.score);
  });
  return { hits, notice: meaning.notice };
}

function* ranking(
  database: Database,
  { name }: Collection,
  { text, limit, mode = 'auto', synonyms = [] }: Query,
  { query }: Meaning,
): Generator<[id: number, score: number]> {
  const terms = termsOfQuery(text).slice(0, maxTerms);
  const matches = matchTerms(database, name, terms, { withNear: mode !== 'keyword', synonyms });
  const byMeaning = query ? scoreMeaning(database, name, query.model, query.vector) : new Map<number, number>();
  const orders = [roughOrder(matches), [...byMeaning.keys()]];
  const share = query ? meaningShare[mode] : 0;
  const seen = new Set<number>();
  const size = Math.max(roundSize, limit * 3);
  for (let start = 0; orders.some(({ length }) => start < length); start += size) {
    const candidates = orders.flatMap((order) => [...order.slice(start, start + size)]);
    const byWords = scoreKeywords(database, name, matches.terms, candidates);
    const round = [...new Set([...candidates, ...byWords.keys()])]
      .filter((id) => !seen.has(id))
      .map((id): [number, number] => [id, (1 - share) * (byWords.get(id) ?? 0) + share * (byMeaning.get(id) ?? 0)]);
    for (const [id] of round) seen.add(id);
    yield* round.sort((left, right) => right[1] - left[1] || right[0] - left[0]);
  }
}
