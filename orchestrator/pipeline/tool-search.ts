import type { ToolSummary } from '../../sdk/context.js';
import type { SearchContext } from '../../servers/common/search/embedding.js';
import type { AdmittedCall } from './admission.js';
import type { Catalog } from './catalog.js';

/** The caller's tools that fit a request, best first. A tool's exact name or alias comes before all others. */
export async function searchTools(
  catalog: Catalog,
  { caller, settings }: AdmittedCall,
  context: SearchContext,
  query: string,
  limit: number,
): Promise<ToolSummary[]> {
  const { rankTools } = await import('./tool-index.js');
  const tools = catalog.toolsOf(caller, settings);
  const named = tools.filter(({ name, aliases }) => [name, ...aliases].includes(query.trim()));
  const ranked = await rankTools(context, tools, query, limit);
  return [...new Set([...named, ...ranked])].slice(0, limit).map((entry) => ({
    name: entry.name,
    toolset: entry.toolset,
    description: entry.description,
    inputSchema: entry.inputSchema,
    readOnly: entry.annotations.readOnlyHint,
    lacks: catalog.lackOf(entry, settings, caller),
  }));
}
