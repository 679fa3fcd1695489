import { link } from '../../markdown.js';
import type { Element } from '../../markup-tree.js';
import { mathText } from './math.js';
import type { OfficePart } from './package.js';

/** One paragraph of a shape, chart or table cell. With `part`, links are kept. */
export function drawingParagraph(paragraph: Element, part?: OfficePart): string {
  const pieces: { text: string; target?: string }[] = [];
  for (const child of paragraph.children()) {
    const target = part?.links.get(child.child('rPr', 'hlinkClick')?.attributes.id ?? '');
    const address = target?.type === 'hyperlink' ? target.target : undefined;
    const text =
      child.name === 'br' ? '\n' : child.name === 'm' ? `$${mathText(child)}$` : (child.child('t')?.text ?? '');
    const last = pieces.at(-1);
    if (last && last.target === address) last.text += text;
    else pieces.push({ text, target: address });
  }
  return pieces
    .map(({ text, target }) => (target && text.trim() ? link(text, target) : text))
    .join('')
    .replace(/[^\S\n]+/g, ' ')
    .trim();
}

/** All the paragraphs under an element, a line each. */
export function drawingText(element: Element | undefined, part?: OfficePart): string {
  return (element?.find('p') ?? []).flatMap((paragraph) => drawingParagraph(paragraph, part) || []).join('\n');
}
