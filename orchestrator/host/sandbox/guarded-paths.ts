import { type Dirent, existsSync, readdirSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { HiddenPath } from '../../../policy/sandbox-profiles.js';
import { ToolError } from '../../../sdk/errors.js';
import type { Area } from '../files/area.js';
import type { Place } from '../files/wall.js';

/** Each takes a mount, and bubblewrap reads at most 9,000 arguments. */
const maxGuardedPaths = 1000;
const foldersPerTurn = 100;

export interface GuardedPaths {
  /** What the call may not read: denied files, key files and Gezel's home. Also sockets, which lead out. */
  readonly hidden: readonly HiddenPath[];
  /** What `mayWrite` refused. */
  readonly readOnly: readonly string[];
}

/** Walks the workspace for what a program with raw access to it has to be kept from. Paths come back absolute. */
export async function findGuardedPaths(
  area: Area,
  signal: AbortSignal,
  mayWrite?: (realPath: string) => boolean,
): Promise<GuardedPaths> {
  const hidden: HiddenPath[] = [];
  const readOnly: string[] = [];
  const folders = [{ place: area.wall.locate('.'), isWritable: true }];
  for (let visited = 0, folder = folders.pop(); folder; folder = folders.pop()) {
    const entries = entriesOf(folder.place);
    // A folder that cannot be listed could still hold a denied file.
    if (!entries && existsSync(folder.place.absolute)) hidden.push({ path: folder.place.absolute, isFolder: true });
    for (const entry of entries ?? []) {
      // What a link leads to is judged where it lies, and is absent if it lies outside.
      if (entry.isSymbolicLink()) continue;
      const place = area.wall.entryOf(folder.place, entry.name);
      const isFolder = entry.isDirectory();
      if (!(isFolder || entry.isFile()) || !area.shows(isFolder ? 'look' : 'read', place)) {
        hidden.push({ path: place.absolute, isFolder });
        continue;
      }
      const isWritable = folder.isWritable && (mayWrite?.(place.realPath) ?? true);
      if (folder.isWritable && !isWritable) readOnly.push(place.absolute);
      if (isFolder && !/(^|\/)\.git\/objects$/.test(place.realPath)) folders.push({ place, isWritable });
    }
    if (hidden.length + readOnly.length > maxGuardedPaths) {
      throw new ToolError(
        `More than ${maxGuardedPaths} separate files here are key files or under a path rule, which is more than the sandbox can mask. The user can deny their folders whole in policy.json.`,
      );
    }
    if (++visited % foldersPerTurn === 0) await nextTurn(undefined, { signal });
  }
  return { hidden, readOnly };
}

function entriesOf({ absolute }: Place): Dirent[] | undefined {
  try {
    return readdirSync(absolute, { withFileTypes: true });
  } catch {
    return undefined;
  }
}
