import { isUtf8 } from 'node:buffer';
import type { Header as TarHeader } from 'tar/header';
import type { Pax } from 'tar/pax';
import { readFrom, type Source } from './byte-source.js';
import type { Header, Member, StoredName } from './member.js';

export const blockBytes = 512;
const maxExtensionBytes = 1024 * 1024;
/** Writers pad the end to a whole record. Reading past that reaches the compressor's checksum. */
const maxPaddingBytes = 16 * 1024 * 1024;

const kinds: Readonly<Record<string, Header['kind']>> = {
  File: 'file',
  OldFile: 'file',
  ContiguousFile: 'file',
  Directory: 'dir',
  GNUDumpDir: 'dir',
  SymbolicLink: 'link',
  Link: 'hardlink',
};

/** What the headers before an entry's own say about it. */
interface Extensions {
  pax?: Pax;
  name?: StoredName;
  target?: StoredName;
  isSparse?: boolean;
}

export async function startsTar(block: Buffer): Promise<boolean> {
  // A zip starts so too, and its reader need not pay for loading this one.
  if (block.length < blockBytes || block.toString('latin1', 0, 4) === 'PK\x03\x04') return false;
  const { Header } = await import('tar/header');
  try {
    const { cksumValid, nullBlock } = new Header(block);
    return cksumValid || nullBlock;
  } catch {
    return false;
  }
}

/** The package's own parser reads every name as UTF-8, which loses the bytes of older ones. So it decodes only the headers. */
export async function* tarMembers(source: Source): AsyncGenerator<Member> {
  const [{ Header }, { Pax }] = await Promise.all([import('tar/header'), import('tar/pax')]);
  let extensions: Extensions = {};
  for (let block = await readFrom(source, blockBytes); block.length > 0; block = await readFrom(source, blockBytes)) {
    if (block.length < blockBytes) throw new Error('unexpected end of file');
    const header = new Header(block, 0, extensions.pax);
    if (header.nullBlock) break;
    if (!header.cksumValid) throw new Error('a header has the wrong checksum');
    const { type, size = 0 } = header;
    if (type === 'SparseFile') await skipSparseMap(source, block);
    let unread = Math.ceil(size / blockBytes) * blockBytes;
    const content = async function* (): AsyncGenerator<Buffer> {
      let length = 0;
      for await (const piece of source.pieces(size)) {
        length += piece.length;
        unread -= piece.length;
        yield piece;
      }
      if (length < size) throw new Error('unexpected end of file');
    };

    if (/ExtendedHeader|Long/.test(type)) {
      if (size > maxExtensionBytes) throw new Error('a header is too long');
      const body = await readFrom({ pieces: content }, size);
      if (/LongLink/.test(type)) extensions.target = untilNul(body);
      else if (/LongPath/.test(type)) extensions.name = untilNul(body);
      else if (type !== 'GlobalExtendedHeader') extensions = { ...extensions, ...paxExtensions(body, Pax.parse) };
    } else {
      if (type !== 'TapeVolumeHeader') yield { header: headerOf(header, block, extensions), content };
      extensions = {};
    }
    if ((await source.skip(unread)) < unread) throw new Error('unexpected end of file');
  }
  await source.skip(maxPaddingBytes);
}

function headerOf({ type, size = 0, mode = 0, mtime }: TarHeader, block: Buffer, extensions: Extensions): Header {
  const kind = kinds[type];
  const prefix =
    block.toString('latin1', 257, 263) === 'ustar\0' ? untilNul(block.subarray(345, 500)) : Buffer.alloc(0);
  const name = untilNul(block.subarray(0, 100));
  const isSparse = extensions.isSparse || type === 'SparseFile';
  return {
    kind: kind ?? 'file',
    name: extensions.name ?? (prefix.length > 0 ? Buffer.concat([prefix, Buffer.from('/'), name]) : name),
    target:
      kind === 'link' || kind === 'hardlink' ? (extensions.target ?? untilNul(block.subarray(157, 257))) : undefined,
    size: kind === 'file' ? size : 0,
    isExecutable: (mode & 0o100) !== 0,
    modified: mtime,
    obstacle: isSparse ? 'is a sparse file' : kind ? undefined : 'is a device, a pipe or another special file',
  };
}

/** Names in these records should be UTF-8, but some writers copy the bytes that they found. */
function paxExtensions(body: Buffer, parse: (text: string) => Pax): Extensions {
  const records = body.toString('latin1');
  const nameAt = (key: string): StoredName | undefined => {
    const found = records.match(new RegExp(`(?:^|\n)(\\d+) ${key}=`));
    if (found?.index === undefined) return undefined;
    const recordStart = found.index + (found[0].startsWith('\n') ? 1 : 0);
    const bytes = Buffer.from(body.subarray(found.index + found[0].length, recordStart + Number(found[1]) - 1));
    return isUtf8(bytes) ? bytes.toString() : bytes;
  };
  const [name, target] = [nameAt('GNU.sparse.name') ?? nameAt('path'), nameAt('linkpath')];
  return {
    pax: parse(body.toString()),
    isSparse: / GNU\.sparse\./.test(records),
    ...(name && { name }),
    ...(target && { target }),
  };
}

/** Each part of the map ends with a flag that says whether another follows. */
async function skipSparseMap(source: Source, header: Buffer): Promise<void> {
  for (let continues = header[482]; continues; ) continues = (await readFrom(source, blockBytes))[504];
}

function untilNul(bytes: Buffer): Buffer {
  const end = bytes.indexOf(0);
  return end === -1 ? bytes : bytes.subarray(0, end);
}
