import { messageOf, shorten, ToolError } from '../../sdk/authoring.js';
import type { Size, Viewable } from '../common/pictures/pictures.js';
import { encode, fitForViewing } from '../common/pictures/worker/encoding.js';
import type { LoadedLayer } from './layers.js';
import { Canvas } from './worker/canvas.js';
import { drawLayer } from './worker/drawing.js';

interface Composition extends Size {
  readonly layers: readonly LoadedLayer[];
  readonly background: string;
  readonly format: 'png' | 'jpeg';
}

interface Rendering {
  readonly bytes: Uint8Array;
  readonly view: Viewable;
  readonly notes: string[];
}

export async function render({ layers, background, format, ...size }: Composition): Promise<Rendering> {
  const canvas = await Canvas.filledWith(background, size);
  const notes = new Set<string>();
  for (const [index, layer] of layers.entries()) {
    const label = `layers[${index}]`;
    const warn = (warning: string): void => void notes.add(`${label}: ${shorten(warning, 200)}`);
    try {
      const isVisible = canvas.add(await drawLayer(layer, size, warn), layer.opacity);
      if (!isVisible) warn('It is empty, or lies outside the canvas.');
    } catch (error) {
      throw new ToolError(`${label}: ${shorten(messageOf(error).trim(), 600)}`, 'invalid');
    }
  }
  const { data: bytes } = await encode(canvas.image(), format);
  return { bytes, view: await fitForViewing(bytes), notes: [...notes].slice(0, 10) };
}
