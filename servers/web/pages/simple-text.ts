import { Parser } from 'htmlparser2';

const unseenElement = /^<(script|style|template|svg)(?=[\s>])/i;
const lineEnd = /^<\/?(p|div|br|li|tr|h[1-6]|pre|table|section|article|title)[\s/>]/i;
const cellStart = /^<t[dh][\s>]/i;

/** The words of some HTML, with no tree built, so in one pass whatever the markup. */
export function simpleText(html: string): string {
  const pieces: string[] = [];
  const tagStart = /<[a-z/!?]/gi;
  let position = 0;
  for (let tag = tagStart.exec(html); tag; tag = tagStart.exec(html)) {
    const start = html.slice(tag.index, tag.index + 12);
    pieces.push(html.slice(position, tag.index).replace(/\s+/g, ' '));
    if (lineEnd.test(start)) pieces.push('\n');
    else if (cellStart.test(start)) pieces.push(' ');
    const unseen = start.match(unseenElement)?.[1];
    const end = new RegExp(start.startsWith('<!--') ? '-->' : unseen ? `</${unseen}\\s?>` : '>', 'gi');
    end.lastIndex = tag.index;
    position = end.test(html) ? end.lastIndex : html.length;
    tagStart.lastIndex = position;
  }
  pieces.push(html.slice(position).replace(/\s+/g, ' '));
  const lines = decodeEntities(pieces.join('')).split('\n');
  return lines
    .map((line) => line.replace(/ {2,}/g, ' ').trim())
    .filter((line) => line !== '')
    .join('\n');
}

function decodeEntities(text: string): string {
  const pieces: string[] = [];
  new Parser({ ontext: (piece) => pieces.push(piece) }).end(text.replaceAll('<', '&lt;'));
  return pieces.join('');
}
