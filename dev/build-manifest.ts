import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { loadSettingsSection, loadToolset } from '../orchestrator/modules.js';
import { describeToolsets } from '../registry/describe-tools.js';
import type { Manifest } from '../registry/manifest.js';
import { root } from './root.js';
import { sourcesEndingIn } from './source-files.js';

/** Every `ID.toolset.ts` is a toolset, and every `KEY.settings.ts` a section of the settings. */
export async function buildManifest(): Promise<Manifest> {
  const toolsets = await Promise.all(
    sourcesEndingIn('servers', '.toolset.ts').map(async (source) => ({ ...(await loadToolset(source)), source })),
  );
  const misfiled = toolsets.find(({ id, source }) => id !== basename(source));
  if (misfiled) throw new Error(`The toolset ${misfiled.id} belongs in a file named ${misfiled.id}.toolset.ts.`);

  const sectionSources = ['orchestrator', 'servers'].flatMap((layer) =>
    sourcesEndingIn(layer, '.settings.ts').map((path) => `${layer}/${path}`),
  );
  const settings = await Promise.all(
    sectionSources.map(async (source) => ({ key: (await loadSettingsSection(source)).key, source })),
  );
  const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  return { version, ...describeToolsets(toolsets), settings };
}
