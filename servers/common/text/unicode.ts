import { isUtf8 } from 'node:buffer';

/** How a file's bytes and its text map onto each other, exactly and in both directions. */
export interface Charset {
  readonly name: string;
  /** The byte order mark that the file starts with, or no bytes. */
  readonly bom: Buffer;
  decode(bytes: Buffer): string;
  encode(text: string): Buffer;
  /** For a file that is read in chunks. The text is for showing and need not map back. */
  streamDecoder(): { write(bytes: Buffer): string; end(): string | undefined };
}

const noBom = Buffer.alloc(0);
const utf8Bom = Buffer.from([0xef, 0xbb, 0xbf]);
const utf16LeBom = Buffer.from([0xff, 0xfe]);
const utf16BeBom = Buffer.from([0xfe, 0xff]);
const sampleBytes = 8192;

/** One well-formed multi-byte UTF-8 sequence, or one stray byte, in bytes read as Latin-1. */
const utf8Unit =
  /([\xc2-\xdf][\x80-\xbf]|\xe0[\xa0-\xbf][\x80-\xbf]|\xed[\x80-\x9f][\x80-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]{2}|\xf0[\x90-\xbf][\x80-\xbf]{2}|[\xf1-\xf3][\x80-\xbf]{3}|\xf4[\x80-\x8f][\x80-\xbf]{2})|[\x80-\xff]/g;

export const plainUtf8: Charset = utf8(noBom);

/** The Unicode encoding of these bytes; else `binary`, or `legacy` for text in some older encoding. */
export function detectUnicode(bytes: Buffer): Charset | 'binary' | 'legacy' {
  if (startsWith(bytes, utf8Bom)) return utf8(utf8Bom);
  if (startsWith(bytes, utf16LeBom)) return bytes[2] === 0 && bytes[3] === 0 ? 'binary' : utf16('le', utf16LeBom);
  if (startsWith(bytes, utf16BeBom)) return utf16('be', utf16BeBom);
  const sample = bytes.subarray(0, sampleBytes);
  if (sample.includes(0)) return guessUtf16(sample) ?? 'binary';
  return isUtf8(bytes) || isMostlyUtf8(bytes) ? plainUtf8 : 'legacy';
}

/** For configuration files: any Unicode encoding, with anything else taken as UTF-8 whose stray bytes are kept. */
export function decodeUnicode(bytes: Buffer): { text: string; encode(text: string): Buffer } {
  const detected = markedUtf32(bytes) ?? detectUnicode(bytes);
  const charset = typeof detected === 'string' ? plainUtf8 : detected;
  return {
    text: charset.decode(bytes.subarray(charset.bom.length)),
    encode: (text) => Buffer.concat([charset.bom, charset.encode(text)]),
  };
}

/** A stray byte travels through the text as a lone surrogate, U+DC00 plus its value, and comes back unchanged. */
function utf8(bom: Buffer): Charset {
  return {
    name: 'UTF-8',
    bom,
    decode(bytes) {
      if (isUtf8(bytes)) return bytes.toString('utf8');
      return bytes
        .toString('latin1')
        .replace(utf8Unit, (unit, whole) =>
          whole ? Buffer.from(unit, 'latin1').toString('utf8') : String.fromCharCode(0xdc00 + unit.charCodeAt(0)),
        );
    },
    encode(text) {
      if (text.isWellFormed()) return Buffer.from(text);
      const pieces = text.split(/([\udc80-\udcff])/u);
      return Buffer.concat(
        pieces.map((piece, index) => (index % 2 ? Buffer.of(piece.charCodeAt(0)) : Buffer.from(piece))),
      );
    },
    streamDecoder: () => streamDecoder('utf-8'),
  };
}

function utf16(order: 'le' | 'be', bom: Buffer): Charset {
  const ordered = (bytes: Buffer): Buffer => (order === 'le' ? bytes : Buffer.from(bytes).swap16());
  return {
    name: `UTF-16${order.toUpperCase()}`,
    bom,
    decode: (bytes) => ordered(bytes.subarray(0, bytes.length - (bytes.length % 2))).toString('utf16le'),
    encode: (text) => ordered(Buffer.from(text, 'utf16le')),
    streamDecoder: () => streamDecoder(`utf-16${order}`),
  };
}

/** PowerShell offers it. It counts only with its byte order mark. */
function markedUtf32(bytes: Buffer): Omit<Charset, 'streamDecoder'> | undefined {
  const mark = bytes.toString('hex', 0, 4);
  if ((mark !== 'fffe0000' && mark !== '0000feff') || bytes.length % 4 !== 0) return undefined;
  const ordered = (units: Buffer): Buffer => (mark === 'fffe0000' ? units : Buffer.from(units).swap32());
  const toCharacter = (code: number): string => String.fromCodePoint(code > 0x10ffff ? 0xfffd : code);
  return {
    name: 'UTF-32',
    bom: bytes.subarray(0, 4),
    decode: (body) => Array.from(new Uint32Array(new Uint8Array(ordered(body)).buffer), toCharacter).join(''),
    encode: (text) =>
      ordered(Buffer.from(Uint32Array.from([...text], (character) => character.codePointAt(0) ?? 0).buffer)),
  };
}

function streamDecoder(label: string): ReturnType<Charset['streamDecoder']> {
  const decoder = new TextDecoder(label, { ignoreBOM: true });
  return { write: (bytes) => decoder.decode(bytes, { stream: true }), end: () => decoder.decode() };
}

/** Without a BOM, UTF-16 shows as printable ASCII with a zero before or after nearly every character. */
function guessUtf16(sample: Buffer): Charset | undefined {
  const units = Math.floor(sample.length / 2);
  for (const order of ['le', 'be'] as const) {
    const charset = utf16(order, noBom);
    const text = charset.decode(sample);
    const printable = text.match(/[\t\n\r -~]/g)?.length ?? 0;
    if (units >= 2 && printable >= units * 0.8 && !text.includes('\0')) return charset;
  }
  return undefined;
}

function isMostlyUtf8(bytes: Buffer): boolean {
  let balance = 0;
  for (const [, whole] of bytes.toString('latin1').matchAll(utf8Unit)) balance += whole ? 1 : -1;
  return balance >= 0;
}

function startsWith(bytes: Buffer, prefix: Buffer): boolean {
  return prefix.every((byte, index) => bytes[index] === byte);
}
