import { detectCharset } from '../common/text/charset.js';
import { plainUtf8 } from '../common/text/unicode.js';

/** Damage is no reason to lose the notes around it, so even a binary file is read for what it holds. */
export async function decodeLeniently(bytes: Buffer): Promise<string> {
  const charset = (await detectCharset(bytes)) ?? plainUtf8;
  return charset.decode(bytes.subarray(charset.bom.length)).toWellFormed().replaceAll('\0', '');
}

/**
 * Changes a file's text, keeping its encoding and line endings. `change` gets the text, and `withEndings` for what it
 * adds. A file in a legacy encoding that lacks one of the new characters becomes UTF-8.
 */
export async function changeText(
  bytes: Buffer,
  change: (text: string, withEndings: (added: string) => string) => string,
): Promise<Buffer> {
  const charset = (await detectCharset(bytes)) ?? plainUtf8;
  const before = charset.decode(bytes.subarray(charset.bom.length));
  const after = change(before, (added) => (before.includes('\r\n') ? added.replaceAll('\n', '\r\n') : added));
  const encoded = charset.encode(after);
  const fits = charset.name.startsWith('UTF') || charset.decode(encoded) === after;
  return fits ? Buffer.concat([charset.bom, encoded]) : Buffer.from(after);
}

/** What has to follow `text` for the next block to stand after an empty line. */
export function gapAfter(text: string): string {
  if (text === '' || /\n\r?\n$/.test(text.slice(-3))) return '';
  return text.endsWith('\n') ? '\n' : '\n\n';
}
