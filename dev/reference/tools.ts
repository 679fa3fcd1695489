import { argumentRows } from '../../orchestrator/cli/tool-help.js';
import { coreTools } from '../../registry/core-list.js';
import type { Manifest, ToolEntry, ToolsetEntry } from '../../registry/manifest.js';
import { defaultRole, roleIds, toolsetsOfRole } from '../../registry/roles.js';
import { code, prose, table } from './markdown.js';

function toolSection(tool: ToolEntry): string {
  const facts = [
    `Effects: ${tool.effects.length > 4 ? 'those of the call that it makes' : tool.effects.map(code).join(', ') || 'none'}.`,
    ...(tool.aliases.length > 0 ? [`Also answers to ${tool.aliases.map(code).join(', ')}.`] : []),
    ...tool.needs.map(({ kind, anyOf }) => `Needs the ${kind} ${anyOf.map(code).join(' or ')}.`),
    ...(coreTools.includes(tool.name) ? ['In the core list.'] : []),
  ];
  const rows = argumentRows(tool).map(([name, type, notes]) => [code(name), type, prose(notes)]);
  return [
    `## ${tool.name}`,
    prose(tool.description),
    facts.join(' '),
    ...(rows.length > 0 ? [table(['Argument', 'Type', 'Notes'], rows)] : []),
  ].join('\n\n');
}

export function toolsetPage({ tools }: Manifest, toolset: ToolsetEntry): string[] {
  const members = tools.filter(({ name }) => toolset.tools.includes(name));
  return [
    `# ${toolset.id}`,
    `${toolset.summary.replace(/^./, (letter) => letter.toUpperCase())}. An argument that ends in \`?\` is optional.`,
    ...members.map(toolSection),
  ];
}

export function toolsPage({ toolsets }: Manifest): string[] {
  const ids = toolsets.map(({ id }) => id);
  const roles = roleIds.map((role) => [
    code(role),
    role === defaultRole ? 'all' : toolsetsOfRole(role, ids, {}).join(', '),
  ]);
  return [
    '# Tools',
    'Each toolset is also a server of its own: `gezel serve ID`, or `/mcp/ID` over HTTP.',
    table(
      ['Toolset', 'Tools'],
      toolsets.map(({ id, tools }) => [`[${id}](tools/${id}.md)`, tools.map(code).join(', ')]),
    ),
    '## Roles',
    'A role written as free text, such as `Senior Web Developer`, takes the first of these that its words suggest, else `other`.',
    table(['Role', 'Toolsets'], roles),
  ];
}
