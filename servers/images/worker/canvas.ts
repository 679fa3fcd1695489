import sharp, { type Sharp } from 'sharp';
import { ToolError } from '../../../sdk/authoring.js';
import type { Region, Size } from '../../common/pictures/pictures.js';

const channels = 4;

/** RGBA pixels and their place on the canvas. */
export interface Patch extends Region {
  readonly pixels: Buffer;
}

export function imageOf({ pixels, width, height }: Size & { pixels: Buffer }): Sharp {
  return sharp(pixels, { raw: { width, height, channels } });
}

export async function patchOf(image: Sharp, x: number, y: number): Promise<Patch> {
  const { data, info } = await image.ensureAlpha().raw({ depth: 'uchar' }).toBuffer({ resolveWithObject: true });
  return { pixels: data, width: info.width, height: info.height, x: Math.round(x), y: Math.round(y) };
}

/** The four bytes of a CSS colour. */
export async function parseColour(colour: string): Promise<Buffer> {
  try {
    return await sharp({ create: { width: 1, height: 1, channels, background: colour } })
      .raw()
      .toBuffer();
  } catch {
    throw new ToolError(
      `${JSON.stringify(colour)} is no colour. Use a CSS name, #rrggbb or rgba(r, g, b, a).`,
      'invalid',
    );
  }
}

/** Layers are added one at a time, so memory does not grow with their number. */
export class Canvas {
  private constructor(
    private readonly pixels: Buffer,
    private readonly size: Size,
  ) {}

  static async filledWith(colour: string, size: Size): Promise<Canvas> {
    return new Canvas(Buffer.alloc(size.width * size.height * channels, await parseColour(colour)), size);
  }

  image(): Sharp {
    return imageOf({ ...this.size, pixels: this.pixels });
  }

  /** Blends the part of a patch that lies on the canvas over it. Returns whether that part has any ink. */
  add(patch: Patch, opacity = 1): boolean {
    const { width, height } = this.size;
    const left = Math.max(0, patch.x);
    const right = Math.min(width, patch.x + patch.width);
    let hasInk = false;
    for (let y = Math.max(0, patch.y); y < Math.min(height, patch.y + patch.height); y++) {
      for (let x = left; x < right; x++) {
        const from = ((y - patch.y) * patch.width + x - patch.x) * channels;
        const alpha = patch.pixels[from + 3];
        if (!alpha) continue;
        hasInk = true;
        this.blend((y * width + x) * channels, patch.pixels, from, (alpha / 255) * opacity);
      }
    }
    return hasInk;
  }

  private blend(at: number, source: Buffer, from: number, share: number): void {
    const { pixels } = this;
    const kept = ((pixels[at + 3] ?? 0) / 255) * (1 - share);
    const alpha = share + kept;
    for (let channel = 0; channel < 3; channel++)
      pixels[at + channel] = Math.round(
        ((source[from + channel] ?? 0) * share + (pixels[at + channel] ?? 0) * kept) / alpha,
      );
    pixels[at + 3] = Math.round(alpha * 255);
  }
}
