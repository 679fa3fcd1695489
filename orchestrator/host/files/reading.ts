import { closeSync, constants, openSync, readSync, type Stats } from 'node:fs';
import { ToolError } from '../../../sdk/errors.js';
import { chunkBytes, maxFileBytes } from '../../../sdk/files.js';
import { formatBytes } from '../../../sdk/wording.js';
import { describeKind, explainSystemError } from './system-errors.js';
import type { Place } from './wall.js';

/** Should the file be swapped after it was checked, these flags refuse a link and do not wait on a pipe. */
const openFlags = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

export function requireRegularFile(place: Place, stats: Stats): void {
  if (stats.isFile()) return;
  const advice = stats.isDirectory() ? ' Name a file in it; list_dir shows them.' : '';
  throw new ToolError(`${place.path} is ${describeKind(stats)}, not a regular file.${advice}`, 'invalid');
}

export function readWhole(place: Place, stats: Stats): Buffer {
  requireRegularFile(place, stats);
  if (stats.size > maxFileBytes) {
    const sizes = `${formatBytes(stats.size)}; the limit for editing or loading a whole file is ${formatBytes(maxFileBytes)}`;
    throw new ToolError(`${place.path} is ${sizes}. read_file and grep_files work at any size.`);
  }
  return Buffer.concat([...readChunks(place.absolute, stats.size)]);
}

/** Synchronous, because a trip through the thread pool costs several times what reading a source file does. */
export function* readChunks(path: string, expectedSize: number): Generator<Buffer> {
  let descriptor: number;
  try {
    descriptor = openSync(path, openFlags);
  } catch (error) {
    throw explainSystemError(error, `read ${path}`);
  }
  try {
    // A byte more than expected shows whether the file has grown, without a second read.
    let chunk = Buffer.allocUnsafe(Math.min(expectedSize + 1, chunkBytes));
    for (let [filled, total] = [0, 0]; ; ) {
      const read = readSync(descriptor, chunk, filled, chunk.length - filled, null);
      filled += read;
      total += read;
      if (filled < chunk.length && (read === 0 || total === expectedSize)) {
        yield chunk.subarray(0, filled);
        return;
      }
      if (filled === chunkBytes) {
        yield chunk;
        [chunk, filled] = [Buffer.allocUnsafe(chunkBytes), 0];
      } else if (filled === chunk.length) {
        chunk = Buffer.concat([chunk], chunkBytes);
      }
    }
  } finally {
    closeSync(descriptor);
  }
}
