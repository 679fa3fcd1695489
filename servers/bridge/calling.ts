import * as z from 'zod';
import {
  changesSomething,
  defineForwarder,
  defineTool,
  effectKinds,
  prefersModel,
  readState,
} from '../../sdk/authoring.js';
import { formatTool, formatUnready } from './wording.js';

const target = z.object({
  tool: z.string().min(1),
  arguments: z.record(z.string(), z.unknown()).optional(),
  server: z.string().optional().describe("Only with a third-party server's own name for the tool"),
});

export const searchTools = defineTool({
  name: 'search_tools',
  argumentAliases: { q: 'query' },
  description:
    'Find tools by what they do, including the many that are not listed. Returns names and schemas; call one with mcp_call, or mcp_call_readonly if it is read-only.',
  input: z.object({ query: z.string().min(1).max(500), limit: z.int().min(1).max(25).default(5) }),
  effects: () => [readState('tools'), prefersModel],
  async run({ query, limit }, { tools, servers }) {
    await servers.learn();
    const found = (await tools.search(query, limit)).map(formatTool);
    const matches = found.length === 0 ? ['No tool matches. Try other words for the task.'] : found;
    return [...matches, ...formatUnready(servers.list().servers)].join('\n\n');
  },
});

export const mcpCall = defineForwarder({
  name: 'mcp_call',
  description:
    'Call any tool by name, listed or not; search_tools gives names and schemas. It is checked, approved and recorded as that tool.',
  input: target,
  mayAlso: effectKinds,
  forward: (call) => ({ ...call, server: call.server || undefined }),
});

export const mcpCallReadonly = defineForwarder({
  name: 'mcp_call_readonly',
  description: 'Like mcp_call, but refuses any tool that can change something. Prefer it for reading.',
  input: target,
  mayAlso: effectKinds.filter((kind) => !changesSomething(kind)),
  forward: (call) => ({ ...call, server: call.server || undefined, readOnly: true }),
});
