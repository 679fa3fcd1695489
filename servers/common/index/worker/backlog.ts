import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import type { Database } from '../../../../sdk/authoring.js';
import type { StepRequest } from '../facet.js';
import { generationOf } from '../schema.js';
import { stampOf, statIfPresent } from './file-state.js';
import { ignoreFiles, TreeWatch, unlistedFolders } from './tree-watch.js';

/** Where nothing watches the tree, a long build lists it again this often. */
const relistEveryMs = 10_000;

/** Which files the index has yet to look at. */
export class Backlog {
  private readonly watch: TreeWatch;
  private readonly isWanted: (name: string) => boolean;
  private listed = new Set<string>();
  /** Taken from the end, where files that just changed are added. */
  private pending: string[] = [];
  private basis?: { readonly generation: string; readonly listedAt: number };
  private expectsListing = false;

  constructor(
    private readonly root: string,
    include: readonly string[],
  ) {
    this.watch = new TreeWatch(root);
    this.isWanted = picomatch([...include], { dot: true, nocase: true });
  }

  get size(): number {
    return this.pending.length;
  }

  get total(): number {
    return this.listed.size;
  }

  isListed(path: string): boolean {
    return this.listed.has(path);
  }

  take(): string | undefined {
    return this.pending.pop();
  }

  /** Forgets what is known, after a step that took files and did not store them. */
  reset(): void {
    this.basis = undefined;
  }

  /** Takes in what changed. False if that needs a listing, which the next request then brings. */
  async refresh(database: Database, { listing }: StepRequest): Promise<boolean> {
    if (listing && this.expectsListing) {
      this.compare(database, listing);
      this.basis = { generation: generationOf(database), listedAt: performance.now() };
      this.expectsListing = false;
      return true;
    }
    if (await this.follow(database)) return true;
    this.basis = undefined;
    this.expectsListing = true;
    this.watch.restart();
    return false;
  }

  private async follow(database: Database): Promise<boolean> {
    const { basis } = this;
    if (basis?.generation !== generationOf(database)) return false;
    const changes = await this.watch.takeChanges();
    if (!changes) return this.size > 0 && performance.now() - basis.listedAt < relistEveryMs;
    for (const path of changes) {
      if (this.listed.has(path) && !statIfPresent(join(this.root, path))?.isDirectory()) this.pending.push(path);
      else if (this.altersListing(path)) return false;
    }
    return true;
  }

  private altersListing(path: string): boolean {
    const name = posix.basename(path);
    if (ignoreFiles.includes(name) || this.isWanted(name) || this.isWanted(path)) return true;
    return !unlistedFolders.includes(name) && statIfPresent(join(this.root, path))?.isDirectory() === true;
  }

  /** Rows of withheld files stay, since another caller may be allowed to see them. */
  private compare(database: Database, listing: NonNullable<StepRequest['listing']>): void {
    this.watch.include(listing.paths);
    this.listed = new Set(listing.paths);
    const rows = database.all<{ path: string; stamp: string }>('SELECT path, stamp FROM files');
    const stamps = new Map(rows.map(({ path, stamp }) => [path, stamp]));
    const withheld = new Set(listing.withheld);
    const isStale = (path: string): boolean => {
      const stats = statIfPresent(join(this.root, path));
      return !stats || stampOf(stats) !== stamps.get(path);
    };
    this.pending = [
      ...listing.paths.filter((path) => !stamps.has(path)).reverse(),
      ...listing.paths.filter((path) => stamps.has(path) && isStale(path)),
      ...[...stamps.keys()].filter((path) => !this.listed.has(path) && !withheld.has(path)),
    ];
  }
}
