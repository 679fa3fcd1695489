import type { ToolEntry } from '../../registry/manifest.js';
import { count } from '../../sdk/wording.js';
import { settingsOrDefaults } from '../config/settings.js';
import type { Services } from '../pipeline/services.js';
import type { Finding } from './doctor-checks.js';

/** More tools of one toolset than this are counted. `gezel tools` names them all. */
const maxNamed = 3;

/** One note for each thing that is lacking, with the tools that wait for it. */
export function checkTools({ catalog, settings }: Services): Finding[] {
  const { tools } = catalog.manifest;
  const current = settingsOrDefaults(settings);
  const byLack = groupBy(tools, (tool) => catalog.lackOf(tool, current) ?? '');
  const available = byLack.get('')?.length ?? 0;
  byLack.delete('');
  return [
    { status: 'ok', detail: `${available} of ${tools.length} available` },
    ...[...byLack].map(([lack, waiting]): Finding => ({ status: 'note', detail: `${byToolset(waiting)}: ${lack}` })),
  ];
}

function byToolset(tools: readonly ToolEntry[]): string {
  return [...groupBy(tools, ({ toolset }) => toolset)]
    .map(([toolset, own]) => {
      const names = own.length > maxNamed ? count(own.length, 'tool') : own.map(({ name }) => name).join(', ');
      return `${toolset} (${names})`;
    })
    .join(', ');
}

function groupBy(tools: readonly ToolEntry[], keyOf: (tool: ToolEntry) => string): Map<string, ToolEntry[]> {
  const groups = new Map<string, ToolEntry[]>();
  for (const tool of tools) {
    const key = keyOf(tool);
    groups.set(key, [...(groups.get(key) ?? []), tool]);
  }
  return groups;
}
