import * as z from 'zod';
import { codexToolFeatures } from '../../cli/clients/known-clients.js';
import { type Harness, longestCallMs, tokenVariable, urlPlaceholder, usersServersIn } from './harness.js';

/** Codex merges entries of one name, and the user's config may have a `gezel` of its own. */
const serverName = 'gezel_agent';

/** These reach nothing outside, but would have it keep plans and agents of its own. */
const otherFeatures = ['goals', 'multi_agent', 'hooks'];

/** Items that are no use of a tool. An `error` item is a warning. */
const remarks = ['agent_message', 'reasoning', 'error', 'todo_list'];

const item = z.looseObject({
  id: z.string(),
  type: z.string(),
  text: z.string().optional(),
  server: z.string().optional(),
  tool: z.string().optional(),
  status: z.string().optional(),
});

const events = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['item.started', 'item.completed']), item }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
]);

export const codex: Harness = {
  title: 'Codex',
  program: 'codex',
  npmPackage: '@openai/codex',
  ownVariables: /^(OPENAI|CODEX)_/,

  args({ model }) {
    const ours = [
      `url="${urlPlaceholder}"`,
      `bearer_token_env_var="${tokenVariable}"`,
      'required=true',
      'default_tools_approval_mode="approve"',
      `tool_timeout_sec=${longestCallMs / 1000}`,
    ];
    const others = usersServersIn('codex').map((name) => `${JSON.stringify(name)}={enabled=false}`);
    // As settings, since --disable refuses a feature that this version does not know.
    const features = [...codexToolFeatures, ...otherFeatures].map((name) => `${name}=false`);
    return [
      // Some models always get its apply_patch, which the read-only sandbox then refuses.
      ...['exec', '--json', '--ephemeral', '--skip-git-repo-check', '--sandbox=read-only'],
      ...['-c', 'approval_policy="never"', '-c', 'web_search="disabled"', '-c', `features={${features}}`],
      ...['-c', `mcp_servers={${[...others, `${serverName}={${ours}}`]}}`],
      ...(model ? [`--model=${model}`] : []),
    ];
  },

  read(line) {
    const event = events.safeParse(line).data;
    if (!event) return [];
    if (event.type === 'turn.failed') return [{ type: 'failed', message: event.error.message }];
    const { id, type, text = '', server, tool, status = 'completed', ...details } = event.item;
    const isComplete = event.type === 'item.completed';
    if (type === 'agent_message' && isComplete) return [{ type: 'said', text }];
    if (remarks.includes(type) || server === serverName) return [];
    const { aggregated_output: _output, result: _result, ...given } = details;
    const began = { type: 'began', id, tool: server ? `${server}.${tool}` : type, arguments: given } as const;
    return isComplete ? [began, { type: 'ended', id, isError: status !== 'completed' }] : [began];
  },
};
