import * as z from 'zod';
import { defineTool, readState } from '../../sdk/authoring.js';
import { embeddingEffect } from '../common/search/search.js';
import { formatArticle } from './article.js';
import { searchManual } from './manual.js';

const maxArticleChars = 8000;
/** Kept free for the list of further articles. */
const noteChars = 700;
const maxFurther = 5;

export const howDoI = defineTool({
  name: 'how_do_i',
  argumentAliases: { query: 'question', q: 'question' },
  description:
    "Ask Gezel's own manual how Gezel works: setup, clients, roles, policy, consent, undo, memory, models, settings. Gives the best articles, a long one cut to its matching sections. An article's id as the question gives that article.",
  input: z.object({ question: z.string().min(2).max(2000), limit: z.int().min(1).max(10).default(2) }),
  effects: () => [readState('manual'), embeddingEffect],
  async run({ question, limit }, context) {
    const { articles, ids, notes } = await searchManual(context, question);
    const room = context.outputChars - noteChars;
    const named = articles.find(({ id }) => id === question.trim());
    if (named) return formatArticle(named, room);
    if (articles.length === 0) return [`No article matches. The manual has: ${ids.join(', ')}.`, ...notes].join('\n');

    const shown = articles.slice(0, limit);
    const further = articles.slice(limit, limit + maxFurther).map(({ id }) => id);
    return [
      ...shown.map((article) => formatArticle(article, Math.min(maxArticleChars, room / shown.length))),
      ...(further.length > 0 ? [`[Also matching: ${further.join(', ')}.]`] : []),
      ...notes,
    ].join('\n\n');
  },
});
