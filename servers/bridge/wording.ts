import type { ServerSummary, ToolSummary } from '../../sdk/authoring.js';

export function formatTool({ name, toolset, description, inputSchema, readOnly, lacks }: ToolSummary): string {
  const availability = lacks ? `\nNot available: ${lacks}` : '';
  return `${name} (${toolset}${readOnly ? ', read-only' : ''}): ${description}${availability}\n${JSON.stringify(inputSchema)}`;
}

/** So that a search which misses a server's tools does not pass for a complete one. */
export function formatUnready(servers: readonly ServerSummary[]): string[] {
  const unready = servers.filter(({ state, counts }) => !counts && state !== 'blocked');
  const names = unready.map(({ name, state }) => `${name} (${state})`).join(', ');
  return unready.length === 0
    ? []
    : [`Not searched: ${names}. mcp_list_tools waits for a server, or says what is wrong.`];
}
