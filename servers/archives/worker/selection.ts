import { posix } from 'node:path';
import { ToolError } from '../../../sdk/errors.js';
import { didYouMean, formatBytes, shorten } from '../../../sdk/wording.js';
import type { Entry, ExtractRequest } from '../archive.js';
import { describeSkipped, shown } from '../wording.js';
import { longestName } from './member.js';

/** An entry that will be written. */
export interface Chosen {
  readonly entry: Entry;
  /** From the output folder. */
  readonly path: string;
  /** The position of the member that has its content: its own, or for a hard link an earlier one's. */
  readonly contentAt: number;
}

export interface Selection {
  readonly chosen: readonly Chosen[];
  readonly skipped: readonly Entry[];
  readonly bytes: number;
}

/** Where a name leads from the output folder, or undefined if it leaves. `.` is the folder itself. */
export function pathInside(name: string): string | undefined {
  const climbs = (path: string): boolean => /^\.\.(\/|$)/.test(posix.normalize(path));
  // The archive may travel on to Windows, so its spellings count everywhere.
  if (/^([\\/]|[a-z]:)/i.test(name) || climbs(name) || climbs(name.replaceAll('\\', '/'))) return undefined;
  return posix.normalize(name).replace(/\/$/, '');
}

/** Throws where the extraction has to be refused. Of two entries with one path the later wins, as in tar. */
export function select(entries: readonly Entry[], request: ExtractRequest): Selection {
  const isWanted = wantedBy(request, entries);
  const files = new Map<string, Chosen>();
  const chosen = new Map<string, Chosen>();
  const skipped: Entry[] = [];
  for (const [position, entry] of entries.entries()) {
    const path = pathInside(entry.name);
    const source = entry.kind === 'hardlink' ? pathInside(entry.target ?? '') : path;
    if (path === undefined || source === undefined) {
      if (isWanted(entry))
        refuse(
          request,
          `its entry ${shown(entry.name)} would ${path ? `link to ${entry.target}, outside` : 'leave'} the output folder`,
        );
      continue;
    }
    const item =
      entry.kind === 'hardlink' ? copyOf(files.get(source), entry, path) : { entry, path, contentAt: position };
    if (item.entry.kind === 'file' && !item.entry.obstacle) files.set(path, item);
    if (path === '.' || !isWanted(entry)) continue;
    if (entry.name.length > longestName) refuse(request, `the name ${shorten(shown(entry.name), 80)} is too long`);
    const obstacle = item.entry.obstacle ?? linkObstacle(entry);
    if (obstacle) skipped.push({ ...entry, obstacle });
    else chosen.set(path, item);
  }

  const items = [...chosen.values()];
  if (skipped.length > 0 && items.every(({ entry }) => entry.kind === 'dir')) refuse(request, describeSkipped(skipped));
  const bytes = items.reduce((total, { entry }) => total + entry.size, 0);
  requireWithinLimits(request, countWithFolders(chosen.keys(), request.limits.maxEntries), bytes);
  return { chosen: items, skipped, bytes };
}

export function requireWithinLimits(request: ExtractRequest, entries: number, bytes: number): void {
  const { maxEntries, maxMegabytes } = request.limits;
  const maxBytes = maxMegabytes * 1024 ** 2;
  const [excess, setting] =
    entries > maxEntries
      ? [`${maxEntries} entries`, 'maxEntries']
      : bytes > maxBytes
        ? [formatBytes(maxBytes), 'maxMegabytes']
        : [];
  if (!excess) return;
  refuse(
    request,
    `it unpacks to more than the limit of ${excess}. Name a part in entries, or ask the user to raise archives.${setting} in settings.json`,
  );
}

function wantedBy(request: ExtractRequest, entries: readonly Entry[]): (entry: Entry) => boolean {
  if (!request.only) return () => true;
  const keyOf = (name: string): string => posix.normalize(name).replace(/\/$/, '').normalize('NFC');
  const keysAbove = ({ name }: Entry): string[] => withFolders(keyOf(name));
  const wanted = new Set(request.only.map(keyOf));
  const found = new Set(entries.flatMap((entry) => keysAbove(entry).filter((key) => wanted.has(key))));
  const absent = request.only.find((name) => !found.has(keyOf(name)));
  if (absent !== undefined) {
    const hint = didYouMean(
      absent,
      entries.map(({ name }) => name),
    );
    throw new ToolError(`${request.path} has no entry ${absent}.${hint || ' list_archive shows them.'}`, 'not-found');
  }
  return (entry) => keysAbove(entry).some((key) => wanted.has(key));
}

/** A hard link becomes a file of its own, so that editing one name never changes another. */
function copyOf(original: Chosen | undefined, link: Entry, path: string): Chosen {
  if (!original) return { entry: { ...link, obstacle: 'links to no file in the archive' }, path, contentAt: -1 };
  return { entry: { ...original.entry, name: link.name }, path, contentAt: original.contentAt };
}

function linkObstacle({ kind, target }: Entry): string | undefined {
  if (kind !== 'link') return undefined;
  if (!target || target.includes('\0')) return 'is a link with no usable target';
  return process.platform === 'win32' ? 'is a symbolic link, which Windows lets few users make' : undefined;
}

/** Folders need no entry of their own, and one name can hold thousands. It stops counting past `limit`. */
function countWithFolders(paths: Iterable<string>, limit: number): number {
  const all = new Set<string>();
  for (const path of paths) {
    for (const each of withFolders(path)) all.add(each);
    if (all.size > limit) break;
  }
  return all.size;
}

function withFolders(path: string): string[] {
  return [...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index)), path];
}

function refuse({ path }: ExtractRequest, problem: string): never {
  throw new ToolError(`Nothing was extracted from ${path}: ${problem}.`);
}
