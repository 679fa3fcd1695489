import type { Picture } from '../../common/pictures/pictures.js';

/** What `generate_image` asks of a server. */
export interface Order {
  readonly prompt: string;
  readonly negativePrompt?: string;
  readonly model?: string;
  readonly width?: number;
  readonly height?: number;
  readonly steps?: number;
  readonly seed?: number;
  readonly strength?: number;
  /** PNG. With any, the order is an edit. */
  readonly inputs: readonly Picture[];
}

export interface Delivery {
  readonly bytes: Uint8Array;
  /** Sentences for the caller: the seed, or what the server could not take. */
  readonly notes: readonly string[];
}

export const generationMs = 10 * 60_000;
