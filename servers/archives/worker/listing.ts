import type { WorkerJob } from '../../../sdk/workers.js';
import type { Listing, ListRequest } from '../archive.js';
import type { Header } from './member.js';
import { Names } from './names.js';
import { withArchive } from './open-archive.js';

/** Even a short page reads this far, so that its names are decoded as an extraction would. */
const fewestRead = 1000;

/** Keeps only the page in memory, and reads no further than it has to. */
export function list(request: ListRequest, { signal }: WorkerJob): Promise<Listing> {
  const { offset, maxEntries, encoding } = request;
  return withArchive(request, signal, async ({ format, total, members }) => {
    const names = new Names(format);
    const page: Header[] = [];
    let seen = 0;
    let isWhole = true;
    for await (const { header } of members) {
      isWhole = seen < Math.max(offset + maxEntries, fewestRead);
      if (!isWhole) break;
      names.observe(header);
      if (seen++ >= offset && page.length < maxEntries) page.push(header);
    }
    await names.settle(encoding);
    const entries = page.map((header) => names.entryOf(header));
    return { format, entries, total: isWhole ? seen : total, guessedEncoding: names.guessedEncoding };
  });
}
