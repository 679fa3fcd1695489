// Installs and builds if either is missing or out of date. Plain JavaScript, since it runs before any tool is there.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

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

/** By version and not by date, since switching branches touches the lock file without changing it. */
function isInstalled() {
  const packagesOf = (path) => JSON.parse(readFileSync(join(root, path), 'utf8')).packages;
  if (!existsSync(join(root, 'node_modules/.package-lock.json'))) return false;
  const installed = packagesOf('node_modules/.package-lock.json');
  return Object.entries(packagesOf('package-lock.json')).every(
    ([path, { version, optional, peer }]) => path === '' || optional || peer || installed[path]?.version === version,
  );
}

function npm(command) {
  // Its output goes to stderr, so that a server started after this has stdout to itself.
  const { status } = spawnSync(`npm ${command}`, { cwd: root, shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

if (!isInstalled()) npm('ci --include=dev');
if (changedAt('dist/gezel.cjs') < Math.max(...sources.map(changedAt))) npm('run --silent build');
