import sharp, { type Sharp } from 'sharp';
import { messageOf, shorten, ToolError } from '../../../../sdk/authoring.js';

// Each file is seen once.
sharp.cache(false);

/** As it is displayed. From bytes, an SVG has no address of its own, so its renderer loads no file or URL for it. */
export function upright(bytes: Uint8Array): Sharp {
  return sharp(asUtf8(bytes), { failOn: 'none', autoOrient: true }).toColourspace('srgb');
}

/** sharp does not know an SVG that was saved as UTF-16. No other format starts with such a byte order mark. */
export function asUtf8(bytes: Uint8Array): Uint8Array {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[Buffer.from(bytes.subarray(0, 2)).toString('hex')];
  return encoding ? Buffer.from(new TextDecoder(encoding).decode(bytes).replace(/^<\?xml [^>]*>/, '')) : bytes;
}

/** Turns a failure of sharp's into an error about the named image. */
export async function decoding<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof ToolError) throw error;
    throw new ToolError(
      `${name} cannot be read: ${faultOf(error)}. Use PNG, JPEG, GIF, WebP, AVIF, TIFF or SVG.`,
      'invalid',
    );
  }
}

export function faultOf(error: unknown): string {
  const message = messageOf(error);
  if (/pixel limit/.test(message)) return 'it has more than 268 megapixels';
  if (/unsupported image format|is empty/i.test(message)) return 'it is not an image';
  return `it is damaged (${shorten(message.split('\n')[0]?.trim() ?? '', 80)})`;
}
