import { closeSync, constants, lstatSync, openSync, readFileSync, realpathSync, type Stats } from 'node:fs';

/** File systems keep times in ticks of up to two seconds, within which a second write can go unnoticed. */
const settledMs = 2000;

export function statIfPresent(absolute: string): Stats | undefined {
  try {
    return lstatSync(absolute, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): string {
  return `${size} ${mtimeMs} ${ctimeMs} ${ino}`;
}

/** Empty for a file that was just written, so that its content is compared the next time. */
export function stampToKeep(stats: Stats): string {
  return Math.abs(Date.now() - stats.ctimeMs) < settledMs ? '' : stampOf(stats);
}

/** Refuses a path that has come to lead through a link since it was listed, and does not wait on a pipe. */
export function readListedFile(absolute: string): Buffer {
  if (realpathSync.native(absolute) !== absolute && process.platform === 'linux')
    throw new Error('it is behind a link');
  const descriptor = openSync(absolute, constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0));
  try {
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
