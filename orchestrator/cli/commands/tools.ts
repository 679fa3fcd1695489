import type { ToolEntry } from '../../../registry/manifest.js';
import { ToolError } from '../../../sdk/errors.js';
import { didYouMean } from '../../../sdk/wording.js';
import type { Command } from '../command.js';
import { formatTable } from '../table.js';
import { argumentRows } from '../tool-help.js';

export const tools: Command = {
  usage: ['tools [TOOL]  List every tool, or describe one'],
  maxArguments: 1,
  run({ services, caller, positionals: [name] }) {
    const { catalog } = services;
    const settings = services.settings.current();
    const offered = new Set(catalog.toolsOf(caller, settings));
    const summarize = (
      entry: ToolEntry,
    ): { available: boolean; reason?: string } & Pick<ToolEntry, 'name' | 'toolset' | 'aliases' | 'effects'> => {
      const reason = offered.has(entry)
        ? catalog.lackOf(entry, settings)
        : `the role ${caller.role} does not hold ${entry.toolset}.`;
      return {
        name: entry.name,
        toolset: entry.toolset,
        aliases: entry.aliases,
        effects: entry.effects,
        available: !reason,
        reason,
      };
    };
    if (name === undefined) {
      const all = catalog.manifest.tools.map(summarize);
      const rows = all.map((tool) => [
        tool.name,
        tool.toolset,
        tool.reason ? `unavailable: ${tool.reason}` : tool.effects.join(', '),
      ]);
      return { json: all, text: formatTable(rows) };
    }

    const entry = catalog.find(name);
    if (!entry)
      throw new ToolError(
        `No tool named ${name}.${didYouMean(
          name,
          catalog.manifest.tools.map((tool) => tool.name),
        )}`,
      );
    const summary = summarize(entry);
    const text = [
      `${entry.name} (${entry.toolset})`,
      entry.description,
      '',
      formatTable(argumentRows(entry), 'No arguments.'),
    ];
    if (summary.reason) text.push('', `Unavailable: ${summary.reason}`);
    return {
      json: { ...summary, description: entry.description, inputSchema: entry.inputSchema },
      text: text.join('\n'),
    };
  },
};
