import { constants, inflateSync } from 'node:zlib';
import { codeOf } from '../../../../../sdk/errors.js';
import { formatBytes } from '../../../../../sdk/wording.js';
import { limits } from '../../limits.js';
import { tooLarge } from '../../unreadable.js';

/** Deflate cannot shrink anything further than this. */
const bestCompression = 1032;
const dictionaryBytes = 1000;
const maxLayers = 4;

/** pdf.js unpacks a stream whatever its size, so those that could be too large are tried first. Images are never read. */
export function requireBoundedStreams(bytes: Buffer): void {
  for (let at = bytes.indexOf('stream'); at !== -1; ) {
    const end = bytes.indexOf('endstream', at);
    const before = bytes.toString('latin1', Math.max(0, at - dictionaryBytes), at);
    const dictionary = before.slice(Math.max(0, before.lastIndexOf(' obj')));
    const layers = Math.min(dictionary.match(/\/Fl(ateDecode)?\b/g)?.length ?? 0, maxLayers);
    const start = bytes.indexOf('\n', at) + 1;
    if (!/\/Subtype\s*\/Image|\/EmbeddedFile/.test(dictionary))
      tryUnpacking(bytes.subarray(start, end === -1 ? undefined : end), layers);
    at = end === -1 ? -1 : bytes.indexOf('stream', end + 'endstream'.length);
  }
}

function tryUnpacking(stream: Buffer, layers: number): void {
  let content = stream;
  try {
    for (let left = layers; content.length * bestCompression ** left > limits.partBytes && left > 0; left--)
      content = inflateSync(content, { maxOutputLength: limits.partBytes, finishFlush: constants.Z_SYNC_FLUSH });
  } catch (error) {
    // Any other fault is for pdf.js to judge: the stream may be encrypted.
    if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE')
      throw tooLarge(`a stream in it unpacks past the limit of ${formatBytes(limits.partBytes)}`);
  }
}
