import { analyse } from 'chardet';
import iconv from 'iconv-lite';
import type { Charset } from './unicode.js';

const sampleBytes = 32 * 1024;

/** An older encoding in which these bytes are text that maps back to the same bytes. */
export function detectLegacy(bytes: Buffer, options: { complete: boolean }): Charset {
  const firstHigh = bytes.findIndex((byte) => byte >= 0x80);
  const sample = bytes.subarray(Math.max(0, firstHigh - 256), firstHigh + sampleBytes);
  const guesses = looksWestern(sample) ? [] : analyse(sample).map(({ name }) => name);
  const usable = guesses.filter((name) => !name.startsWith('UTF') && iconv.encodingExists(name)).map(fromIconv);
  const exact = (charset: Charset): boolean => charset.encode(charset.decode(bytes)).equals(bytes);
  return usable.slice(0, 3).find((charset) => !options.complete || exact(charset)) ?? windows1252();
}

/** Accented letters stand alone between ASCII ones; other scripts come in runs. Detectors guess badly on the former. */
function looksWestern(sample: Buffer): boolean {
  const runs = sample.toString('latin1').match(/[\x80-\xff]+/g) ?? [];
  const high = runs.reduce((total, run) => total + run.length, 0);
  return high < runs.length * 2 || high < 4;
}

function fromIconv(name: string): Charset {
  return {
    name,
    bom: Buffer.alloc(0),
    decode: (bytes) => iconv.decode(bytes, name),
    encode: (text) => iconv.encode(text, name),
    streamDecoder: () => iconv.getDecoder(name),
  };
}

/** As browsers define it: the five unassigned bytes stand for themselves, so that any bytes map back. */
function windows1252(): Charset {
  const toCharacter = new Map<string, string>();
  for (let byte = 0x80; byte < 0xa0; byte++) {
    const character = iconv.decode(Buffer.of(byte), 'windows-1252');
    if (character !== '\ufffd') toCharacter.set(String.fromCharCode(byte), character);
  }
  const toByte = new Map([...toCharacter].map(([byte, character]) => [character, byte]));
  const decode = (bytes: Buffer): string =>
    bytes.toString('latin1').replace(/[\x80-\x9f]/g, (byte) => toCharacter.get(byte) ?? byte);
  const narrow = (text: string): string =>
    text.replace(/[\u0100-\uffff]/g, (character) => toByte.get(character) ?? '?');
  return {
    name: 'windows-1252',
    bom: Buffer.alloc(0),
    decode,
    encode: (text) => Buffer.from(narrow(text), 'latin1'),
    streamDecoder: () => ({ write: decode, end: () => '' }),
  };
}
