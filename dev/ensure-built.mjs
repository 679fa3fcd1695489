// Installs and builds if either is missing or out of date. Plain JavaScript, since it runs before any tool is there.
// Each argument is a further folder with packages of its own.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ensureInstalled, npm } from './install.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const sources = [
  'sdk',
  'policy',
  'registry',
  'servers',
  'orchestrator',
  'dev',
  'docs',
  'package.json',
  'package-lock.json',
];

function changedAt(path) {
  const stats = statSync(join(root, path), { throwIfNoEntry: false });
  const below = stats?.isDirectory() ? readdirSync(join(root, path)).map((name) => changedAt(join(path, name))) : [];
  return Math.max(stats?.mtimeMs ?? 0, ...below);
}

for (const folder of ['.', ...process.argv.slice(2)]) ensureInstalled(join(root, folder));
if (changedAt('dist/gezel.cjs') < Math.max(...sources.map(changedAt))) npm(root, 'run --silent build');
