import { lstatSync, type Stats } from 'node:fs';
import { codeOf, ToolError } from '../../../sdk/errors.js';

const advice: Readonly<Record<string, string>> = {
  EACCES: 'the operating system denies access. Check its permissions',
  EPERM: 'the operating system does not permit it. Check its permissions, and whether another program has it open',
  EBUSY: 'another program has it open. Close that and try again',
  ENOSPC: 'the disk is full. Free some space and try again',
  EDQUOT: 'the disk quota is used up. Free some space and try again',
  EROFS: 'the file system is read-only',
  EXDEV: 'the destination is on another disk. Copy it there, then delete the original',
  ENAMETOOLONG: 'the name is too long',
};

/** Rewords a system error for the caller. Other errors pass unchanged. */
export function explainSystemError(error: unknown, action: string): unknown {
  const reason = advice[codeOf(error) ?? ''];
  return reason ? new ToolError(`Cannot ${action}: ${reason}.`) : error;
}

/** Undefined if nothing is there, also where a file stands in place of a parent folder. */
export function lstatIfPresent(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return undefined;
    throw explainSystemError(error, `look at ${path}`);
  }
}

export function describeKind(stats: Stats): string {
  if (stats.isDirectory()) return 'a folder';
  if (stats.isFile()) return 'a file';
  if (stats.isSymbolicLink()) return 'a symbolic link';
  if (stats.isFIFO()) return 'a FIFO (named pipe)';
  return stats.isSocket() ? 'a socket' : 'a device';
}
