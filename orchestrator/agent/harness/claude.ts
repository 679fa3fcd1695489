import * as z from 'zod';
import { type Harness, longestCallMs, type Sighting, serverEntry } from './harness.js';

const block = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: z.unknown() }),
  z.object({ type: z.literal('tool_result'), tool_use_id: z.string(), is_error: z.boolean().default(false) }),
]);

const events = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['assistant', 'user']), message: z.object({ content: z.array(z.unknown()) }) }),
  z.object({ type: z.literal('result'), is_error: z.boolean(), subtype: z.string(), result: z.string().optional() }),
]);

export const claude: Harness = {
  title: 'Claude Code',
  program: 'claude',
  npmPackage: '@anthropic-ai/claude-code',
  ownVariables: /^(ANTHROPIC|CLAUDE)_/,
  env: {
    // Or it would read any file that the prompt names as @path, whatever the policy says.
    CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
    CLAUDE_CODE_DISABLE_FILE_MENTIONS: '1',
    MCP_TOOL_TIMEOUT: String(longestCallMs),
    // Or it would give up on a call that waits for the user, or go on without the result.
    CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT: '0',
    CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
  },

  args: ({ model }) => [
    ...['--print', '--output-format=stream-json', '--verbose', '--no-session-persistence'],
    ...['--tools', '', '--disable-slash-commands', '--setting-sources=user', '--strict-mcp-config'],
    `--mcp-config=${JSON.stringify({ mcpServers: { gezel: serverEntry } })}`,
    '--allowedTools=mcp__gezel',
    ...(model ? [`--model=${model}`] : []),
  ],

  read(line) {
    const event = events.safeParse(line).data;
    if (!event) return [];
    if (event.type === 'result')
      return event.is_error ? [{ type: 'failed', message: event.result ?? event.subtype }] : [];
    return event.message.content.flatMap((given): Sighting[] => {
      const part = block.safeParse(given).data;
      if (part?.type === 'text' && event.type === 'assistant') return [{ type: 'said', text: part.text }];
      if (part?.type === 'tool_use' && !part.name.startsWith('mcp__gezel__'))
        return [{ type: 'began', id: part.id, tool: part.name, arguments: part.input }];
      return part?.type === 'tool_result' ? [{ type: 'ended', id: part.tool_use_id, isError: part.is_error }] : [];
    });
  },
};
