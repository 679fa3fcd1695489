import { isMinified, languageOf } from '../../common/grammars/languages.js';
import { detectCharset } from '../../common/text/charset.js';
import { toLineFeeds } from '../../common/text/text-document.js';

/** With line feeds for line endings. Empty for binary content, such as a video that ends in `.ts`. */
export async function sourceTextOf(bytes: Buffer): Promise<string> {
  const charset = await detectCharset(bytes);
  return charset ? toLineFeeds(charset.decode(bytes.subarray(charset.bom.length))) : '';
}

/** A bundle's names are its minifier's, and its sources are usually in the workspace too. */
export function isBundle(path: string, text: string): boolean {
  return languageOf(path) !== undefined && isMinified(text);
}
