import * as z from 'zod';
import { type Harness, longestCallMs, serverEntry, usersServersIn } from './harness.js';

const events = z.discriminatedUnion('type', [
  z.object({ type: z.literal('assistant.message'), data: z.object({ content: z.string() }) }),
  z.object({
    type: z.literal('tool.execution_start'),
    data: z.object({
      toolCallId: z.string(),
      toolName: z.string(),
      arguments: z.unknown().optional(),
      mcpServerName: z.string().optional(),
    }),
  }),
  z.object({
    type: z.literal('tool.execution_complete'),
    data: z.object({ toolCallId: z.string(), success: z.boolean() }),
  }),
  z.object({ type: z.literal('session.error'), data: z.object({ message: z.string() }) }),
]);

export const copilot: Harness = {
  title: 'Copilot CLI',
  program: 'copilot',
  npmPackage: '@github/copilot',
  ownVariables: /^(COPILOT_|(GH|GITHUB)_TOKEN$)/,

  args({ model, keepsOwnTools }) {
    // It replaces an entry of the same name in the user's config.
    const gezel = { ...serverEntry, tools: ['*'], timeout: longestCallMs };
    return [
      ...['--output-format=json', '--no-ask-user', '--no-auto-update', '--no-custom-instructions'],
      `--additional-mcp-config=${JSON.stringify({ mcpServers: { gezel } })}`,
      ...usersServersIn('copilot').flatMap((name) => (name === 'gezel' ? [] : `--disable-mcp-server=${name}`)),
      ...(keepsOwnTools
        ? ['--allow-all-tools']
        : ['--available-tools=gezel', '--allow-tool=gezel', '--disable-builtin-mcps']),
      ...(model ? [`--model=${model}`] : []),
    ];
  },

  read(line) {
    const event = events.safeParse(line).data;
    switch (event?.type) {
      case 'assistant.message':
        return [{ type: 'said', text: event.data.content }];
      case 'tool.execution_start': {
        const { toolCallId: id, toolName: tool, arguments: given, mcpServerName } = event.data;
        return mcpServerName === 'gezel' ? [] : [{ type: 'began', id, tool, arguments: given }];
      }
      case 'tool.execution_complete':
        return [{ type: 'ended', id: event.data.toolCallId, isError: !event.data.success }];
      case 'session.error':
        return [{ type: 'failed', message: event.data.message }];
      default:
        return [];
    }
  },
};
