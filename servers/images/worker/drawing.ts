import sharp, { type Sharp } from 'sharp';
import { ToolError } from '../../../sdk/authoring.js';
import { type Size, sizeText } from '../../common/pictures/pictures.js';
import { decoding, upright } from '../../common/pictures/worker/decoding.js';
import { type Box, type LayerOf, type LoadedLayer, maxSide, roomOf } from '../layers.js';
import { imageOf, type Patch, parseColour, patchOf } from './canvas.js';
import { chartSvg, diagramSvg, type Warn } from './figures.js';
import { standaloneSvg } from './svg.js';
import { textSvg } from './text.js';

const clear = { r: 0, g: 0, b: 0, alpha: 0 };
/** A large photograph may lie partly off the canvas. */
const maxLayerPixels = 4 * maxSide * maxSide;

export async function drawLayer(layer: LoadedLayer, canvas: Size, warn: Warn): Promise<Patch> {
  switch (layer.kind) {
    case 'chart':
      return drawFigure(await chartSvg(layer.spec, roomOf(layer, canvas), warn), layer, canvas);
    case 'diagram':
      return drawFigure(await diagramSvg(layer, warn), layer, canvas);
    case 'svg':
      return drawSvg(layer, canvas);
    case 'pixels':
      return drawPixels(layer);
    case 'image':
      return decoding(layer.name, () => fitted(upright(layer.bytes), layer, layer.fit));
    case 'text': {
      const { svg, top } = await textSvg(layer, canvas);
      return patchOf(sharp(Buffer.from(svg)), 0, top);
    }
  }
}

function drawFigure(svg: string, box: Box, canvas: Size): Promise<Patch> {
  const room = roomOf(box, canvas);
  return fitted(sharp(standaloneSvg(svg, room).bytes, { limitInputPixels: false }), { ...box, ...room });
}

async function drawSvg(layer: LayerOf<'svg'>, canvas: Size): Promise<Patch> {
  const room = roomOf(layer, canvas);
  const { bytes, hasOwnSize } = standaloneSvg(layer.svg, room);
  const isSized = hasOwnSize || layer.width !== undefined || layer.height !== undefined;
  const patch = await fitted(sharp(bytes), isSized ? layer : { ...layer, ...room }).catch(explainSvgFailure);
  if (!layer.rotate) return patch;
  const turned = await patchOf(imageOf(patch).rotate(layer.rotate, { background: clear }), 0, 0);
  return {
    ...turned,
    x: patch.x + Math.round((patch.width - turned.width) / 2),
    y: patch.y + Math.round((patch.height - turned.height) / 2),
  };
}

function explainSvgFailure(error: Error): never {
  const cause = error.message.match(/XML parse error: (.*)/)?.[1];
  throw cause ? new ToolError(`The SVG is not well-formed XML: ${cause}`) : error;
}

async function drawPixels(layer: LayerOf<'pixels'>): Promise<Patch> {
  const rows = layer.rows.map((row) => [...row]);
  const width = Math.max(1, ...rows.map((row) => row.length));
  const palette = new Map<string, Buffer>();
  for (const [character, colour] of Object.entries(layer.palette)) palette.set(character, await parseColour(colour));
  const pixels = Buffer.alloc(width * rows.length * 4);
  for (const [y, row] of rows.entries()) {
    for (const [x, character] of row.entries()) {
      const colour = palette.get(character);
      if (colour) pixels.set(colour, (y * width + x) * 4);
      else if (character !== ' ' && character !== '.')
        throw new ToolError(`rows[${y}] has ${JSON.stringify(character)}, which the palette lacks.`);
    }
  }
  const size = targetSize({ width: width * layer.scale, height: rows.length * layer.scale }, layer);
  const image = imageOf({ pixels, width, height: rows.length }).resize({ ...size, fit: 'fill', kernel: 'nearest' });
  return patchOf(image, layer.x, layer.y);
}

async function fitted(image: Sharp, box: Box, fit: LayerOf<'image'>['fit'] = 'contain'): Promise<Patch> {
  const size = targetSize((await image.metadata()).autoOrient, box);
  return patchOf(image.ensureAlpha().resize({ ...size, fit, background: clear }), box.x, box.y);
}

/** With one side given, the other keeps the proportion. */
function targetSize(natural: Size, { width, height }: Box): Size {
  const scale = width ? width / natural.width : (height ?? natural.height) / natural.height;
  const size = {
    width: Math.max(1, Math.round(natural.width * scale)),
    height: Math.max(1, Math.round(height ?? natural.height * scale)),
  };
  if (size.width * size.height <= maxLayerPixels) return size;
  throw new ToolError(`At ${sizeText(size)} it is too large to draw. Give it a width and a height.`);
}
