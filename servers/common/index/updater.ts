import { type CacheFile, type Context, type FileInventory, messageOf, ToolError } from '../../../sdk/authoring.js';
import { Assistants } from './assistants.js';
import type { Facet, StepRequest, StepResult } from './facet.js';

const defaultFileTimeoutMs = 30_000;
/** On top of a file's own time: for starting the process, and for looking at every file of a large tree. */
const stepAllowanceMs = 2000;
const scanMsPerFile = 2;
const maxCrashesWithoutFile = 2;

export interface Progress {
  readonly done: number;
  readonly total: number;
}

export interface Update {
  /** When it began, on the clock of `performance.now()`. */
  readonly startedAt: number;
  /** Resolves to the generation of the cache that is now current. */
  readonly finished: Promise<string>;
}

/** Drives one facet's worker for one workspace and one view of it. At most one update runs at a time. */
export class Updater {
  running?: Update;
  progress?: Progress;
  /** Unknown until the first listing. */
  withheld?: ReadonlySet<string>;
  isListingCutShort = false;
  private listed = 0;

  constructor(
    private readonly facet: Facet,
    private readonly cache: CacheFile,
  ) {}

  start(context: Context): Update {
    const assistants = new Assistants(context.workers, this.facet);
    const finished = this.update(context, assistants).finally(() => {
      assistants.stop();
      this.running = undefined;
      this.progress = undefined;
    });
    // No call may be waiting any more when it fails. The next one starts over, and hears of it then.
    finished.catch(() => {});
    this.running = { startedAt: performance.now(), finished };
    return this.running;
  }

  private async update({ fs, inventory, workers }: Context, assistants: Assistants): Promise<string> {
    const { facet, cache } = this;
    const { include, maxBytes, fileTimeoutMs = defaultFileTimeoutMs } = facet;
    const failures = new Failures(facet.name);
    let listing: FileInventory | undefined;
    for (;;) {
      const timeoutMs = fileTimeoutMs + stepAllowanceMs + this.listed * scanMsPerFile;
      const request: StepRequest = {
        root: fs.root,
        cache,
        include,
        maxBytes,
        leaseMs: timeoutMs,
        listing,
        culprits: failures.culprits,
      };
      const startedAt = performance.now();
      let file: string | undefined;
      let result: StepResult;
      try {
        result = await workers.run(facet.worker, 'updateIndex', request, {
          instance: `${cache.path} ${inventory.view}`,
          background: true,
          timeoutMs,
          onProgress: (path) => {
            file = path || undefined;
          },
        });
      } catch (error) {
        const tookTooLong = performance.now() - startedAt >= fileTimeoutMs;
        failures.add(file, error, tookTooLong ? `it took more than ${fileTimeoutMs / 1000} s` : undefined);
        listing = undefined;
        continue;
      }
      if (result.state === 'current') return result.generation;
      if (result.state === 'working') {
        this.progress = result;
        if (result.isBuilder && listing) assistants.start(request, listing.paths, result.total - result.done);
      }
      listing = result.state === 'needs-listing' ? this.remember(await inventory.list(include)) : undefined;
    }
  }

  private remember(listing: FileInventory): FileInventory {
    this.withheld = new Set(listing.withheld);
    this.isListingCutShort = listing.isCutShort;
    this.listed = listing.paths.length;
    return listing;
  }
}

/** Decides who is to blame for a lost worker. One crash may have another cause, so a file gets a second try. */
class Failures {
  readonly culprits = new Map<string, string>();
  private readonly suspects = new Set<string>();
  private withoutFile = 0;

  constructor(private readonly facetName: string) {}

  add(file: string | undefined, error: unknown, lateness: string | undefined): void {
    if (file === undefined || this.culprits.has(file)) {
      if (++this.withoutFile <= maxCrashesWithoutFile) return;
      throw new ToolError(`The ${this.facetName} index could not be updated: ${messageOf(error)}`);
    }
    if (lateness || this.suspects.has(file)) this.culprits.set(file, lateness ?? 'it crashed the indexer');
    this.suspects.add(file);
  }
}
