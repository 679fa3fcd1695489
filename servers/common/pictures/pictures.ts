import { type ContentBlock, type Context, defineWorker, RichOutput } from '../../../sdk/authoring.js';
import type { MediaFile } from '../media/media-input.js';

export const pictureWorker = defineWorker<typeof import('./pictures.worker.js')>({ name: 'pictures' });

export type PictureFormat = 'png' | 'jpeg' | 'webp';

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Region extends Size {
  readonly x: number;
  readonly y: number;
}

export interface Picture extends Size {
  readonly data: Uint8Array;
  readonly mediaType: string;
}

/** A picture that clients and vision models take. */
export interface Viewable extends Picture {
  readonly original: Size;
}

export function viewable({ workers }: Context, file: MediaFile, region?: Region): Promise<Viewable> {
  return workers.run(pictureWorker, 'view', { ...file, region });
}

export function imageBlock({ data, mediaType }: Pick<Picture, 'data' | 'mediaType'>): ContentBlock {
  return { type: 'image', data: Buffer.from(data).toString('base64'), mimeType: mediaType };
}

export function withPicture(text: string, picture: Picture): RichOutput {
  return new RichOutput([{ type: 'text', text }, imageBlock(picture)]);
}

export function sizeText({ width, height }: Size): string {
  return `${width}x${height}`;
}
