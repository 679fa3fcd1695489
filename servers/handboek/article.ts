import { shorten } from '../../sdk/authoring.js';
import type { StoredPassage } from '../common/search/collection.js';

const maxLeftOutChars = 300;

export interface Article {
  readonly id: string;
  /** All of it, in order. The first holds the title and the summary. */
  readonly passages: readonly StoredPassage[];
  /** Its passages that match the question, best first. */
  readonly hits: readonly StoredPassage[];
}

/** The whole article if it fits, or else its best passages and its opening, in their own order. */
export function formatArticle({ id, passages, hits }: Article, maxChars: number): string {
  const fitsWhole = passages.reduce((sum, { text }) => sum + text.length + 2, 0) <= maxChars;
  const wanted = [...hits.slice(0, 1), ...passages.slice(0, 1), ...hits.slice(1)];
  const kept = new Set<number>();
  let room = fitsWhole ? maxChars : maxChars - maxLeftOutChars;
  for (const { position, text } of fitsWhole || hits.length === 0 ? passages : wanted) {
    if (kept.has(position) || (kept.size > 0 && text.length + 2 > room)) continue;
    kept.add(position);
    room -= text.length + 2;
  }

  const shown = passages.filter(({ position }) => kept.has(position));
  const body = shown.map((passage, index) => `${gapBefore(passage, shown[index - 1])}${passage.text}`).join('');
  const leftOut = new Set(passages.filter(({ position }) => !kept.has(position)).map(headingOf));
  const note = leftOut.size > 0 ? `\n\n[Left out: ${shorten([...leftOut].join('; '), maxLeftOutChars)}]` : '';
  return `==> ${id} <==${body}${note}`;
}

/** Passages that followed each other are joined as they stood, so that a long table stays one table. */
function gapBefore(passage: StoredPassage, previous: StoredPassage | undefined): string {
  const follows = passage.position === (previous?.position ?? -1) + 1;
  if (!follows && !passage.text.startsWith('#')) return `\n\n[From "${headingOf(passage)}":]\n`;
  return previous && previous.line + previous.text.split('\n').length < passage.line ? '\n\n' : '\n';
}

function headingOf({ title }: StoredPassage): string {
  return title.split(' > ').at(-1) ?? title;
}
