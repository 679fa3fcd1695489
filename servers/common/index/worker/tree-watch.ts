import { type Dirent, type FSWatcher, readdirSync, readFileSync, statfsSync, watch } from 'node:fs';
import { join, posix } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import ignore from 'ignore';
import { codeOf } from '../../../../sdk/authoring.js';

/** The kernel's queue holds 16,384 events by default and then drops some, of which Node says nothing. */
const maxTrustedEvents = 4000;
const maxFolders = 20_000;
/** For what no watch reports: ignore files outside the tree, and writes through a hard link or a memory map. */
const maxTrustedMs = 60_000;

export const ignoreFiles = ['.gitignore', '.ignore', '.rgignore'];
export const unlistedFolders = ['.git', '.hg', '.svn', 'node_modules', 'bower_components', '.venv', '__pycache__'];

/** NFS, SMB (three kinds), 9p, FUSE and VirtualBox: another machine's writes raise no event here. */
const sharedFileSystems = [0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x01021997, 0x65735546, 0x786f4256];

interface IgnoreLayer {
  /** Empty, or ending in a slash. */
  readonly prefix: string;
  readonly rules: ignore.Ignore;
}

/**
 * Tells which paths changed, without walking the tree. Only Linux queues an event before the write returns; other
 * systems report it some time later, so there this never claims to know.
 */
export class TreeWatch {
  private readonly watchers = new Map<string, FSWatcher>();
  private changed = new Set<string>();
  private events = 0;
  private trustedUntil = 0;

  constructor(private readonly root: string) {}

  /** The paths that changed since the last call, or nothing if any might have. */
  async takeChanges(): Promise<ReadonlySet<string> | undefined> {
    // Two turns, so that the event loop has polled since the question arrived.
    await nextTurn();
    await nextTurn();
    const { changed, events } = this;
    this.changed = new Set();
    this.events = 0;
    if (events > maxTrustedEvents) this.stop();
    return performance.now() < this.trustedUntil ? changed : undefined;
  }

  /** Call it before listing the files, so that no change falls between the two. */
  restart(): void {
    this.stop();
    this.changed.clear();
    if (process.platform !== 'linux' || sharedFileSystems.includes(statfsSync(this.root).type)) return;
    this.trustedUntil = performance.now() + maxTrustedMs;
    this.watchTree('', []);
  }

  /** The listing has the last word on what is ignored, so each folder in it is watched. */
  include(paths: readonly string[]): void {
    for (const folder of new Set(paths.map((path) => path.slice(0, path.lastIndexOf('/') + 1)))) {
      if (!this.watchers.has(folder)) this.watchFolder(folder);
    }
  }

  private watchTree(prefix: string, outer: readonly IgnoreLayer[]): void {
    if (!this.watchFolder(prefix)) return;
    const entries = entriesOf(join(this.root, prefix));
    const own = entries.filter((entry) => entry.isFile() && ignoreFiles.includes(entry.name));
    const texts = own.map(({ name }) => textOf(join(this.root, prefix, name)));
    const rules = own.length > 0 && ignore({ ignorecase: false, allowRelativePaths: true }).add(texts.join('\n'));
    const layers = rules ? [{ prefix, rules }, ...outer] : outer;
    for (const entry of entries) {
      if (!entry.isDirectory() || unlistedFolders.includes(entry.name)) continue;
      const folder = `${prefix}${entry.name}/`;
      if (!isIgnored(folder, layers)) this.watchTree(folder, layers);
    }
  }

  private watchFolder(prefix: string): boolean {
    if (this.watchers.size >= maxFolders) this.stop();
    if (this.trustedUntil === 0) return false;
    try {
      const watcher = watch(join(this.root, prefix), { persistent: false }, (_event, name) => this.note(prefix, name));
      this.watchers.set(
        prefix,
        watcher.on('error', () => this.stop()),
      );
      return true;
    } catch (error) {
      if (!['ENOENT', 'ENOTDIR', 'EACCES'].includes(codeOf(error) ?? '')) this.stop();
      return false;
    }
  }

  private note(prefix: string, name: string | null): void {
    // An event about the root itself, such as its removal, comes under its own name.
    const isAboutRoot = prefix === '' && name === posix.basename(this.root);
    if (name === null || isAboutRoot || this.watchers.has(`${prefix}${name}/`)) this.trustedUntil = 0;
    else if (++this.events <= maxTrustedEvents) this.changed.add(prefix + name);
  }

  private stop(): void {
    this.trustedUntil = 0;
    for (const watcher of this.watchers.values()) watcher.close();
    this.watchers.clear();
  }
}

function isIgnored(folder: string, layers: readonly IgnoreLayer[]): boolean {
  for (const { prefix, rules } of layers) {
    const { ignored, unignored } = rules.test(folder.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** A folder that is gone or closed has nothing to watch. */
function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}
