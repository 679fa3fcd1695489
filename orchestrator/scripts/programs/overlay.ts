import { lstatSync, mkdirSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import * as z from 'zod';
import type { Overlay } from '../../../policy/sandbox-profiles.js';
import { lstatIfPresent } from '../../host/files/system-errors.js';
import { filesOfProgram, type OsWall, runToEnd } from '../../host/sandbox/os-wall.js';
import { withScratchFolder } from '../scratch-folder.js';

/** What a program did to the workspace. Paths are from its root. */
export interface StagedChanges {
  readonly written: readonly { readonly path: string; readonly size: number; readonly mode: number }[];
  readonly removed: readonly string[];
  /** New folders. */
  readonly folders: readonly string[];
}

/** By workspace, since it depends on the file systems of both that and the temporary folder. */
const probes = new Map<string, Promise<boolean>>();

const listFolders = `const fs = require('fs');
  console.log(JSON.stringify(JSON.parse(fs.readFileSync(0, 'utf8')).map((folder) => fs.readdirSync(folder))));`;

export function overlayIn(scratch: string, folder: string): Overlay {
  const [upper, work] = [join(scratch, 'upper'), join(scratch, 'work')];
  for (const path of [upper, work]) mkdirSync(path);
  return { folder, upper, work };
}

/** It takes bubblewrap 0.11, and a kernel that lets a user mount an overlay. */
export function canStage(wall: OsWall, root: string): Promise<boolean> {
  if (wall.kind !== 'bubblewrap') return Promise.resolve(false);
  const probe =
    probes.get(root) ??
    withScratchFolder((scratch) => nodeOver(wall, overlayIn(scratch, root), ['--version'])).then(
      () => true,
      () => false,
    );
  probes.set(root, probe);
  return probe;
}

export async function stagedChanges(wall: OsWall, overlay: Overlay): Promise<StagedChanges> {
  const written: StagedChanges['written'][number][] = [];
  const removed: string[] = [];
  const folders: string[] = [];
  const entered: { path: string; names: string[] }[] = [];
  const waiting = [{ folder: '.', isNew: false }];
  for (const { folder, isNew } of waiting) {
    for (const name of readdirSync(join(overlay.upper, folder))) {
      const path = posix.join(folder, name);
      const staged = lstatSync(join(overlay.upper, path));
      const old = isNew ? undefined : lstatIfPresent(join(overlay.folder, path));
      const isSameKind = (old?.isFile() && staged.isFile()) || (old?.isDirectory() && staged.isDirectory());
      // A deleted entry shows as a device.
      if (old && !isSameKind) removed.push(path);
      if (staged.isFile()) written.push({ path, size: staged.size, mode: staged.mode & 0o777 });
      if (!staged.isDirectory()) continue;
      waiting.push({ folder: path, isNew: !isSameKind });
      if (isSameKind) entered.push({ path, names: readdirSync(join(overlay.folder, path)) });
      else folders.push(path);
    }
  }
  return { written, folders, removed: [...new Set([...removed, ...(await emptiedOut(wall, overlay, entered))])] };
}

/**
 * A folder that was deleted and made again hides its old entries through an extended attribute, which Node cannot
 * read. So the overlay is mounted once more, to see what is left.
 */
async function emptiedOut(
  wall: OsWall,
  overlay: Overlay,
  folders: readonly { path: string; names: string[] }[],
): Promise<string[]> {
  if (folders.length === 0) return [];
  const printed = await nodeOver(wall, overlay, ['-e', listFolders], JSON.stringify(folders.map(({ path }) => path)));
  const listings = z.array(z.array(z.string())).length(folders.length).parse(JSON.parse(printed));
  return folders.flatMap(({ path, names }, index) => {
    const left = new Set(listings[index]);
    return names.filter((name) => !left.has(name)).map((name) => posix.join(path, name));
  });
}

function nodeOver(wall: OsWall, overlay: Overlay, args: readonly string[], input?: string): Promise<string> {
  const program = process.execPath;
  const confinement = { cwd: overlay.folder, readable: filesOfProgram(program), writable: [], overlay };
  return runToEnd(wall.confine({ program, args }, confinement), input);
}
