import type { ToolEntry } from '../../registry/manifest.js';
import { cut } from '../../sdk/wording.js';
import { Collection, type Passage } from '../../servers/common/search/collection.js';
import type { SearchContext } from '../../servers/common/search/embedding.js';
import { search } from '../../servers/common/search/search.js';

const collection = new Collection('tools');
/** Some third-party descriptions run to pages. What a tool does comes first. */
const maxDescriptionChars = 1000;

/** The index follows the tools that it is asked about, since third-party ones come and go. */
export async function rankTools(
  context: SearchContext,
  tools: readonly ToolEntry[],
  text: string,
  limit: number,
): Promise<ToolEntry[]> {
  const file = context.databases.cacheFile({ name: 'tools', scope: 'workspace', schema: collection.schema });
  await context.databases.use(file, (database) => {
    const changed = tools.flatMap((tool) => {
      const [passage, [stored]] = [passageOf(tool), collection.passagesIn(database, tool.name)];
      return stored && stored.title === passage.title && stored.text === passage.text ? [] : [{ tool, passage }];
    });
    if (changed.length === 0) return;
    database.transaction(() => {
      for (const { tool, passage } of changed) collection.replace(database, tool.name, [passage]);
    });
  });
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const { hits } = await search(context, file, collection, { text, limit, shows: (name) => byName.has(name) });
  return hits.flatMap(({ source }) => byName.get(source) ?? []);
}

function passageOf({ name, aliases, toolset, description, inputSchema }: ToolEntry): Passage {
  const parameters = Object.keys(inputSchema.properties ?? {});
  return { title: name, text: [cut(description, maxDescriptionChars), toolset, ...aliases, ...parameters].join(' ') };
}
