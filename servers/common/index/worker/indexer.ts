import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database, WorkerJob } from '../../../../sdk/authoring.js';
import type { IndexMethods, StepRequest, StepResult } from '../facet.js';
import { generationOf } from '../schema.js';
import { Backlog } from './backlog.js';
import { type Extractor, FileExaminer, type Write } from './file-examiner.js';
import { stampOf, statIfPresent } from './file-state.js';
import { releaseLease, takeLease } from './lease.js';

export type { Extractor, IndexedFile } from './file-examiner.js';

/** A step starts no further file after this long. What it has extracted is stored in one transaction. */
const stepMs = 400;
const leasePollMs = 100;

/** As in `export const updateIndex = indexer({ extract, store, forget })`, in a facet's `*.worker.ts`. */
export function indexer<Data>(extractor: Extractor<Data>): IndexMethods['updateIndex'] {
  let backlog: Backlog | undefined;
  let previous: Promise<unknown> = Promise.resolve();
  return (request, job) => {
    // Each view of each workspace has a process of its own.
    backlog ??= new Backlog(request.root, request.include);
    const files = backlog;
    const step = previous.then(() =>
      job.caches.use(request.cache, (database) => {
        const examiner = new FileExaminer(extractor, database, request, job);
        if (request.share) return addShare(examiner, database, request);
        return new Step(examiner, files, database, request, job).run();
      }),
    );
    previous = step.catch(() => files.reset());
    return step;
  };
}

class Step<Data> {
  constructor(
    private readonly examiner: FileExaminer<Data>,
    private readonly backlog: Backlog,
    private readonly database: Database,
    private readonly request: StepRequest,
    private readonly job: WorkerJob,
  ) {}

  async run(): Promise<StepResult> {
    const { backlog, database, request } = this;
    if (!(await backlog.refresh(database, request))) return { state: 'needs-listing' };
    if (backlog.size > 0) {
      if (!takeLease(database, request.leaseMs)) return this.waitForBuilder();
      await this.work();
    }
    if (backlog.size === 0) return { state: 'current', generation: generationOf(database) };
    return { state: 'working', done: Math.max(0, backlog.total - backlog.size), total: backlog.total, isBuilder: true };
  }

  private async waitForBuilder(): Promise<StepResult> {
    await sleep(leasePollMs);
    const { total } = this.backlog;
    const stored = this.database.get<{ files: number }>('SELECT count(*) AS files FROM files')?.files ?? 0;
    return { state: 'working', done: Math.min(stored, total), total };
  }

  private async work(): Promise<void> {
    const { backlog, database, examiner } = this;
    const writes: Write[] = [];
    for (const until = performance.now() + stepMs; performance.now() < until; ) {
      const path = backlog.take();
      if (path === undefined) break;
      const write = backlog.isListed(path) ? await examiner.examine(path) : () => examiner.remove(path);
      if (write) writes.push(write);
    }
    this.job.progress('');
    database.transaction(() => {
      for (const write of writes) write();
      if (backlog.size === 0) releaseLease(database);
    });
  }
}

/** An assistant watches nothing, so it stores a file only if that is still new to the index, and still as it was. */
async function addShare<Data>(
  examiner: FileExaminer<Data>,
  database: Database,
  { root, share = [] }: StepRequest,
): Promise<StepResult> {
  const isNew = (path: string): boolean => !database.get('SELECT 1 FROM files WHERE path = ?', path);
  const stampAt = (path: string): string | undefined => {
    const stats = statIfPresent(join(root, path));
    return stats && stampOf(stats);
  };
  const examined: { path: string; stamp?: string; write?: Write }[] = [];
  for (const path of share) {
    if (isNew(path)) examined.push({ path, stamp: stampAt(path), write: await examiner.examine(path) });
  }
  database.transaction(() => {
    for (const { path, stamp, write } of examined) if (isNew(path) && stampAt(path) === stamp) write?.();
  });
  return { state: 'working', done: share.length, total: share.length };
}
