import type { Inventory } from '../../../sdk/inventory.js';
import type { Area } from './area.js';
import { walkFiles } from './find.js';
import { SearchScope } from './search-scope.js';

const listingTimeoutMs = 60_000;

export function inventoryOf(area: Area, view: string): Inventory {
  const root = area.wall.locate('.');
  area.require('read', root);
  return {
    view,
    async list(globs) {
      const selection = { path: '.', include: globs, globsIgnoreCase: true, timeoutMs: listingTimeoutMs };
      // A build outlives the call that began it, so that call's cancellation does not end the listing.
      const scope = new SearchScope(area, root, selection, new AbortController().signal);
      const { paths, withheld, timedOut } = await walkFiles(scope, 'read');
      return { paths, withheld, isCutShort: timedOut };
    },
  };
}
