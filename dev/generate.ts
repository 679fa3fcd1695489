// Writes the reference pages from the built manifest and the command table. With --check it only compares.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { allCommands, formsOf } from '../orchestrator/cli/help.js';
import { argumentRows } from '../orchestrator/cli/tool-help.js';
import { Installation } from '../orchestrator/config/installation.js';
import { coreTools } from '../registry/core-list.js';
import type { Manifest, ToolEntry, ToolsetEntry } from '../registry/manifest.js';
import { defaultRole, roleIds, toolsetsOfRole } from '../registry/roles.js';
import { root } from './root.js';

const notice = '<!-- Written by `npm run generate`. Change the declarations, not this file. -->';

function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [line(header), line(header.map(() => '---')), ...rows.map(line)].join('\n');
}

const code = (text: string): string => `\`${text}\``;
const prose = (text: string): string => text.replace(/[*<]/g, '\\$&');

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

function toolsetPage({ tools }: Manifest, toolset: ToolsetEntry): string[] {
  const members = tools.filter(({ name }) => toolset.tools.includes(name));
  return [
    `# ${toolset.id}`,
    `${toolset.summary.replace(/^./, (letter) => letter.toUpperCase())}. An argument that ends in \`?\` is optional.`,
    ...members.map(toolSection),
  ];
}

function toolsPage({ toolsets }: Manifest): string[] {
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

async function commandsPage(): Promise<string[]> {
  const forms = (await allCommands()).flatMap(formsOf);
  return [
    '# Commands',
    'Every command also takes `--workspace DIR`, `--role ROLE`, `--allow EFFECTS` and `--json`. The exit status is 0 for done, 1 for failed or refused, and 2 for wrong usage.',
    table(
      ['Command, or an option of the one above', 'Does'],
      forms.map(([form, does]) => [code(form.trim()), does]),
    ),
  ];
}

const manifest = new Installation(join(root, 'dist')).readManifest();
const pages = new Map<string, string[]>([
  ['tools.md', toolsPage(manifest)],
  ['commands.md', await commandsPage()],
  ...manifest.toolsets.map((toolset): [string, string[]] => [`tools/${toolset.id}.md`, toolsetPage(manifest, toolset)]),
]);

for (const [name, blocks] of pages) {
  const path = join(root, 'docs', 'reference', name);
  const text = `${[notice, ...blocks].join('\n\n')}\n`;
  if (existsSync(path) && readFileSync(path, 'utf8') === text) continue;
  if (process.argv.includes('--check')) {
    console.error(`docs/reference/${name} is out of date. Run: npm run generate`);
    process.exitCode = 1;
  } else {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}
