import { type Block, image, joinBlocks, listItem, prose } from '../../markdown.js';
import { markdownTable, mergedLeft, mergedUp } from '../../markdown-table.js';
import type { Element } from '../../markup-tree.js';
import { drawingParagraph, drawingText } from '../office/drawing-text.js';
import type { Graphics } from '../office/graphics.js';
import { numeral } from '../office/numerals.js';
import type { OfficePart } from '../office/package.js';
import { roleOf, type Templates } from './placeholders.js';
import { type Box, inReadingOrder } from './reading-order.js';

const furniture = new Set(['sldNum', 'dt', 'sldImg']);
const bulletKinds = new Set(['buNone', 'buChar', 'buBlip', 'buAutoNum']);
const numeralFormats = { alphaLc: 'lowerLetter', alphaUc: 'upperLetter', romanLc: 'lowerRoman', romanUc: 'upperRoman' };

export interface Slide {
  readonly part: OfficePart;
  readonly templates: Templates;
  readonly graphics: Graphics;
  /** It is shown as the heading. */
  readonly title?: Element;
}

/** The shapes of a slide or of a group, in reading order. */
export function shapesMarkdown(group: Element, slide: Slide): string {
  const shapes = group
    .children()
    .flatMap((child) => (child.name === 'AlternateContent' ? (child.children()[0]?.children() ?? []) : child))
    .map((shape) => ({ markdown: shapeMarkdown(shape, slide), box: boxOf(shape, slide) }))
    .filter(({ markdown }) => markdown !== '');
  return joinBlocks(inReadingOrder(shapes).map(({ markdown }) => markdown));
}

function shapeMarkdown(shape: Element, slide: Slide): string {
  if (shape === slide.title || furniture.has(roleOf(shape) ?? '')) return '';
  switch (shape.name) {
    case 'grpSp':
      return shapesMarkdown(shape, slide);
    case 'sp':
      return textMarkdown(shape, slide);
    case 'pic':
      return image(shape.child('nvPicPr', 'cNvPr')?.attributes.descr);
    case 'graphicFrame':
      return joinBlocks([
        ...shape.find('tbl').map((table) => tableMarkdown(table, slide)),
        ...slide.graphics.within(shape),
      ]);
    default:
      return '';
  }
}

function boxOf(shape: Element, { templates }: Slide): Box {
  const frame = templates
    .lineage(shape)
    .map((holder) => holder.child('spPr', 'xfrm') ?? holder.child('grpSpPr', 'xfrm') ?? holder.child('xfrm'))
    .find((found) => found?.child('off'));
  const measure = (name: string, attribute: string): number => Number(frame?.child(name)?.attributes[attribute]) || 0;
  const [left, top] = [measure('off', 'x'), measure('off', 'y')];
  return { left, top, right: left + measure('ext', 'cx'), bottom: top + measure('ext', 'cy') };
}

function textMarkdown(shape: Element, { part, templates }: Slide): string {
  const listStyles = templates.listStyles(shape);
  const counters: (number | undefined)[] = [];
  const blocks = (shape.child('txBody')?.children('p') ?? []).flatMap((paragraph): Block[] => {
    const text = drawingParagraph(paragraph, part);
    if (text === '') return [];
    const depth = Math.max(0, Math.min(Math.trunc(Number(paragraph.child('pPr')?.attributes.lvl)) || 0, 8));
    const bullet = [paragraph.child('pPr'), ...listStyles.map((style) => style.child(`lvl${depth + 1}pPr`))]
      .flatMap((properties) => properties?.children() ?? [])
      .find(({ name }) => bulletKinds.has(name));
    counters.length = bullet?.name === 'buAutoNum' ? depth + 1 : depth;
    if (!bullet || bullet.name === 'buNone') return [{ text: prose(text) }];
    if (bullet.name !== 'buAutoNum') return [listItem(text, depth)];
    const number = (counters[depth] ?? (Number(bullet.attributes.startAt) || 1) - 1) + 1;
    counters[depth] = number;
    return [listItem(text, depth, labelOf(number, bullet.attributes.type ?? ''))];
  });
  return joinBlocks(blocks);
}

/** `scheme` is a name such as `alphaLcParenR`. */
function labelOf(number: number, scheme: string): string {
  const format = Object.entries(numeralFormats).find(([prefix]) => scheme.startsWith(prefix))?.[1];
  const text = numeral(number, format ?? 'decimal');
  return scheme.endsWith('ParenBoth') ? `(${text})` : `${text}${scheme.endsWith('ParenR') ? ')' : '.'}`;
}

function tableMarkdown(table: Element, { part }: Slide): string {
  const isSet = (flag: string | undefined): boolean => flag === '1' || flag === 'true';
  const textOf = (cell: Element): string =>
    isSet(cell.attributes.hMerge) ? mergedLeft : isSet(cell.attributes.vMerge) ? mergedUp : drawingText(cell, part);
  return markdownTable(table.children('tr').map((row) => row.children('tc').map(textOf)));
}
