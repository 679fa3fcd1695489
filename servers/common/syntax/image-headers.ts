import type { SyntaxCheck } from './check-syntax.js';

interface ImageFormat {
  readonly name: string;
  readonly extension: RegExp;
  /** Matched against the first bytes, read as Latin-1. */
  readonly header: RegExp;
  isComplete(bytes: Buffer): boolean;
}

const formats: readonly ImageFormat[] = [
  {
    name: 'PNG',
    extension: /\.png$/i,
    header: /^\x89PNG\r\n.\n.{4}IHDR/s,
    isComplete: (bytes) => bytes.includes('IEND'),
  },
  {
    name: 'JPEG',
    extension: /\.jpe?g$/i,
    header: /^\xff\xd8\xff/,
    isComplete: (bytes) => bytes.includes(Buffer.of(0xff, 0xd9)),
  },
  { name: 'GIF', extension: /\.gif$/i, header: /^GIF8[79]a/, isComplete: (bytes) => bytes.at(-1) === 0x3b },
  {
    name: 'WebP',
    extension: /\.webp$/i,
    header: /^RIFF.{4}WEBP/s,
    isComplete: (bytes) => bytes.readUInt32LE(4) + 8 <= bytes.length,
  },
];

export function isImageName(path: string): boolean {
  return formats.some(({ extension }) => extension.test(path));
}

export function checkImage(path: string, bytes: Buffer): SyntaxCheck[] {
  const named = formats.find(({ extension }) => extension.test(path));
  const actual = formats.find(({ header }) => header.test(bytes.toString('latin1', 0, 32)));
  if (!named) return [];
  if (actual !== named) {
    const message = actual ? `the content is ${actual.name}; rename the file` : 'the content is not an image';
    return [{ name: `${named.name} header`, problem: { message } }];
  }
  const problem = named.isComplete(bytes) ? undefined : { message: 'the file is cut off before the end of the image' };
  return [{ name: `${named.name} header` }, { name: `${named.name} is complete`, problem }];
}
