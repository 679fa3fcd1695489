// Writes the reference pages from the built manifest and the command table. With --check it only compares.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Installation } from '../orchestrator/config/installation.js';
import { commandsPage } from './reference/commands.js';
import { settingsPage } from './reference/settings.js';
import { toolsetPage, toolsPage } from './reference/tools.js';
import { root } from './root.js';

const notice = '<!-- Written by `npm run generate`. Change the declarations, not this file. -->';

const manifest = new Installation(join(root, 'dist')).readManifest();
const pages = new Map<string, string[]>([
  ['tools.md', toolsPage(manifest)],
  ['commands.md', await commandsPage()],
  ['settings.md', await settingsPage(manifest)],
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
