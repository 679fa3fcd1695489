import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { vendoredPackages } from './build-vendor.js';
import { root } from './root.js';

/** The development dependencies that the console, the sandbox and the workers are built from. */
const builtInto = /^(preact$|@codemirror\/|@lezer\/|@jitl\/|quickjs-|vega|@viz-js\/)/;

interface PackageFile {
  readonly name: string;
  readonly version: string;
  readonly license?: string;
  readonly dependencies?: Record<string, string>;
  readonly devDependencies?: Record<string, string>;
}

/** The licences of packages whose code is in `dist/` and that are not installed beside it, with what they depend on. */
export function writeLicences(file: string): void {
  const development = Object.keys(packageIn(root).devDependencies ?? {});
  const names = [...vendoredPackages, ...development.filter((name) => builtInto.test(name))];
  const folders = new Set(names.map((name) => join(root, 'node_modules', name)));
  for (const folder of folders) {
    for (const name of Object.keys(packageIn(folder).dependencies ?? {})) {
      const found = [folder, root].map((above) => join(above, 'node_modules', name)).find(existsSync);
      if (found) folders.add(found);
    }
  }
  writeFileSync(
    file,
    [...folders]
      .sort()
      .map(noticeOf)
      .join(`\n${'-'.repeat(80)}\n\n`),
  );
}

function noticeOf(folder: string): string {
  const { name, version, license = 'see below' } = packageIn(folder);
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|notice|copying)/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8'));
  return [`${name} ${version} (${license})\n`, ...texts].join('\n');
}

function packageIn(folder: string): PackageFile {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
}
