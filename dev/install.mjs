import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Its output goes to stderr, so that a server started after this has stdout to itself. */
export function npm(folder, command) {
  const { status } = spawnSync(`npm ${command}`, { cwd: folder, shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

/** Compares versions and not dates, since switching branches touches the lock file without changing it. */
export function ensureInstalled(folder) {
  const packagesOf = (path) =>
    existsSync(join(folder, path)) ? JSON.parse(readFileSync(join(folder, path), 'utf8')).packages : {};
  const installed = packagesOf('node_modules/.package-lock.json');
  const isCurrent = Object.entries(packagesOf('package-lock.json')).every(
    ([path, { version, optional, peer }]) => path === '' || optional || peer || installed[path]?.version === version,
  );
  if (!isCurrent) npm(folder, 'ci --include=dev');
}
