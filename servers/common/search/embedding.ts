import { createHash } from 'node:crypto';
import { type CacheFile, type Context, count, cut, type Database, ToolError } from '../../../sdk/authoring.js';
import type { Collection } from './collection.js';
import { storeVector } from './model-vectors.js';

const batchSize = 32;
/** About 500 tokens of English, which every embedding model takes. */
const maxEmbeddedChars = 1600;
/** How long one search spends on passages that have no vector yet. */
const catchUpMs = 15_000;
const limits = { timeoutMs: 25_000, retries: 1 };

export type SearchContext = Pick<Context, 'databases' | 'model' | 'progress'>;

export interface Meaning {
  /** The query's vector, and the key of the vectors that it can be compared with. */
  readonly query?: { readonly vector: Float32Array; readonly model: string };
  readonly notice?: string;
}

/** Embeds the query, and the passages that this model has not seen, newest first. A failing model is only a notice. */
export async function embedForSearch(
  context: SearchContext,
  file: CacheFile,
  collection: Collection,
  text: string,
  shows: (source: string) => boolean,
): Promise<Meaning> {
  let query: Meaning['query'];
  try {
    const identity = context.model.available('embedding');
    if (!identity) return {};
    const [vector] = await context.model.embed([cut(text, maxEmbeddedChars)], limits);
    if (!vector) return {};
    query = {
      vector,
      model: createHash('sha256').update(`${identity.version} ${vector.length}`).digest('hex').slice(0, 12),
    };
    const left = await catchUp(context, file, collection, query.model, shows);
    if (left === 0) return { query };
    return {
      query,
      notice: `${identity.name} has yet to embed ${count(left, 'passage')}, found by words alone for now. Each search embeds more.`,
    };
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    return { query, notice: `${query ? 'Some passages were searched' : 'Searched'} by words alone. ${error.message}` };
  }
}

/** Returns how many passages are left. */
async function catchUp(
  { databases, model, progress }: SearchContext,
  file: CacheFile,
  collection: Collection,
  key: string,
  shows: (source: string) => boolean,
): Promise<number> {
  const deadline = Date.now() + catchUpMs;
  const waiting = await databases.use(file, (database) => passagesWithoutVector(database, collection, key));
  let done = 0;
  for (; done < waiting.length && Date.now() < deadline; done += batchSize) {
    if (done > 0) progress('Embedding', done, waiting.length);
    const ids = waiting.slice(done, done + batchSize);
    const passages = await databases.use(file, (database) =>
      ids.flatMap((id) => collection.passage(database, id) ?? []).filter(({ source }) => shows(source)),
    );
    const texts = passages.map(({ title, text }) => cut(`${title}\n${text}`.trim(), maxEmbeddedChars) || '-');
    const vectors = await model.embed(texts, limits);
    await databases.use(file, (database) =>
      database.transaction(() => {
        for (const [index, { id, text }] of passages.entries()) {
          const vector = vectors[index];
          // In a cache that was deleted meanwhile, the same id is another passage.
          if (vector && collection.passage(database, id)?.text === text)
            storeVector(database, collection.name, key, id, vector);
        }
      }),
    );
  }
  return Math.max(0, waiting.length - done);
}

function passagesWithoutVector(database: Database, { name }: Collection, model: string): number[] {
  const sql = `SELECT json_group_array(id) AS ids FROM ${name}_passages
    WHERE id NOT IN (SELECT passage FROM ${name}_vectors WHERE model = ?)`;
  const ids: number[] = JSON.parse(database.get<{ ids: string }>(sql, model)?.ids ?? '[]');
  return ids.sort((left, right) => right - left);
}
