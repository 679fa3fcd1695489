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
/** A role that holds it gets its work done through it, so it goes ahead of smaller toolsets. */
const leadingToolset = 'role-delegation';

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
    if (charsOf(toolset) > room || chosen.length + toolset.length > maxTools) continue;
    room -= charsOf(toolset);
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
  const toolsIn = (id: string): ToolEntry[] => tools.filter(({ toolset }) => toolset === id);
  const rankOf = (id: string): number => (id === leadingToolset ? 0 : charsOf(toolsIn(id)));
  return ids.sort((left, right) => rankOf(left) - rankOf(right)).map(toolsIn);
}

const sizes = new WeakMap<ToolEntry, number>();

function charsOf(tools: readonly ToolEntry[]): number {
  return tools.reduce((total, tool) => {
    const size = sizes.get(tool) ?? JSON.stringify([tool.name, tool.description, tool.inputSchema]).length;
    sizes.set(tool, size);
    return total + size;
  }, 0);
}
