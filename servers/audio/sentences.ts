import { cut } from '../../sdk/authoring.js';

/** Pieces of at most `most` characters that end with a sentence where they can, and else with a word. */
export function splitText(text: string, most: number): string[] {
  const pieces: string[] = [];
  let rest = text;
  while (rest.length > most) {
    const window = cut(rest, most);
    const piece = (window.match(/^.*([.!?]\s|[。！？\n])/s) ?? window.match(/^.*\s/s))?.[0] ?? window;
    pieces.push(piece);
    rest = rest.slice(piece.length);
  }
  return [...pieces, rest].filter((piece) => piece.trim() !== '');
}
