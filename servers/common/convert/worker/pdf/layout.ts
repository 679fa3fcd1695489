import type { Block } from '../../markdown.js';
import { flowsOf } from './columns.js';
import { type Piece, type Run, runsOf } from './lines.js';
import { blocksOf } from './paragraphs.js';
import type { Typography } from './typography.js';

/** Finds the structure of text from where it stands. */
export function blocksByLayout(pieces: readonly Piece[], typography: Typography): Block[] {
  return layersOf(pieces)
    .flatMap((runs) => flowsOf(runs))
    .flatMap((lines) => blocksOf(lines, typography));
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
