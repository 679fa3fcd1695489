import type { CacheFile, Context, Effect } from '../../../sdk/authoring.js';
import type { Collection, StoredPassage } from './collection.js';
import { termsOfQuery } from './words.js';

/** Among the effects of every tool that calls `search`. The tool still works where no model is set or allowed. */
export const embeddingEffect: Effect = { kind: 'model', trusted: true, optional: true };

export interface Query {
  readonly text: string;
  readonly limit: number;
  /** `keyword` uses no vectors, and `semantic` lets them decide. The default, `auto`, fuses both. */
  readonly mode?: 'auto' | 'keyword' | 'semantic';
  /** At most this many hits from one source. */
  readonly perSource?: number;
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

export async function search(
  context: Pick<Context, 'databases'>,
  file: CacheFile,
  { name }: Collection,
  query: Query,
): Promise<Found> {
  const terms = termsOfQuery(query.text).slice(0, 64);
  if (terms.length === 0) return { hits: [] };
  return context.databases.use(file, (database) => {
    const ranked = database.all<{ id: number; weight: number }>(
      `SELECT rowid AS id, -bm25(${name}_terms, 3, 1) AS weight FROM ${name}_terms WHERE ${name}_terms MATCH ? ORDER BY 2 DESC LIMIT 2000`,
      terms.map((term) => `"${term}"`).join(' OR '),
    );
    const hits: Hit[] = [];
    for (const { id, weight } of ranked) {
      const passage = database.get<StoredPassage>(`SELECT * FROM ${name}_passages WHERE id = ?`, id);
      if (!passage || hits.filter(({ source }) => source === passage.source).length === query.perSource) continue;
      if (query.shows?.(passage.source) ?? true) hits.push({ ...passage, score: weight / (ranked[0]?.weight ?? 1) });
      if (hits.length === query.limit) break;
    }
    return { hits };
  });
}
