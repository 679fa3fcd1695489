import type { LanguageModelV3FunctionTool } from '@ai-sdk/provider';
import { coreTools } from '../../registry/core-list.js';
import type { ToolEntry } from '../../registry/manifest.js';
import { defaultRole } from '../../registry/roles.js';
import type { Settings } from '../config/settings.js';
import type { Caller } from '../pipeline/caller.js';
import type { Catalog } from '../pipeline/catalog.js';
import { charsPerToken } from './conversation.js';

/** OpenAI refuses more. */
const maxTools = 128;
const shareOfContext = 0.25;
/** What the default gezel is offered besides the core list. */
const agentTools = ['ask_user_question', 'todowrite', 'spawn_agent', 'collect_results'];

/**
 * The core list, and as many of a role's other tools as fit a quarter of the context, the smallest toolsets first.
 * The model reaches the rest through `search_tools`.
 */
export function offeredTools(
  catalog: Catalog,
  caller: Caller,
  settings: Settings,
  contextTokens: number,
): LanguageModelV3FunctionTool[] {
  const first = [...coreTools, ...(settings.tools.pin ?? []), ...agentTools];
  const holdsEverything = caller.role === defaultRole && !caller.holds;
  const held = catalog
    .toolsOf(caller, settings)
    .filter((tool) => (!holdsEverything || first.includes(tool.name)) && !catalog.lackOf(tool, settings, caller));
  const chosen = held.filter(({ name }) => first.includes(name));
  let room = contextTokens * shareOfContext * charsPerToken - charsOf(chosen);
  for (const toolset of groupedByToolset(held.filter((tool) => !chosen.includes(tool)))) {
    room -= charsOf(toolset);
    if (room < 0 || chosen.length + toolset.length > maxTools) break;
    chosen.push(...toolset);
  }
  return chosen.map(({ name, description, inputSchema }) => ({
    type: 'function',
    name,
    description,
    inputSchema: Object(inputSchema),
  }));
}

function groupedByToolset(tools: readonly ToolEntry[]): ToolEntry[][] {
  const ids = [...new Set(tools.map(({ toolset }) => toolset))];
  const groups = ids.map((id) => tools.filter(({ toolset }) => toolset === id));
  return groups.sort((left, right) => charsOf(left) - charsOf(right));
}

const sizes = new WeakMap<ToolEntry, number>();

function charsOf(tools: readonly ToolEntry[]): number {
  return tools.reduce((total, tool) => {
    const size = sizes.get(tool) ?? JSON.stringify([tool.name, tool.description, tool.inputSchema]).length;
    sizes.set(tool, size);
    return total + size;
  }, 0);
}
