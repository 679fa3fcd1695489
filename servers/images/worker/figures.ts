import type { Loader, LoggerInterface } from 'vega';
import type { TopLevelSpec } from 'vega-lite';
import { messageOf, shorten, ToolError } from '../../../sdk/authoring.js';
import type { Size } from '../../common/pictures/pictures.js';
import type { LayerOf } from '../layers.js';

export type Warn = (warning: string) => void;

/** Graphviz measures text by built-in tables, and every system has a font with Arial's widths or near them. */
const fontname = 'Arial';

export async function chartSvg(spec: Record<string, unknown>, room: Size, warn: Warn): Promise<string> {
  const [vega, { compile }, { expressionInterpreter }] = await Promise.all([
    import('vega'),
    import('vega-lite'),
    import('vega-interpreter'),
  ]);
  // Vega logs most failures and draws on, which would pass an empty chart off as a result.
  const failures: string[] = [];
  const logger: LoggerInterface = vega.logger(vega.Warn, undefined, (_method, level, parts) => {
    const message = [...parts].map(messageOf).join(' ');
    if (level === 'ERROR') failures.push(message);
    else
      warn(message.replace(/^Infinite extent for field (".*").*/, 'The data has no numbers or dates in the field $1.'));
  });
  const refuse = (url: string): Promise<never> => {
    failures.push(`A chart may not load ${shorten(url, 80)}. Put its rows in data.values`);
    return Promise.reject(new Error('Refused'));
  };
  const sanitize: Loader['sanitize'] = (url, { context }) =>
    context === 'href' || url.startsWith('data:image/') ? Promise.resolve({ href: url }) : refuse(url);
  const loader: Loader = { sanitize, load: refuse, http: refuse, file: refuse };

  let svg = '';
  try {
    // Vega-Lite checks the specification itself.
    const compiled = compile(sizedFor(spec, room) as unknown as TopLevelSpec, { logger }).spec;
    // Expressions are interpreted, never compiled into code.
    const view = new vega.View(vega.parse(compiled, undefined, { ast: true }), {
      renderer: 'none',
      expr: expressionInterpreter,
      loader,
      logger,
    });
    svg = await view.toSVG().finally(() => view.finalize());
  } catch (error) {
    failures.push(messageOf(error));
  }
  if (failures[0]) throw new ToolError(`The Vega-Lite chart cannot be drawn. ${failures[0].replace(/\.?$/, '.')}`);
  return svg;
}

/** A single view is laid out for its room. Views that are repeated or put side by side keep their size, and are scaled. */
function sizedFor(spec: Record<string, unknown>, room: Size): Record<string, unknown> {
  const channels = Object.keys(spec.encoding ?? {});
  const isSingle =
    ('mark' in spec || 'layer' in spec) && !channels.some((channel) => /^(row|column|facet)$/.test(channel));
  const hasSize = [spec.width, spec.height].some((length) => length !== undefined && length !== 'container');
  if (!isSingle || hasSize) return spec;
  // Laid out smaller and scaled up, so that labels stay readable on a large canvas.
  const zoom = Math.max(1, Math.min(room.width / 640, room.height / 400));
  return {
    ...spec,
    width: room.width / zoom,
    height: room.height / zoom,
    autosize: { type: 'fit', contains: 'padding' },
  };
}

/** Graphviz runs as WebAssembly, which has no access to files. */
export async function diagramSvg({ dot, engine }: LayerOf<'diagram'>, warn: Warn): Promise<string> {
  const graphviz = await (await import('@viz-js/viz')).instance();
  const attributes = { graphAttributes: { fontname }, nodeAttributes: { fontname }, edgeAttributes: { fontname } };
  const { output, errors } = graphviz.render(dot.trimStart(), { format: 'svg', engine, ...attributes });
  const messages = errors.map(({ message }) => message);
  if (messages.some((message) => /No or improper (image|shapefile)/.test(message)))
    throw new ToolError('A diagram may not load images. Put an image layer over it.');
  if (!output) throw new ToolError(`The Graphviz diagram cannot be drawn: ${messages[0] ?? 'it holds no graph'}.`);
  for (const message of messages) warn(message);
  return output;
}
