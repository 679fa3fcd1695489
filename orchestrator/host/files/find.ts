import type { FindResult } from '../../../sdk/files.js';
import { runRipgrep } from './ripgrep.js';
import type { SearchScope } from './search-scope.js';

export async function findFiles(scope: SearchScope, access: 'look' | 'read' = 'look'): Promise<FindResult> {
  const { stdout, stderr, cutShort } = await runRipgrep(
    ['--files', '--null', ...scope.walkArguments, ...scope.target],
    scope.run,
  );
  const paths: string[] = [];
  let withheld = 0;
  for (const printed of stdout.split('\0').slice(0, -1)) {
    const place = scope.select(printed);
    if (!place) continue;
    if (scope.area.shows(access, place)) paths.push(place.realPath);
    else withheld++;
  }
  return { paths: paths.sort(), withheld, unreadable: scope.unreadable(stderr), timedOut: cutShort };
}
