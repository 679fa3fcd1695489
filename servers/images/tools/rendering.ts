import * as z from 'zod';
import { type Context, defineTool, formatBytes, maxFileBytes, state, ToolError } from '../../../sdk/authoring.js';
import { startsBrowser } from '../../common/browser/program.js';
import { renderHtml } from '../../common/browser/render-html.js';
import { mediaEffects, readMedia } from '../../common/media/media-input.js';
import { freshName, saveResult } from '../../common/media/saving.js';
import { type Size, sizeText, withPicture } from '../../common/pictures/pictures.js';
import { colour, type Layer, type LoadedLayer, layerArgument, roomOf, side } from '../layers.js';
import { renderWorker } from '../workers.js';

const maxSourceBytes = 4 * maxFileBytes;

export const renderImage = defineTool({
  name: 'render_image',
  description:
    'Draw a PNG or JPEG from layers, the first lowest: Vega-Lite charts, Graphviz diagrams, SVG, HTML, pixel art, images and text. Charts, diagrams and HTML fill the canvas unless given a box. No layer loads files or URLs by itself. Shows the result, and saves it under artifacts/renders/.',
  input: z.object({
    width: side,
    height: side,
    layers: z.array(layerArgument).min(1).max(64),
    background: colour.default('transparent'),
    filename: z
      .string()
      .max(200)
      .regex(/^[^/\\.][^/\\]*$/, 'expected a name without folders')
      .optional()
      .describe('Replaces an earlier render of that name'),
    format: z.enum(['png', 'jpeg']).optional().describe("The default is filename's, or png"),
  }),
  mayAlso: ['read', 'exec'],
  effects: ({ layers }) => [
    state('artifacts'),
    ...(layers.some(({ kind }) => kind === 'html') ? [startsBrowser] : []),
    ...layers.flatMap((layer) => (layer.kind === 'image' ? mediaEffects(layer) : [])),
  ],
  async run({ width, height, layers, background, filename = freshName('render'), ...wanted }, context) {
    const size = { width, height };
    const format = wanted.format ?? (/\.jpe?g$/i.test(filename) ? 'jpeg' : 'png');
    const composition = { ...size, background, format, layers: await loadLayers(layers, size, context) };
    const { bytes, view, notes } = await context.workers.run(renderWorker, 'render', composition, {
      timeoutMs: 60_000,
    });
    const saved = await saveResult(context, `renders/${withExtension(filename, format)}`, bytes);
    return withPicture([`Rendered ${sizeText(size)}. ${saved}`, ...notes].join('\n'), view);
  },
});

async function loadLayers(layers: readonly Layer[], canvas: Size, context: Context): Promise<LoadedLayer[]> {
  const loaded: LoadedLayer[] = [];
  let sourceBytes = 0;
  for (const layer of layers) {
    const ready = await loadLayer(layer, canvas, context);
    sourceBytes += ready.kind === 'image' ? ready.bytes.length : 0;
    if (sourceBytes > maxSourceBytes)
      throw new ToolError(`The layers' images are larger than ${formatBytes(maxSourceBytes)} together.`, 'invalid');
    loaded.push(ready);
  }
  return loaded;
}

async function loadLayer(layer: Layer, canvas: Size, context: Context): Promise<LoadedLayer> {
  if (layer.kind === 'image') return { ...layer, ...(await readMedia(layer, context)) };
  if (layer.kind !== 'html') return layer;
  const { html, x, y, opacity } = layer;
  const bytes = await renderHtml(context, { html, ...roomOf(layer, canvas) });
  return { kind: 'image', name: 'The page', bytes, fit: 'fill', x, y, opacity };
}

function withExtension(filename: string, format: 'png' | 'jpeg'): string {
  const fits = format === 'png' ? /\.png$/i : /\.jpe?g$/i;
  return fits.test(filename)
    ? filename
    : `${filename.replace(/\.(png|jpe?g)$/i, '')}.${format === 'png' ? 'png' : 'jpg'}`;
}
