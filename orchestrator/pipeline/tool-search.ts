import type { ToolEntry } from '../../registry/manifest.js';
import type { ToolSummary } from '../../sdk/context.js';
import type { AdmittedCall } from './admission.js';
import type { Catalog } from './catalog.js';

const stopWords = new Set(
  'a an and are as at by do for from how i in is it my of on or that the this to what with'.split(' '),
);

/** Ranks the caller's tools by the query's words, rare words and words in a tool's name counting most. */
export function searchTools(
  catalog: Catalog,
  { caller, settings }: AdmittedCall,
  query: string,
  limit: number,
): ToolSummary[] {
  const tools = catalog.toolsOf(caller, settings).map((entry) => ({ entry, weights: wordWeights(entry), score: 0 }));
  for (const word of new Set(wordsOf(query))) {
    const holders = tools.filter(({ weights }) => weights.has(word));
    const rarity = Math.log(1 + tools.length / holders.length);
    for (const tool of holders) tool.score += rarity * (tool.weights.get(word) ?? 0);
  }
  const named = catalog.find(query.trim());
  return tools
    .filter(({ score, entry }) => score > 0 || entry === named)
    .sort((left, right) => Number(right.entry === named) - Number(left.entry === named) || right.score - left.score)
    .slice(0, limit)
    .map(({ entry }) => ({
      name: entry.name,
      toolset: entry.toolset,
      description: entry.description,
      inputSchema: entry.inputSchema,
      readOnly: entry.annotations.readOnlyHint,
      lacks: catalog.lackOf(entry, settings),
    }));
}

function wordWeights({ name, aliases, toolset, description }: ToolEntry): Map<string, number> {
  const fields: [string, number][] = [
    [description, 1],
    [toolset, 1.5],
    [aliases.join(' '), 1.5],
    [name, 3],
  ];
  return new Map(fields.flatMap(([text, weight]) => wordsOf(text).map((word) => [word, weight] as const)));
}

function wordsOf(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.filter((word) => !stopWords.has(word)).map((word) => word.replace(/(?<=...)(ing|ed|es|e|s)$/, ''));
}
