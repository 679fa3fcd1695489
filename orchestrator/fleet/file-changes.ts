import { lstatSync, mkdirSync, readFileSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ToolError } from '../../sdk/errors.js';
import { formatBytes } from '../../sdk/wording.js';
import { Wall } from '../host/files/wall.js';

export interface FileState {
  readonly kind: 'file' | 'executable' | 'link';
  /** In base64: the bytes, or a link's target. */
  readonly content: string;
}

/** A missing state is a missing file. */
export interface FileChange {
  readonly path: string;
  readonly before?: FileState;
  readonly after?: FileState;
}

export function requireFit(bytes: number, maxBytes: number, what: string): void {
  if (bytes > maxBytes)
    throw new ToolError(
      `${what} hold ${formatBytes(bytes)}, and at most ${formatBytes(maxBytes)} can travel between hub and worker. Name large files in .gitignore.`,
    );
}

/** With the contents before. */
export function bytesIn(changes: readonly FileChange[]): number {
  const states = changes.flatMap(({ before, after }) => [before, after]);
  return states.reduce((total, state) => total + Buffer.byteLength(state?.content ?? '', 'base64'), 0);
}

/** Each path as it is now. It refuses before reading anything if they hold more than `maxBytes`. */
export function readChanges(folder: string, paths: readonly string[], maxBytes: number, what: string): FileChange[] {
  const found = paths.map((path) => ({ path, stats: lstatOrNothing(join(folder, path)) }));
  const bytes = found.reduce((total, { stats }) => total + (stats?.isFile() ? stats.size : 0), 0);
  requireFit(bytes, maxBytes, what);
  return found.map(({ path, stats }) => {
    const absolute = join(folder, path);
    if (stats?.isSymbolicLink()) return { path, after: { kind: 'link', content: readlinkSync(absolute, 'base64') } };
    if (!stats?.isFile()) return { path };
    return {
      path,
      after: { kind: stats.mode & 0o100 ? 'executable' : 'file', content: readFileSync(absolute, 'base64') },
    };
  });
}

/** For a worker's own checkout. The user's workspace is changed only through the pipeline. */
export function writeChanges(folder: string, changes: readonly FileChange[]): void {
  const wall = new Wall(folder, 'the checkout');
  const placeOf = (path: string): string => wall.locate(path, { noFollow: true }).absolute;
  for (const { path } of changes) if (lstatOrNothing(placeOf(path))) rmSync(placeOf(path), { recursive: true });
  for (const { path, after } of changes) {
    if (!after) continue;
    const [absolute, bytes] = [placeOf(path), Buffer.from(after.content, 'base64')];
    mkdirSync(dirname(absolute), { recursive: true });
    if (after.kind === 'link') symlinkSync(bytes, absolute);
    else writeFileSync(absolute, bytes, { mode: after.kind === 'executable' ? 0o777 : 0o666 });
  }
}

/** Several steps' changes as one. */
export function combined(changes: readonly FileChange[]): FileChange[] {
  const byPath = new Map<string, FileChange>();
  for (const change of changes)
    byPath.set(change.path, { ...change, before: (byPath.get(change.path) ?? change).before });
  return [...byPath.values()].filter(({ before, after }) => before?.content !== after?.content);
}

function lstatOrNothing(path: string): import('node:fs').Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}
