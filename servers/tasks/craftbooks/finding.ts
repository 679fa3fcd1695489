import * as z from 'zod';
import { type Context, count, defineTool, ifAllowed, look, projectArgument } from '../../../sdk/authoring.js';
import { CraftbookLibrary, readsCraftbooks } from '../../common/craftbooks/library.js';
import { requirementsIn } from '../../common/craftbooks/requirements.js';
import type { Craftbook } from '../../common/craftbooks/schema.js';
import type { Listed } from '../../common/craftbooks/shelves.js';
import { Collection, type Passage } from '../../common/search/collection.js';
import { embeddingEffect, type Found, search } from '../../common/search/search.js';
import { oneLine } from './summary.js';

const collection = new Collection('craftbooks');
const howToStart = 'invoke_craftbook starts one by its id.';

export const listCraftbooks = defineTool({
  name: 'list_craftbooks',
  description:
    'List craftbooks, the step-by-step procedures whose gates check the work: bundled, local and project ones. To find the one for a job, use suggest_craftbook.',
  input: z.object({ filter: z.string().max(200).optional().describe('Text in the id, name or description') }),
  effects: () => [readsCraftbooks],
  async run({ filter = '' }, context) {
    const all = await new CraftbookLibrary(context).list();
    const wanted = filter.trim().toLowerCase();
    const matches = all.filter(({ id, book }) =>
      [id, book?.name, book?.description].some((text) => text?.toLowerCase().includes(wanted)),
    );
    if (matches.length === 0)
      return `None of the ${all.length} craftbooks has "${filter}". suggest_craftbook searches by meaning.`;
    // Hundreds of books fit in one reply only without their descriptions.
    const room = context.outputChars / matches.length - 110;
    const lines = matches.map((listed) => lineFor(listed, room < 30 ? 0 : Math.min(room, 200)));
    return [`${count(matches.length, 'craftbook')}. ${howToStart}`, ...lines].join('\n');
  },
});

export const suggestCraftbook = defineTool({
  name: 'suggest_craftbook',
  description:
    'Rank craftbooks for a job described in plain words, leaving out those whose requirements the project does not meet. Use it before planning steps yourself.',
  input: z.object({
    query: z.string().min(1).max(4000),
    project: projectArgument,
    limit: z.int().min(1).max(10).default(5),
  }),
  inProject: ({ project }) => project,
  effects: () => [readsCraftbooks, embeddingEffect, ifAllowed(look('.'))],
  async run({ query, limit }, context) {
    const lacksOf = requirementsIn(context.exec);
    const all = await new CraftbookLibrary(context).list();
    const books = all.flatMap(({ book }) => book ?? []);
    const { hits, notice } = await rank(context, books, query);
    const [lines, leftOut]: [string[], string[]] = [[], []];
    for (const { source } of hits) {
      const listed = all.find(({ id }) => id === source);
      if (!listed?.book || lines.length === limit) break;
      const lacks = await lacksOf(listed.book);
      if (lacks.length === 0) lines.push(lineFor(listed, 300));
      else leftOut.push(...lacks);
    }
    return [
      lines.length > 0
        ? `Best first. ${howToStart}`
        : 'No craftbook fits. list_craftbooks shows them all, and create_task takes steps of your own.',
      ...lines,
      leftOut.length > 0 && `Others were left out, because they need ${[...new Set(leftOut)].join(' or ')}.`,
      notice,
    ]
      .filter(Boolean)
      .join('\n');
  },
});

function lineFor({ id, source, shadows, book, problem }: Listed, descriptionChars: number): string {
  const origin = shadows ? `${source}, shadows the ${shadows} one` : source;
  if (!book) return `- ${id} (${origin}) cannot be used. ${oneLine(problem, 400)}`;
  const heading = `- ${id}: ${oneLine(book.name, 80)} (${origin}, ${count(book.steps.length, 'step')})`;
  if (descriptionChars === 0) return heading;
  const params = Object.keys(book.paramSchema?.properties ?? {});
  const paramList = descriptionChars >= 200 && params.length > 0 ? `Params: ${params.join(', ')}.` : '';
  return [heading, oneLine(book.description, descriptionChars), paramList].filter(Boolean).join(' ');
}

async function rank(context: Context, books: readonly Craftbook[], text: string): Promise<Found> {
  const file = context.databases.cacheFile({ name: 'craftbooks', scope: 'project', schema: collection.schema });
  await context.databases.use(file, (database) =>
    database.transaction(() => {
      for (const book of books) collection.replace(database, book.id, [passageOf(book)]);
    }),
  );
  const ids = new Set(books.map(({ id }) => id));
  return search(context, file, collection, { text, limit: 40, shows: (id) => ids.has(id) });
}

function passageOf({ id, name, triggers = [], description = '', steps }: Craftbook): Passage {
  return {
    title: [id, name, ...triggers].join('. '),
    text: [oneLine(description, 1500), ...steps.map((step) => step.name)].join('\n'),
  };
}
