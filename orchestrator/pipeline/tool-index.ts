import { coreTools } from '../../registry/core-list.js';
import type { ToolEntry } from '../../registry/manifest.js';
import { everydayWords, synonymGroups } from '../../registry/tool-words.js';
import { cut } from '../../sdk/wording.js';
import { Collection, type Passage } from '../../servers/common/search/collection.js';
import type { SearchContext } from '../../servers/common/search/embedding.js';
import { search } from '../../servers/common/search/search.js';
import { termsOf } from '../../servers/common/search/words.js';

const collection = new Collection('tools');
/** Some third-party descriptions run to pages. What a tool does comes first. */
const maxDescriptionChars = 1000;
const candidates = 40;
/** Among tools that fit about equally, an everyday one is the likelier, and so is one whose whole name was said. */
const coreFactor = 1.12;
const wholeNameBonus = 0.12;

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
  const shows = (name: string): boolean => byName.has(name);
  const { hits } = await search(context, file, collection, { text, limit: candidates, synonyms: synonymGroups, shows });
  const asked = new Set(termsOf(text));
  return hits
    .map(({ source, score }) => ({ source, score: adjusted(score, source, asked) }))
    .sort((left, right) => right.score - left.score)
    .slice(0, limit)
    .flatMap(({ source }) => byName.get(source) ?? []);
}

function adjusted(score: number, name: string, asked: ReadonlySet<string>): number {
  const parts = termsOf(name);
  const said = parts.filter((part) => asked.has(part)).length / Math.max(parts.length, 1);
  return score * (coreTools.includes(name) ? coreFactor : 1) + wholeNameBonus * said ** 2;
}

function passageOf({ name, aliases, toolset, description, inputSchema }: ToolEntry): Passage {
  const parameters = Object.keys(inputSchema.properties ?? {});
  const title = Object.hasOwn(everydayWords, name) ? `${name} ${everydayWords[name]}` : name;
  return { title, text: [cut(description, maxDescriptionChars), toolset, ...aliases, ...parameters].join(' ') };
}
