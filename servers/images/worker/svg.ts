import { Parser } from 'htmlparser2';
import { shorten, ToolError } from '../../../sdk/authoring.js';
import type { Size } from '../../common/pictures/pictures.js';

const namespaces = { xmlns: 'http://www.w3.org/2000/svg', 'xmlns:xlink': 'http://www.w3.org/1999/xlink' };

/** The parser's time grows with the square of the depth. */
const maxDepth = 1000;

interface RootTag {
  readonly name: string;
  readonly attributes: Record<string, string>;
  readonly start: number;
  readonly end: number;
}

/** Completes SVG as it is written inside a page: without namespaces, without a size, or as bare shapes. */
export function standaloneSvg(source: string, room: Size): { bytes: Buffer; hasOwnSize: boolean } {
  const svg = source.trim();
  const root = inspect(svg);
  if (!root) throw new ToolError('svg holds no markup. For a file, use an image layer.');
  if (!/(^|:)svg$/.test(root.name)) return standaloneSvg(`<svg>${svg}</svg>`, room);

  const { width, height, ...others } = root.attributes;
  const hasOwnSize = [width, height].every((length) => length && !length.includes('%'));
  const size = hasOwnSize ? { width, height } : others.viewBox ? {} : room;
  const attributes = Object.entries({ ...namespaces, ...others, ...size }).map(
    ([name, value]) => ` ${name}="${String(value).replaceAll('"', '&quot;')}"`,
  );
  const opening = `<${root.name}${attributes.join('')}${svg[root.end - 1] === '/' ? '/' : ''}>`;
  // The text is UTF-8 now, whatever encoding it declares.
  const prolog = svg.slice(0, root.start).replace(/^<\?xml [^>]*>/, '');
  return { bytes: Buffer.from(prolog + opening + svg.slice(root.end + 1)), hasOwnSize };
}

/** The renderer would skip a reference to a file or URL in silence; this says so. It is not what keeps them unread. */
function inspect(svg: string): RootTag | undefined {
  let root: RootTag | undefined;
  let depth = 0;
  const onopentag = (name: string, attributes: Record<string, string>): void => {
    if (++depth > maxDepth) throw new ToolError(`The SVG nests more than ${maxDepth} deep. Are its tags closed?`);
    root ??= { name, attributes, start: parser.startIndex, end: parser.endIndex };
    const target = attributes.href ?? attributes['xlink:href'];
    if (name !== 'a' && target && !/^\s*(#|data:)/i.test(target))
      throw new ToolError(`An SVG may not load ${shorten(target, 80)}. Use an image layer, or a data: URL.`);
  };
  const parser = new Parser({ onopentag, onclosetag: () => depth-- }, { xmlMode: true, decodeEntities: false });
  parser.end(svg);
  return root;
}
