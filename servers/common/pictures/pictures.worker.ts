import type { MediaFile } from '../media/media-input.js';
import type { Picture, PictureFormat, Region, Viewable } from './pictures.js';
import { decoding, upright } from './worker/decoding.js';
import { encode, fitForViewing } from './worker/encoding.js';

export function view({ name, bytes, region }: MediaFile & { region?: Region }): Promise<Viewable> {
  return decoding(name, () => fitForViewing(bytes, region));
}

interface Conversion extends MediaFile {
  readonly format: PictureFormat;
  /** The picture is the caller's own result: where it has the format already, it keeps its bytes and its metadata. */
  readonly keepsOriginal?: boolean;
}

export function convert({ name, bytes, format, keepsOriginal }: Conversion): Promise<Picture> {
  return decoding(name, async () => {
    const header = await upright(bytes).metadata();
    if (keepsOriginal && header.format === format)
      return { ...header.autoOrient, data: bytes, mediaType: `image/${format}` };
    return encode(upright(bytes), format);
  });
}
