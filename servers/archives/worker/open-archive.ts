import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { codeOf, messageOf, ToolError } from '../../../sdk/errors.js';
import type { ArchiveRequest } from '../archive.js';
import { FileSource, readFrom, StreamSource } from './byte-source.js';
import { compressions } from './decompression.js';
import type { Archive } from './member.js';
import { blockBytes, startsTar, tarMembers } from './tar.js';
import { openZip } from './zip.js';

/** Should the file be swapped after it was checked, these flags refuse a link and do not wait on a pipe. */
const openFlags = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

const emptyTarBytes = 20 * blockBytes;

/** Each by its first bytes, in hexadecimal. */
const unsupported = { '377abcaf271c': '7z', '526172211a07': 'RAR', '28b52ffd': 'Zstandard', '04224d18': 'LZ4' };
const supported = 'Only zip and tar (plain, gz, bz2, xz) can be read.';

/** The format goes by the content, not the name. Whatever a decoder throws means that the file is damaged. */
export async function withArchive<Result>(
  { path, absolute }: ArchiveRequest,
  signal: AbortSignal,
  work: (archive: Archive, stamp: string) => Promise<Result>,
): Promise<Result> {
  const descriptor = openSync(absolute, openFlags);
  let source: StreamSource | undefined;
  try {
    const { ino, size, mtimeMs, ctimeMs } = fstatSync(descriptor);
    const stamp = [ino, size, mtimeMs, ctimeMs].join(' ');
    const start = Buffer.alloc(Math.min(size, blockBytes));
    readSync(descriptor, start, 0, start.length, 0);
    // An empty tar is all zeros, but so is the start of a disk image.
    if ((start.some(Boolean) || size <= emptyTarBytes) && (await startsTar(start))) {
      return await work({ format: 'tar', members: tarMembers(new FileSource(descriptor, size)) }, stamp);
    }
    const magic = start.toString('hex', 0, 8);
    if (magic.startsWith('504b')) return await work(await openZip(descriptor, size), stamp);

    const compression = compressions.find((other) => magic.startsWith(other.magic));
    if (!compression) {
      const [, format] = Object.entries(unsupported).find(([other]) => magic.startsWith(other)) ?? [];
      const what = size === 0 ? 'empty' : format ? `in the ${format} format` : 'not an archive';
      throw new ToolError(`${path} is ${what}. ${supported}`, 'invalid');
    }
    source = new StreamSource(compression.decompress(new FileSource(descriptor, size).pieces(size)), signal);
    const first = await readFrom(source, blockBytes);
    if (!(await startsTar(first)))
      throw new ToolError(
        `${path} is one compressed file (${compression.suffix}), not a tar archive. ${supported}`,
        'invalid',
      );
    source.unread(first);
    return await work({ format: `tar.${compression.suffix}`, members: tarMembers(source) }, stamp);
  } catch (error) {
    if (codeOf(error) === 'ENOSPC')
      throw new ToolError("The disk that holds Gezel's home is full. Free some space and try again.");
    if (signal.aborted || error instanceof ToolError || Object(error).syscall) throw error;
    throw new ToolError(`${path} is damaged or incomplete (${messageOf(error).split('\n')[0]}). Get a fresh copy.`);
  } finally {
    await source?.close();
    closeSync(descriptor);
  }
}
