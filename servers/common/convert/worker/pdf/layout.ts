import type { Block } from '../../markdown.js';
import { flowsOf } from './columns.js';
import { type Piece, type Run, runsOf } from './lines.js';
import { blocksOf } from './paragraphs.js';
import { ruledTables } from './ruled-tables.js';
import type { Rulings } from './rulings.js';
import type { Typography } from './typography.js';

/** A table's number between two object replacement characters. */
const standIn = /\ufffc(\d+)\ufffc/;

/** Finds the structure of text from where it stands. A ruled table is placed as one line, and put in afterwards. */
export function blocksByLayout(pieces: readonly Piece[], typography: Typography, rulings?: Rulings): Block[] {
  const tables = rulings ? ruledTables(rulings, pieces, typography) : [];
  const taken = new Set(tables.flatMap((table) => table.pieces));
  const standIns = tables.map(({ left, right, pieces: inside }, index): Piece => {
    const top = inside.reduce((highest, piece) => (piece.y < highest.y ? piece : highest));
    return { ...top, left, right, text: `\ufffc${index}\ufffc` };
  });
  const rest = [...pieces.filter((piece) => !taken.has(piece)), ...standIns];
  const blocks = layersOf(rest.sort((one, other) => one.order - other.order))
    .flatMap((runs) => flowsOf(runs))
    .flatMap((lines) => blocksOf(lines, typography));
  return blocks.flatMap((block) => {
    if (tables.length === 0 || !standIn.test(block.text)) return block;
    const texts = block.text.split(standIn);
    return texts.map((text, index) => ({
      text: index % 2 === 0 ? text.trim() : (tables[Number(text)]?.markdown ?? ''),
    }));
  });
}

/** One layer for each direction that text runs in. The one with the most text is first. */
export function layersOf(pieces: readonly Piece[]): Run[][] {
  const angles = [...new Set(pieces.map(({ angle }) => angle))];
  const layers = angles.map((angle) => runsOf(pieces.filter((piece) => piece.angle === angle)));
  return layers.sort((one, other) => lengthOf(other) - lengthOf(one));
}

export function lengthOf(runs: readonly Run[]): number {
  return runs.reduce((total, { text }) => total + text.length, 0);
}
