import { constants, inflateSync } from 'node:zlib';
import { codeOf } from '../../../../../sdk/errors.js';
import { formatBytes } from '../../../../../sdk/wording.js';
import { limits } from '../../limits.js';
import { tooLarge } from '../../unreadable.js';

/** Deflate cannot shrink anything further than this. */
const bestCompression = 1032;
const dictionaryBytes = 1000;
const maxLayers = 4;
const inflateOptions = { maxOutputLength: limits.partBytes, finishFlush: constants.Z_SYNC_FLUSH };

interface Stream {
  readonly content: Buffer;
  /** How many times it was deflated. */
  readonly layers: number;
}

/** pdf.js unpacks a stream whatever its size, so those that could be too large are tried first. */
export function requireBoundedStreams(bytes: Buffer): void {
  for (let { content, layers } of deflatedStreams(bytes)) {
    try {
      for (; layers > 0 && content.length * bestCompression ** layers > limits.partBytes; layers--)
        content = inflateSync(content, inflateOptions);
    } catch (error) {
      // Any other fault is for pdf.js to judge: the stream may be encrypted.
      if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE')
        throw tooLarge(`a stream in it unpacks past the limit of ${formatBytes(limits.partBytes)}`);
    }
  }
}

/** pdf.js shows a page whose content is corrupt as blank, which could pass for a scan. */
export function hasCorruptStream(bytes: Buffer): boolean {
  if (bytes.includes('/Encrypt')) return false;
  try {
    for (const { content } of deflatedStreams(bytes)) inflateSync(content, inflateOptions);
    return false;
  } catch {
    return true;
  }
}

/** Images and embedded files are left out, since they are never read. */
function* deflatedStreams(bytes: Buffer): Generator<Stream> {
  for (let at = bytes.indexOf('stream'); at !== -1; ) {
    const end = bytes.indexOf('endstream', at);
    const before = bytes.toString('latin1', Math.max(0, at - dictionaryBytes), at);
    const dictionary = before.slice(Math.max(0, before.lastIndexOf(' obj')));
    const layers = Math.min(dictionary.match(/\/Fl(ateDecode)?\b/g)?.length ?? 0, maxLayers);
    const content = bytes.subarray(bytes.indexOf('\n', at) + 1, end === -1 ? undefined : end);
    if (layers > 0 && !/\/Subtype\s*\/Image|\/EmbeddedFile|\/ASCII|\/A85|\/AHx/.test(dictionary))
      yield { content, layers };
    at = end === -1 ? -1 : bytes.indexOf('stream', end + 'endstream'.length);
  }
}
