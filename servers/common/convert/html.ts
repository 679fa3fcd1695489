import { blockNames, inlineMarkdown, isHidden } from './html-inline.js';
import { type Block, fenced, heading, joinBlocks, listItem, oneLine, prose, quote } from './markdown.js';
import { markdownTable, placeCells } from './markdown-table.js';
import { Element, parseMarkup } from './markup-tree.js';

/** The widest span that HTML allows. */
const maxColumnSpan = 1000;

export interface HtmlOptions {
  /** Makes links absolute. */
  readonly baseUrl?: string;
  /** Every table holds data. In pages and mail, many only arrange other content. */
  readonly hasNoLayoutTables?: boolean;
  /** For a caller whose own HTML has paragraphs with a special meaning. */
  paragraph?(element: Element): Block | undefined;
}

/** A whole page or a fragment. Scripts, styles and hidden elements are left out, and nothing is fetched. */
export function htmlToMarkdown(html: string, options: HtmlOptions = {}): { markdown: string; title?: string } {
  const root = parseMarkup(html, 'html');
  const title = oneLine(root.find('title')[0]?.text ?? '');
  return { markdown: markdownOf(root, options), title: title || undefined };
}

/** For a caller that has parsed the page itself, to pick a part of it. */
export function markdownOf(element: Element, options: HtmlOptions): string {
  return joinBlocks(blocksIn(element, options));
}

function blocksIn(parent: Element, options: HtmlOptions): Block[] {
  const groups: Block[][] = [];
  let phrases: (Element | string)[] = [];
  const endParagraph = (): void => {
    if (phrases.length > 0) groups.push([{ text: prose(inlineMarkdown(phrases, options.baseUrl)) }]);
    phrases = [];
  };
  for (const node of parent.nodes) {
    if (typeof node === 'string' || !holdsBlocks(node)) {
      phrases.push(node);
    } else if (!isHidden(node)) {
      endParagraph();
      groups.push(blocksOf(node, options));
    }
  }
  endParagraph();
  return groups.flat().filter(({ text }) => text !== '');
}

function holdsBlocks(element: Element): boolean {
  return blockNames.has(element.name) || element.nodes.some((node) => typeof node !== 'string' && holdsBlocks(node));
}

function blocksOf(element: Element, options: HtmlOptions): Block[] {
  const special = element.name === 'p' ? options.paragraph?.(element) : undefined;
  if (special) return [special];
  const level = element.name.match(/^h([1-6])$/)?.[1];
  if (level)
    return [{ text: heading(Number(level), inlineMarkdown(element.nodes, options.baseUrl).replaceAll('**', '')) }];
  switch (element.name) {
    case 'ul':
    case 'ol':
      return [{ text: listOf(element, options), tight: true }];
    case 'table':
      return tableOf(element, options);
    case 'blockquote':
      return [{ text: quote(markdownOf(element, options)) }];
    case 'pre':
      return [{ text: codeOf(element) }];
    case 'hr':
      return [{ text: '---' }];
    default:
      return blocksIn(element, options);
  }
}

function listOf(list: Element, options: HtmlOptions): string {
  let number = Number.parseInt(list.attributes.start ?? '', 10) || 1;
  const items = list.nodes.flatMap((node): Block[] => {
    if (typeof node === 'string') return [listItem(oneLine(node), 0)];
    if (isHidden(node)) return [];
    const lines = blocksOf(node, options).map(({ text }) => text);
    if (node.name !== 'li') return lines.map((text) => ({ text: text.replace(/^/gm, '   '), tight: true }));
    number = Number.parseInt(node.attributes.value ?? '', 10) || number;
    return [listItem(lines.join('\n'), 0, list.name === 'ol' ? `${number++}.` : '')];
  });
  return joinBlocks(items);
}

function codeOf(pre: Element): string {
  const textOf = (node: Element | string): string =>
    typeof node === 'string' ? node : node.name === 'br' ? '\n' : node.nodes.map(textOf).join('');
  const classes = `${pre.attributes.class} ${pre.child('code')?.attributes.class}`;
  const code = textOf(pre).replace(/\r\n?/g, '\n').replace(/^\n+/, '').trimEnd();
  return code && fenced(code, classes.match(/\blang(?:uage)?-([\w+#-]+)/)?.[1]);
}

function tableOf(table: Element, options: HtmlOptions): Block[] {
  const rows = table
    .find('tr')
    .filter((row) => !isHidden(row))
    .map((row) => row.children().filter((cell) => (cell.name === 'td' || cell.name === 'th') && !isHidden(cell)));
  const onlyArranges =
    table.find('table').length > 0 ||
    rows.every((cells) => cells.length <= 1) ||
    (!options.hasNoLayoutTables && (table.attributes.role === 'presentation' || rows.length === 1));
  if (onlyArranges) return blocksIn(table, options);
  const span = (value: string | undefined, most: number): number =>
    Math.max(1, Math.min(Number.parseInt(value ?? '', 10) || 1, most));
  const cells = rows.map((row) =>
    row.map((cell) => ({
      text: markdownOf(cell, options).replace(/^#{1,6} /gm, ''),
      columns: span(cell.attributes.colspan, maxColumnSpan),
      rows: span(cell.attributes.rowspan, rows.length),
    })),
  );
  return [...blocksIn(table.child('caption') ?? new Element(''), options), { text: markdownTable(placeCells(cells)) }];
}
