import type { FindResult } from '../../../sdk/files.js';
import { runRipgrep } from './ripgrep.js';
import type { SearchScope } from './search-scope.js';

export async function findFiles(scope: SearchScope, access: 'look' | 'read' = 'look'): Promise<FindResult> {
  const found = await walkFiles(scope, access);
  return { ...found, withheld: found.withheld.length };
}

export async function walkFiles(
  scope: SearchScope,
  access: 'look' | 'read',
): Promise<Omit<FindResult, 'withheld'> & { withheld: string[] }> {
  const { stdout, stderr, cutShort } = await runRipgrep(
    ['--files', '--null', ...scope.walkArguments, ...scope.target],
    scope.run,
  );
  const paths: string[] = [];
  const withheld: string[] = [];
  for (const printed of stdout.split('\0').slice(0, -1)) {
    const place = scope.select(printed);
    if (!place) continue;
    if (scope.area.shows(access, place)) paths.push(place.realPath);
    else withheld.push(place.realPath);
  }
  return { paths: paths.sort(), withheld, unreadable: scope.unreadable(stderr), timedOut: cutShort };
}
