import * as z from 'zod';
import { count, defineTool, type ServerSummary, shorten, type ToolSummary } from '../../sdk/authoring.js';
import { formatTool } from './wording.js';

const maxInstructionChars = 2000;
const maxBriefChars = 120;

export const mcpListServers = defineTool({
  name: 'mcp_list_servers',
  description:
    'List the third-party MCP servers that the user has declared: whether each can be used, and if not what the user has to do. Starts none of them.',
  input: z.object({}),
  effects: () => [],
  async run(_args, { servers }) {
    const { servers: declared, problems } = servers.list();
    const lines = [...declared.map(formatServer), ...problems];
    return lines.join('\n') || 'No third-party servers are in scope. The user adds them with: gezel mcp import FILE';
  },
});

export const mcpListTools = defineTool({
  name: 'mcp_list_tools',
  argumentAliases: { name: 'server', toolset: 'server' },
  description:
    'List the tools of one third-party server or built-in toolset, with their schemas; call one with mcp_call. Starts the server if its tools are not known yet. To find a tool by its job, use search_tools.',
  input: z.object({ server: z.string().min(1) }),
  effects: () => [],
  timeoutMs: () => 30 * 60_000,
  async run({ server }, { servers, outputChars }) {
    const { tools, instructions, withheld } = await servers.offerOf(server);
    const heading = `${server} has ${count(tools.length, 'tool')}.`;
    const advice = instructions && `Its own instructions: ${shorten(instructions, maxInstructionChars)}`;
    const page = (body: readonly string[]): string => [heading, withheld, ...body, advice].filter(Boolean).join('\n\n');
    const full = page(tools.map(formatTool));
    if (full.length <= outputChars) return full;
    return page(["For a tool's schema, give its name to search_tools.", tools.map(formatBriefly).join('\n')]);
  },
});

function formatServer({ name, state, reason, counts, withheld }: ServerSummary): string {
  const offer = counts
    ? [count(counts.tools, 'tool'), count(counts.prompts, 'prompt'), count(counts.resources, 'resource')].join(', ')
    : 'mcp_list_tools shows its tools';
  const status = state === 'stopped' ? 'starts at first use' : state;
  return `${name}: ${status}${reason ? `: ${reason}` : `; ${offer}`}${withheld ? `\n  ${withheld}` : ''}`;
}

function formatBriefly({ name, description }: ToolSummary): string {
  return `${name}: ${shorten(description.trim().split('\n', 1)[0] ?? '', maxBriefChars)}`;
}
