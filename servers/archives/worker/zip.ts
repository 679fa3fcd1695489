import { readSync } from 'node:fs';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { FileSource } from './byte-source.js';
import { type Archive, type Header, longestName, type Member, type StoredName } from './member.js';

const utf8Flag = 0x800;
const unicodePathField = 0x7075;
const [typeMask, linkType, folderType] = [0o170000, 0o120000, 0o040000];
const methodNames: Readonly<Record<number, string>> = {
  9: 'Deflate64',
  12: 'bzip2',
  14: 'LZMA',
  93: 'Zstandard',
  95: 'xz',
};

/** Reads at once: an entry takes two small reads, and a trip through the thread pool costs several times as much. */
class ZipReader extends yauzl.RandomAccessReader {
  constructor(private readonly descriptor: number) {
    super();
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return Readable.from(new FileSource(this.descriptor, end, start).pieces(end - start), { objectMode: false });
  }

  override read(
    into: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null, read?: number) => void,
  ): void {
    process.nextTick(done, null, readSync(this.descriptor, into, offset, length, position));
  }
}

export async function openZip(descriptor: number, size: number): Promise<Archive> {
  const zip = await yauzl.fromRandomAccessReaderPromise(new ZipReader(descriptor), size, {
    decodeStrings: false,
    autoClose: false,
  });
  return { format: 'zip', total: zip.entryCount, members: membersOf(zip) };
}

async function* membersOf(zip: ZipFile): AsyncGenerator<Member> {
  for await (const entry of zip.eachEntry()) {
    const content = (): AsyncGenerator<Buffer> => contentOf(zip, entry);
    const header = headerOf(entry);
    // A link's content is its target.
    const target = header.kind === 'link' && !header.obstacle ? await buffer(content()) : undefined;
    yield { header: { ...header, target }, content };
  }
}

function headerOf(entry: Entry): Header {
  const mode = entry.externalFileAttributes >>> 16;
  const isFolder = entry.fileNameRaw.at(-1) === '/'.charCodeAt(0) || (mode & typeMask) === folderType;
  const isLink = (mode & typeMask) === linkType && entry.uncompressedSize <= longestName;
  return {
    name: nameOf(entry),
    kind: isFolder ? 'dir' : isLink ? 'link' : 'file',
    size: isFolder || isLink ? 0 : entry.uncompressedSize,
    isExecutable: (mode & 0o100) !== 0,
    modified: entry.getLastModDate(),
    obstacle: isFolder ? undefined : obstacleOf(entry),
  };
}

function nameOf({ generalPurposeBitFlag: flags, fileNameRaw, extraFields }: Entry): StoredName {
  const isUnicode = flags & utf8Flag || extraFields.some(({ id }) => id === unicodePathField);
  return isUnicode ? yauzl.getFileNameLowLevel(flags, fileNameRaw, extraFields, true) : Buffer.from(fileNameRaw);
}

function obstacleOf(entry: Entry): string | undefined {
  if (entry.isEncrypted()) return 'needs a password';
  if (entry.canDecodeFileData()) return undefined;
  return `is compressed with ${methodNames[entry.compressionMethod] ?? `method ${entry.compressionMethod}`}, which is not supported`;
}

/** The library stops an entry that outgrows its stated size, but leaves the checksum to us. */
async function* contentOf(zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  let checksum = 0;
  for await (const chunk of await zip.openReadStreamPromise(entry)) {
    checksum = crc32(chunk, checksum);
    yield chunk;
  }
  if (checksum !== entry.crc32) throw new Error(`${entry.fileNameRaw} has the wrong checksum`);
}
