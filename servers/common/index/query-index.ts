import { type CacheFile, type Context, count, type Database, ToolError } from '../../../sdk/authoring.js';
import { gapNotes } from '../text/search-report.js';
import type { Facet } from './facet.js';
import indexSettings from './index.settings.js';
import { generationOf, indexSchema } from './schema.js';
import { type Update, Updater } from './updater.js';

/** What a query waits at least, so that files that just changed get their turn in a long build. */
const shortestWaitMs = 1500;
const progressEveryMs = 500;
const maxNamedProblems = 3;
const maxAttempts = 3;

/** A facet's tables, as one call may see them. */
export interface Index {
  /** The facet's own tables, and `files (id, path, size, modified, hash, problem)`. */
  readonly database: Database;
  /** False while a build is still under way. */
  readonly isComplete: boolean;
  /** Whether a file may be counted or ranked. It is cheap. */
  covers(path: string): boolean;
  /** Whether something from a file may be shown. Ask for each hit that is; the call's record then names the file. */
  shows(path: string): boolean;
  /** Lines to end a reply with: that a build is under way, and which files are left out. */
  notes(): string[];
}

/** By cache file and view. They outlive calls, since a build does. */
const updaters = new Map<string, Updater>();

/**
 * Brings a facet up to date, then runs `read` on it. If that takes longer than `index.waitSeconds`, the build goes on
 * and `read` gets what is there. `read` runs again if the cache proves damaged. The tool must declare `read('.')`.
 */
export async function queryIndex<Result>(
  context: Context,
  facet: Facet,
  read: (index: Index) => Result | Promise<Result>,
): Promise<Result> {
  const cache = cacheFileOf(context, facet);
  const key = `${cache.path} ${context.inventory.view}`;
  const updater = updaters.get(key) ?? new Updater(facet, cache);
  updaters.set(key, updater);

  for (let attempt = 0; attempt < maxAttempts; attempt++) {
    const generation = await catchUp(context, facet, updater);
    const answer = await context.databases.use(cache, async (database) => {
      const isComplete = generation !== undefined;
      if (isComplete && generationOf(database) !== generation) return undefined;
      return { result: await read(indexOf({ context, facet, updater, database, isComplete })) };
    });
    if (answer) return answer.result;
  }
  throw new ToolError(`The ${facet.name} index keeps being lost. Check the disk that holds ${cache.path}.`);
}

export function cacheFileOf({ databases }: Context, { name, schema, revision }: Facet): CacheFile {
  return databases.cacheFile({ name: `index-${name}`, scope: 'workspace', schema: indexSchema + schema, revision });
}

/** The generation that is current, or nothing if the wait ran out first. */
async function catchUp(context: Context, facet: Facet, updater: Updater): Promise<string | undefined> {
  const askedAt = performance.now();
  const waitMs = context.settings.section(indexSettings).waitSeconds * 1000;
  const deadline = Math.max(
    (updater.running?.startedAt ?? askedAt) + waitMs,
    askedAt + Math.min(waitMs, shortestWaitMs),
  );
  const report = (): void => {
    const { done, total } = updater.progress ?? {};
    context.progress(`Building the ${facet.name} index`, done, total);
  };
  for (;;) {
    const update = updater.running ?? updater.start(context);
    const generation = await waitFor(update, deadline, report);
    // An update that began before this call may have missed a change that this call must see.
    if (generation === undefined || update.startedAt >= askedAt) return generation;
    context.signal.throwIfAborted();
  }
}

function waitFor(update: Update, deadline: number, report: () => void): Promise<string | undefined> {
  const reporter = setInterval(report, progressEveryMs);
  let timer: NodeJS.Timeout | undefined;
  const expiry = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), deadline - performance.now());
  });
  return Promise.race([update.finished, expiry]).finally(() => {
    clearInterval(reporter);
    clearTimeout(timer);
  });
}

interface Reading {
  readonly context: Context;
  readonly facet: Facet;
  readonly updater: Updater;
  readonly database: Database;
  readonly isComplete: boolean;
}

function indexOf(reading: Reading): Index {
  const { context, updater, database, isComplete } = reading;
  const { fs } = context;
  const { withheld, isListingCutShort } = updater;
  const covers = (path: string): boolean => withheld?.has(path) === false;
  return {
    database,
    isComplete,
    covers,
    shows: (path) => covers(path) && fs.shows(path),
    notes: () => [
      ...buildNote(reading),
      ...(isListingCutShort ? ['[The workspace is too large to list, so part of it is not indexed.]'] : []),
      ...gapNotes({ withheld: withheld?.size ?? 0, unreadable: [], timedOut: false }),
      ...problemNote(database, (path) => covers(path) && fs.shows(path, 'look')),
    ],
  };
}

function buildNote({ facet, updater: { progress }, isComplete }: Reading): string[] {
  if (isComplete) return [];
  const extent = progress ? ` (${progress.done} of ${count(progress.total, 'file')})` : '';
  return [`[The ${facet.name} index is still being built${extent}, so this may be incomplete. Ask again shortly.]`];
}

function problemNote(database: Database, isVisible: (path: string) => boolean): string[] {
  const files = database
    .all<{ path: string; problem: string }>('SELECT path, problem FROM files WHERE problem IS NOT NULL ORDER BY path')
    .filter(({ path }) => isVisible(path));
  if (files.length === 0) return [];
  const named = files.slice(0, maxNamedProblems).map(({ path, problem }) => `${path} (${problem})`);
  const rest = files.length > named.length ? ` and ${files.length - named.length} more` : '';
  return [`[Not indexed: ${named.join(', ')}${rest}.]`];
}
