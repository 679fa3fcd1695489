import * as z from 'zod';
import { count, defineTool, readState, state } from '../../sdk/authoring.js';
import { embeddingEffect, search } from '../common/search/search.js';
import { snippetOf } from '../common/search/snippet.js';
import { fitLines } from '../common/text/search-report.js';
import { noteText, shortText } from './arguments.js';
import { listNotes } from './listing.js';
import { memoryCache, noteOf, notes } from './note-index.js';
import { Notebook, scopes } from './notebook.js';

const kinds = ['fact', 'decision', 'pref', 'status'] as const;
/** A longer note is shown around its match. */
const maxHitChars = 2000;

const scope = z.enum(scopes);

export const searchMemory = defineTool({
  name: 'search_memory',
  aliases: ['memory_recall'],
  argumentAliases: { q: 'query', limit: 'topK' },
  description:
    'Recall notes saved in earlier sessions: facts, decisions, preferences, lessons. Ask in plain words; best match first, from both scopes.',
  input: z.object({
    query: z.string().min(1).max(4000),
    topK: z.int().min(1).max(50).default(10),
    scope: scope.optional(),
    json: z.boolean().optional(),
  }),
  effects: () => [readState('memories'), embeddingEffect],
  async run({ query, topK, scope, json }, context) {
    const notebooks = (scope ? [scope] : scopes).map((each) => new Notebook(context, each));
    const notebookOf = (source: string): Notebook | undefined =>
      notebooks.find(({ index }) => source.startsWith(index.prefix));
    const notices = (await Promise.all(notebooks.map((notebook) => notebook.refresh()))).flat();
    const { hits, notice } = await search(context, context.databases.cacheFile(memoryCache), notes, {
      text: query,
      limit: topK,
      shows: (source) => notebookOf(source) !== undefined,
    });
    const found = hits.map((hit) => {
      const { text, day, kind } = noteOf(hit);
      const id = `${hit.source.slice(notebookOf(hit.source)?.index.prefix.length)}#${hit.position + 1}`;
      return { text, score: Number(hit.score.toFixed(2)), day, scope: notebookOf(hit.source)?.scope, kind, id };
    });
    if (json) return found;
    const lines = found.map(({ text, score, day, scope, kind }) => {
      const shown = text.length > maxHitChars ? snippetOf(text, query, maxHitChars).text : text;
      return `[${day} ${scope} ${kind}, score ${score}] ${shown}`;
    });
    const shown = fitLines(lines, context.outputChars);
    if (shown.length < lines.length)
      notices.push(`[${count(lines.length - shown.length, 'weaker match', 'weaker matches')} did not fit.]`);
    if (notice) notices.push(`[${notice}]`);
    return [
      ...(shown.length > 0 ? shown : ['No memory matches. list_memories shows the recent ones.']),
      ...notices,
    ].join('\n');
  },
});

export const saveMemory = defineTool({
  name: 'save_memory',
  aliases: ['memory_save'],
  argumentAliases: { content: 'text' },
  description:
    'Remember one self-contained note for later sessions. Scope gezel is for what holds in every project, such as how the user likes to work.',
  input: z.object({
    text: noteText,
    scope: scope.default('project'),
    kind: z.enum(kinds).optional(),
    topic: shortText.optional(),
    category: shortText.optional(),
  }),
  effects: () => [state('memories')],
  async run({ text, scope, kind, topic, category }, context) {
    const namedKind = kinds.find((each) => category?.toLowerCase().startsWith(each));
    const note = `${topic ? `${topic}: ` : ''}${text}${category && !namedKind ? ` (${category})` : ''}`;
    const { path, duplicate } = await new Notebook(context, scope).add(kind ?? namedKind ?? 'fact', note);
    if (duplicate) return `Duplicate: the ${scope}'s memory has held this since ${duplicate.day}.`;
    return `Saved to the ${scope}'s memory, in ${path}.`;
  },
});

export const listMemories = defineTool({
  name: 'list_memories',
  description:
    "Browse one scope's memory: which days have notes, then its lessons and the notes of the last days, newest first, a page at a time. To find something particular, use search_memory.",
  input: z.object({
    scope: scope.default('project'),
    days: z.int().min(1).max(36_500).default(7),
    cursor: z.int().min(0).default(0),
  }),
  effects: () => [readState('memories')],
  async run({ scope, days, cursor }, context) {
    const notebook = new Notebook(context, scope);
    const notices = await notebook.refresh();
    const lines = await notebook.index.use((database) =>
      listNotes(database, notebook, { days, cursor, maxChars: context.outputChars }),
    );
    return [...lines, ...notices].join('\n');
  },
});
