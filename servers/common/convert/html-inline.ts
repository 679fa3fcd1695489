import { fenceFor, image, link, oneLine } from './markdown.js';
import type { Element } from './markup-tree.js';

const unseen = new Set(['head', 'title', 'script', 'style', 'template', 'svg', 'iframe', 'select', 'rp', 'annotation']);

const marks = new Map([
  ['strong', '**'],
  ['b', '**'],
  ['em', '*'],
  ['i', '*'],
  ['s', '~~'],
  ['del', '~~'],
  ['strike', '~~'],
]);

export const blockNames = new Set(
  `address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form
   h1 h2 h3 h4 h5 h6 header hr html legend li main menu nav ol p pre section summary table tbody td tfoot th thead tr
   ul`.split(/\s+/),
);

export function isHidden({ name, attributes }: Element): boolean {
  return unseen.has(name) || attributes.hidden !== undefined || /display\s*:\s*none/i.test(attributes.style ?? '');
}

/** Text and phrase elements as Markdown, with a line feed for each `<br>`. */
export function inlineMarkdown(nodes: readonly (Element | string)[], baseUrl?: string): string {
  const lines = phrases(nodes, baseUrl).split('\n');
  return lines
    .map(oneLine)
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

function phrases(nodes: readonly (Element | string)[], baseUrl: string | undefined): string {
  const pieces = nodes.map((node) =>
    typeof node === 'string' ? node.replace(/\s+/g, ' ').replace(/[\u00ad\u200b]/g, '') : phrase(node, baseUrl),
  );
  return nodes
    .map((node, index) => {
      const piece = pieces[index] ?? '';
      const mark = typeof node === 'string' ? undefined : marks.get(node.name);
      if (!mark) return piece;
      // Emphasis on part of a word would cut the word in two for a search.
      const splitsWord = joinsWord(pieces[index - 1] ?? '', piece) || joinsWord(piece, pieces[index + 1] ?? '');
      const isWorthMarking = /[\p{L}\p{N}]/u.test(piece) && !piece.includes(mark) && !piece.trim().includes('\n');
      return isWorthMarking && (mark === '~~' || !splitsWord) ? around(piece, (text) => mark + text + mark) : piece;
    })
    .join('');
}

function phrase(element: Element, baseUrl: string | undefined): string {
  if (isHidden(element)) return '';
  const { name, attributes } = element;
  if (name === 'br') return '\n';
  if (name === 'img') return image(attributes.alt);
  if (name === 'input')
    return attributes.type === 'checkbox' ? `[${attributes.checked === undefined ? ' ' : 'x'}] ` : '';
  if (name === 'code' || name === 'kbd') return around(element.text, inlineCode);
  const inner = phrases(element.nodes, baseUrl);
  if (name === 'sup') return /^[-−+]?\d+$/.test(inner) ? `^${inner}` : inner;
  if (name === 'rt') return `(${inner})`;
  const target = name === 'a' ? targetOf(attributes.href, baseUrl) : undefined;
  if (target) return around(inner, (text) => link(oneLine(text), target));
  return blockNames.has(name) ? ` ${inner} ` : inner;
}

function joinsWord(before: string, after: string): boolean {
  return /^[\p{L}\p{N}]{2}$/u.test(before.slice(-1) + after.slice(0, 1));
}

/** Markdown's marks must touch their text, so the spaces stay outside. */
function around(text: string, wrap: (text: string) => string): string {
  const core = text.trim();
  return core === '' ? text : text.replace(core, () => wrap(core));
}

function inlineCode(code: string): string {
  const fence = fenceFor(code, 1);
  return fence.length > 1 ? `${fence} ${oneLine(code)} ${fence}` : fence + oneLine(code) + fence;
}

function targetOf(href: string | undefined, baseUrl: string | undefined): string | undefined {
  const target = href?.trim();
  if (!target || /^(#|javascript:|data:|cid:)/i.test(target)) return undefined;
  return baseUrl && URL.canParse(target, baseUrl) ? new URL(target, baseUrl).href : target;
}
