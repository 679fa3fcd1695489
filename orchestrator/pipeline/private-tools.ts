import type { ToolEntry } from '../../registry/manifest.js';
import { effectKinds } from '../../sdk/effects.js';
import { ToolError } from '../../sdk/errors.js';
import type { Tool } from '../../sdk/tool.js';
import { explainIssue } from '../config/schema-issues.js';

/**
 * A tool that is in no catalog, such as a script's `gezel.fs.write`. Only a request that carries it can call it, so no
 * client can. From its effects on, it takes the same path as every other tool.
 */
export interface PrivateTool {
  readonly tool: Tool;
  /** The public tool that does the same job. A rule that restricts that one restricts this one too. */
  readonly like?: string;
}

export function resolvePrivateTool(
  { tool, like }: PrivateTool,
  given: unknown,
): { entry: ToolEntry; tool: Tool; args: Record<string, unknown>; through?: string } {
  const parsed = tool.input.safeParse(given);
  if (!parsed.success) {
    const { message } = explainIssue(parsed.error, tool.input, given);
    throw new ToolError(`Invalid arguments for ${tool.name}: ${message}`, 'invalid');
  }
  const entry: ToolEntry = {
    name: tool.name,
    toolset: 'private',
    description: tool.description,
    aliases: [],
    inputSchema: {},
    effects: effectKinds,
    needs: [],
    annotations: { readOnlyHint: false, openWorldHint: true },
  };
  return { entry, tool, args: parsed.data, through: like };
}
