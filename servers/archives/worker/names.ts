import { isAscii, isUtf8 } from 'node:buffer';
import { ToolError } from '../../../sdk/errors.js';
import type { Entry } from '../archive.js';
import type { Header, StoredName } from './member.js';
import { guessEncoding } from './name-encoding.js';

const sampleSize = 200;

/** Turns stored names into text. It has to be shown them first, since one name says little about its encoding. */
export class Names {
  guessedEncoding?: string;
  private readonly sample: Buffer[] = [];
  private decodeBytes = (bytes: Buffer): string => bytes.toString();

  constructor(private readonly format: string) {}

  observe({ name, target }: Header): void {
    for (const stored of [name, target]) {
      if (Buffer.isBuffer(stored) && !isAscii(stored) && this.sample.length < sampleSize) this.sample.push(stored);
    }
  }

  async settle(given: string | undefined): Promise<void> {
    const legacy = this.sample.filter((name) => !isUtf8(name));
    if (given === undefined && legacy.length === 0) return;
    const { default: iconv } = await import('iconv-lite');
    const encoding = given ?? guessEncoding(legacy, iconv);
    if (!iconv.encodingExists(encoding) || iconv.decode(Buffer.from('a/1.'), encoding) !== 'a/1.')
      throw new ToolError(
        `${given} is no encoding for names. Try utf-8, gbk, shift_jis, big5, euc-kr, cp866 or cp437.`,
        'invalid',
      );
    if (given === undefined) this.guessedEncoding = encoding;
    // A few names of a legacy archive are valid UTF-8 by chance.
    const isMixed = given === undefined && legacy.length * 2 <= this.sample.length;
    this.decodeBytes = (bytes) => (isMixed && isUtf8(bytes) ? bytes.toString() : iconv.decode(bytes, encoding));
  }

  entryOf({ name: stored, kind, size, target, obstacle }: Header): Entry {
    // Some Windows programs write backslashes. Only after decoding is one told from half a Japanese character.
    const hasWindowsPaths = this.format === 'zip' || process.platform === 'win32';
    const name = hasWindowsPaths ? this.decode(stored).replaceAll('\\', '/') : this.decode(stored);
    return { name, kind: name.endsWith('/') ? 'dir' : kind, size, target: target && this.decode(target), obstacle };
  }

  private decode(stored: StoredName): string {
    return typeof stored === 'string' ? stored : this.decodeBytes(stored);
  }
}
