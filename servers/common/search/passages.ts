import { cut } from '../../../sdk/authoring.js';
import type { Passage } from './collection.js';

const passageChars = 1200;

/**
 * Cuts Markdown or plain text into passages of about 1,200 characters, at headings and then at line ends. Each
 * passage's title is `name` and the headings above it, joined with ` > `.
 */
export function passagesOf(text: string, name = ''): Passage[] {
  const passages: Passage[] = [];
  let headings: { depth: number; text: string }[] = [];
  let current = { line: 1, text: '' };
  let isInFence = false;
  const flush = (): void => {
    const title = [name, ...headings.map((heading) => heading.text)].filter(Boolean).join(' > ');
    if (current.text) passages.push({ title, line: current.line, text: current.text.trimEnd() });
    current = { line: 0, text: '' };
  };

  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (/^\s*(```|~~~)/.test(line)) isInFence = !isInFence;
    const depth = isInFence ? 0 : (line.match(/^#{1,6}(?= +\S)/)?.[0].length ?? 0);
    if (depth > 0) {
      flush();
      headings = [
        ...headings.filter((above) => above.depth < depth),
        { depth, text: cut(line.slice(depth).trim(), 120) },
      ];
    }
    for (const piece of piecesOf(line)) {
      if (current.text.length + piece.length > passageChars) flush();
      if (!current.text) current.line = index + 1;
      if (current.text || piece.trim()) current.text += `${piece}\n`;
    }
  }
  flush();
  return passages;
}

function* piecesOf(line: string): Generator<string> {
  let rest = line;
  while (rest.length > passageChars) {
    const most = cut(rest, passageChars);
    const space = most.lastIndexOf(' ');
    const piece = space > passageChars / 2 ? most.slice(0, space + 1) : most;
    yield piece;
    rest = rest.slice(piece.length);
  }
  yield rest;
}
