import { posix } from 'node:path';
import { familyOf } from '../symbols/source-kinds.js';

/** Finds the file that an import means, from paths alone. It serves ranking, and reads no configuration. */
export class Modules {
  /** Files by their family and their module's path: without the extension, and a folder's main file as the folder. */
  private readonly byPath = new Map<string, string>();
  private readonly byLastName = new Map<string, string[]>();

  constructor(paths: readonly string[]) {
    for (const path of paths) {
      const module = moduleOf(path);
      const key = `${familyOf(path)} ${module}`;
      if (!this.byPath.has(key) || preferenceOf(path) < preferenceOf(this.byPath.get(key) ?? ''))
        this.byPath.set(key, path);
    }
    for (const [key, path] of this.byPath) {
      const name = `${familyOf(path)} ${posix.basename(key.slice(key.indexOf(' ') + 1))}`;
      const namesakes = this.byLastName.get(name) ?? [];
      namesakes.push(path);
      this.byLastName.set(name, namesakes);
    }
  }

  resolve(from: string, specifier: string): string | undefined {
    const family = familyOf(from);
    const near = (path: string): string | undefined =>
      this.byPath.get(`${family} ${moduleOf(posix.join(posix.dirname(from), path))}`);
    if (family === 'python') {
      const [, dots = '', name = ''] = specifier.match(/^(\.*)(.*)$/) ?? [];
      const path = name.replaceAll('.', '/');
      if (dots !== '') return near(`${'../'.repeat(dots.length - 1)}${path}`);
      return this.endingIn(from, path, (prefix) => !this.byPath.get(`python ${prefix}`)?.endsWith('__init__.py'));
    }
    if (family !== 'typescript') return near(specifier) ?? this.endingIn(from, moduleOf(specifier));
    if (specifier.startsWith('.')) return near(specifier);
    if (/^([@~#]|\$lib)\//.test(specifier)) return this.endingIn(from, moduleOf(specifier.replace(/^[^/]*\//, '')));
    // Either a path from a base folder, or a package of this workspace.
    const name = specifier.replace(/^@[^/]*\//, '');
    return name.includes('/') ? this.endingIn(from, moduleOf(name)) : this.endingIn(from, `${name}/src`);
  }

  /** Of several, the one nearest to the importer. */
  private endingIn(from: string, tail: string, isBase?: (prefix: string) => boolean): string | undefined {
    let best: { path: string; shared: number } | undefined;
    for (const path of this.byLastName.get(`${familyOf(from)} ${posix.basename(tail)}`) ?? []) {
      const module = moduleOf(path);
      if (!`/${module}`.endsWith(`/${tail}`) || isBase?.(module.slice(0, -tail.length - 1) || '/') === false) continue;
      const shared = sharedFolders(from, path);
      if (!best || shared > best.shared) best = { path, shared };
    }
    return best?.path;
  }
}

export function sharedFolders(left: string, right: string): number {
  let shared = 0;
  for (let at = 0; at < left.length && left[at] === right[at]; at++) if (left[at] === '/') shared++;
  return shared;
}

function moduleOf(path: string): string {
  const bare = path.replace(/(\.d)?\.([cm]?[jt]sx?|py[iw]?|rb|php)$|\/$/, '');
  return bare.replace(/(^|\/)(index|__init__)$/, '') || '.';
}

/** Of `a.ts`, `a.js` and `a.d.ts`, the first is the source. */
function preferenceOf(path: string): number {
  if (/\.d\.[cm]?ts$|\.pyi$/.test(path)) return 2;
  return /\.[cm]?tsx?$/.test(path) ? 0 : 1;
}
