import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { detectCharset } from '../text/charset.js';

const searchedBytes = 4096;

/** Goes by the byte order mark, then the charset that was declared outside the page, its meta tag, and detection. */
export async function decodeHtml(bytes: Buffer, declared?: string): Promise<string> {
  const detected = await detectCharset(bytes);
  if (detected && (detected.bom.length > 0 || detected.name.startsWith('UTF-16')))
    return detected.decode(bytes.subarray(detected.bom.length));
  const head = bytes.toString('latin1', 0, searchedBytes);
  const inPage = head.match(/<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?\s*([\w:.-]+)/i)?.[1];
  if (/^iso-2022-jp$/i.test(declared ?? inPage ?? '')) return new TextDecoder('iso-2022-jp').decode(bytes);
  const named = [declared, inPage].find((name) => name && !/^utf-?(8|16|32)/i.test(name) && iconv.encodingExists(name));
  // A page that was saved again as UTF-8 often keeps its old tag; other text is all but never valid UTF-8 by chance.
  const isReallyUtf8 = isUtf8(bytes) && !bytes.includes(0x1b);
  if (!named || isReallyUtf8) return detected ? detected.decode(bytes) : bytes.toString();
  // As browsers do, since pages that say Latin-1 use the extra characters of Windows.
  return iconv.decode(bytes, /^(iso-?8859-1|latin-?1|(us-)?ascii)$/i.test(named) ? 'windows-1252' : named);
}
