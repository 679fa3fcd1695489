import type { CacheSpec, Context } from '../../sdk/authoring.js';
import { Collection } from '../common/search/collection.js';
import { filesUnder, Mirror, mirrorSchema } from '../common/search/mirror.js';
import { passagesOf } from '../common/search/passages.js';
import { type Hit, search } from '../common/search/search.js';
import type { Article } from './article.js';

const maxHits = 80;
/** What an article's best passage and its next ones count for. */
const hitWeights = [1, 0.2, 0.1];
/** The generated reference names everything and explains little. */
const referenceWeight = 0.75;

const collection = new Collection('manual');
const cacheSpec: CacheSpec = { name: 'manual', scope: 'home', schema: collection.schema + mirrorSchema };

interface Answer {
  /** Best first. An article whose id is the question is among them. */
  readonly articles: readonly Article[];
  readonly ids: readonly string[];
  readonly notes: readonly string[];
}

/** Each Markdown page of the package's `docs` folder is an article, and its path without `.md` is its id. */
export async function searchManual(context: Context, question: string): Promise<Answer> {
  const { manual } = context.folders;
  const pages = (await filesUnder(manual)).filter(({ path }) => path.endsWith('.md'));
  const index = new Mirror(context, context.databases.cacheFile(cacheSpec), collection);
  const notes = await index.refresh(pages, async ({ path }) => ({
    passages: passagesOf((await manual.read(path)).toString()),
  }));
  const { hits, notice } = await search(context, index.cache, collection, { text: question, limit: maxHits });

  const ranked = pages
    .map(({ path }) => ({ path, id: path.slice(0, -'.md'.length), hits: hits.filter(({ source }) => source === path) }))
    .filter(({ id, hits }) => hits.length > 0 || id === question.trim())
    .sort((left, right) => scoreOf(right) - scoreOf(left));
  const articles = await index.use((database) =>
    ranked.map(({ path, id, hits }) => ({ id, hits, passages: collection.passagesIn(database, path) })),
  );
  return {
    articles,
    ids: pages.map(({ path }) => path.slice(0, -'.md'.length)),
    notes: notice ? [...notes, `[${notice}]`] : notes,
  };
}

function scoreOf({ id, hits }: { id: string; hits: readonly Hit[] }): number {
  const score = hitWeights.reduce((sum, weight, rank) => sum + weight * (hits[rank]?.score ?? 0), 0);
  return id.startsWith('reference/') ? score * referenceWeight : score;
}
