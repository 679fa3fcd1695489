import type { SettingsSection } from '../sdk/settings.js';
import type { Toolset } from '../sdk/tool.js';

// The bundler takes in every file that these patterns can match, and runs each at its first import.

/** `source` is a path from `servers/`, without `.toolset.ts`. */
export async function loadToolset(source: string): Promise<Toolset> {
  return (await import(`../servers/${source}.toolset.ts`)).default;
}

/** `source` is a path from the root, without `.settings.ts`. */
export async function loadSettingsSection(source: string): Promise<SettingsSection> {
  const [layer, ...names] = source.split('/');
  const path = names.join('/');
  const loading = layer === 'servers' ? import(`../servers/${path}.settings.ts`) : import(`./${path}.settings.ts`);
  return (await loading).default;
}
