import type { Index } from '../../common/index/query-index.js';
import { type Dependency, packageKey, versionKey } from './dependency.js';

export interface Package extends Dependency {
  /** The first file that names it. */
  readonly path: string;
}

export interface Inventory {
  readonly packages: readonly Package[];
  /** The files that gave exact versions. */
  readonly lockFiles: readonly string[];
  /** Lines that name the files that could not be read. */
  readonly notes: readonly string[];
}

/** Each version of each package once. A manifest's range stands in where no lock file has the package. */
export function readInventory(index: Index): Inventory {
  const files = index.database
    .all<{ path: string; packages: string | null }>(
      'SELECT path, packages FROM manifests JOIN files ON id = file ORDER BY path',
    )
    .filter(({ path }) => index.shows(path));
  const named = files.flatMap(({ path, packages }): Package[] =>
    JSON.parse(packages ?? '[]').map((each: Dependency) => ({ ...each, path })),
  );
  const locked = new Set(named.filter(({ isLocked }) => isLocked).map(packageKey));
  const direct = new Set(named.filter(({ isDirect }) => isDirect).map(packageKey));
  const unique = new Map<string, Package>();
  for (const each of named) {
    if (!each.isLocked && locked.has(packageKey(each))) continue;
    const first = unique.get(versionKey(each)) ?? each;
    unique.set(versionKey(each), {
      ...first,
      isDirect: direct.has(packageKey(each)),
      isDev: first.isDev && each.isDev,
    });
  }
  const damaged = files.filter(({ packages }) => packages === null).map(({ path }) => path);
  return {
    packages: [...unique.values()],
    lockFiles: [...new Set(named.filter(({ isLocked }) => isLocked).map(({ path }) => path))],
    notes: damaged.map(
      (path) =>
        `[${path} does not parse, so its packages are missing here. Look for a merge conflict, or generate it again.]`,
    ),
  };
}
