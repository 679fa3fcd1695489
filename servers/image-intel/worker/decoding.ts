import { posix } from 'node:path';
import sharp, { type Sharp } from 'sharp';
import { ToolError } from '../../../sdk/authoring.js';
import { faultOf, upright } from '../../common/pictures/worker/decoding.js';
import type { ImageFacts } from '../image-index.js';
import { embeddedFacts } from './metadata.js';
import { thumbnailSide } from './picture.js';

const previewSide = 768;
const undecodable = new Set(['heic', 'heif', 'bmp', 'ico']);

export interface Inspection extends ImageFacts {
  /** RGB, stretched to a square. */
  readonly thumbnail?: Uint8Array;
}

/** An image that cannot be decoded keeps what its name and its header tell. */
export async function inspect(path: string, bytes: Uint8Array): Promise<Inspection> {
  const extension = posix.extname(path).slice(1).toLowerCase();
  let facts: ImageFacts = { format: extension, width: null, height: null, taken: null, metadata: '', fault: null };
  try {
    const header = await sharp(bytes, { failOn: 'none', limitInputPixels: false }).metadata();
    const format = header.format === 'heif' ? extension : header.format;
    facts = { ...facts, format, ...header.autoOrient, ...embeddedFacts(header) };
    const square = onWhite(bytes).resize(thumbnailSide, thumbnailSide, { fit: 'fill' });
    return { ...facts, thumbnail: await square.raw({ depth: 'uchar' }).toBuffer() };
  } catch (error) {
    return { ...facts, fault: undecodable.has(extension) ? `${extension} cannot be decoded` : faultOf(error) };
  }
}

/** A small JPEG for a vision model, without the original's metadata. */
export async function previewOf(bytes: Uint8Array): Promise<Uint8Array> {
  try {
    const options = { fit: 'inside', withoutEnlargement: true } as const;
    return await onWhite(bytes).resize(previewSide, previewSide, options).jpeg().toBuffer();
  } catch (error) {
    throw new ToolError(`An image cannot be read: ${faultOf(error)}.`);
  }
}

function onWhite(bytes: Uint8Array): Sharp {
  return upright(bytes).flatten({ background: 'white' });
}
