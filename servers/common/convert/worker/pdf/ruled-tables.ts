import { markdownTable, mergedLeft, mergedUp } from '../../markdown-table.js';
import { joinRuns, linesOf, type Piece, runsOf } from './lines.js';
import { distinctPlaces, type Ruling, type Rulings, slack } from './rulings.js';
import type { Typography } from './typography.js';

/** More lines than this in one cell make it a frame around the page's text. */
const tallestCell = 25;
const maxGridCells = 20_000;
const reach = 3 * slack;

export interface RuledTable {
  readonly markdown: string;
  readonly left: number;
  readonly right: number;
  /** The text that it took from the page. */
  readonly pieces: readonly Piece[];
}

/** Lines that touch each other. */
interface Grid {
  readonly across: Ruling[];
  readonly down: Ruling[];
}

interface Cell {
  readonly row: number;
  readonly column: number;
  readonly pieces: Piece[];
}

/** The tables whose cells have borders. These tell wrapped and merged cells apart, which the text's layout cannot. */
export function ruledTables(rulings: Rulings, pieces: readonly Piece[], typography: Typography): RuledTable[] {
  const tables: RuledTable[] = [];
  let free = pieces.filter(({ angle }) => angle === rulings.angle);
  for (const grid of gridsOf(rulings)) {
    const table = tableIn(grid, free, typography);
    if (!table) continue;
    tables.push(table);
    const taken = new Set(table.pieces);
    free = free.filter((piece) => !taken.has(piece));
  }
  return tables;
}

function gridsOf({ across, down }: Rulings): Grid[] {
  const covers = ({ from, to }: Ruling, at: number): boolean => at > from - reach && at < to + reach;
  let grids: Grid[] = across.map((ruling) => ({ across: [ruling], down: [] }));
  for (const upright of down) {
    const meets = (grid: Grid): boolean =>
      grid.across.some((level) => covers(level, upright.at) && covers(upright, level.at));
    const met = grids.filter(meets);
    const joined = { across: met.flatMap((grid) => grid.across), down: [upright, ...met.flatMap((grid) => grid.down)] };
    grids = [...grids.filter((grid) => !meets(grid)), joined];
  }
  return grids.filter((grid) => grid.across.length > 1 && grid.down.length > 0);
}

function tableIn(grid: Grid, pieces: readonly Piece[], typography: Typography): RuledTable | undefined {
  const [xs, ys] = [boundsOf(grid.down, grid.across), boundsOf(grid.across, grid.down)];
  if (xs.length < 3 || ys.length < 3 || xs.length * ys.length > maxGridCells) return undefined;
  const cells = cellsOf(grid, xs, ys);
  const cellOf = ({ left, right, y, size }: Piece): Cell | undefined =>
    cells[ys.findLastIndex((at) => at < y - size / 3)]?.[xs.findLastIndex((at) => at < (left + right) / 2)];
  const inside = pieces.filter(cellOf);
  for (const piece of inside) {
    const borders = grid.down.filter(({ from, to }) => from < piece.y && piece.y < to + slack).map(({ at }) => at);
    for (const part of splitAt(borders, piece)) (cellOf(part) ?? cellOf(piece))?.pieces.push(part);
  }

  const distinct = [...new Set(cells.flat())];
  const lines = new Map(
    distinct.map((cell) => [cell, linesOf(runsOf(cell.pieces)).map((line) => joinRuns(line).text)]),
  );
  if (!isTabular(cells.map((row) => [...new Set(row)].map((cell) => lines.get(cell) ?? [])))) return undefined;
  const textAt = (cell: Cell, row: number, column: number): string => {
    const text = (lines.get(cell) ?? []).reduce((joined, line) => typography.join(joined, line), '').trim();
    return text && (column > cell.column ? mergedLeft : row > cell.row ? mergedUp : text);
  };
  const markdown = markdownTable(cells.map((line, row) => line.map((cell, column) => textAt(cell, row, column))));
  return { markdown, left: xs[0] ?? 0, right: xs.at(-1) ?? 0, pieces: inside };
}

/** A table need not have outer borders, so the ends of the crossing lines count too. */
function boundsOf(rulings: readonly Ruling[], crossing: readonly Ruling[]): number[] {
  const places = distinctPlaces(rulings.map(({ at }) => at));
  const first = Math.min(...crossing.map(({ from }) => from));
  const last = Math.max(...crossing.map(({ to }) => to));
  return [
    ...(first < (places[0] ?? 0) - reach ? [first] : []),
    ...places,
    ...(last > (places.at(-1) ?? 0) + reach ? [last] : []),
  ];
}

/** Places with no border between them hold the same cell. */
function cellsOf({ across, down }: Grid, xs: readonly number[], ys: readonly number[]): Cell[][] {
  const isDrawn = (rulings: readonly Ruling[], place = 0, start = 0, end = 0): boolean =>
    rulings.some(
      ({ at, from, to }) => Math.abs(at - place) < reach && from < (start + end) / 2 && to > (start + end) / 2,
    );
  const cells: Cell[][] = [];
  for (let row = 0; row < ys.length - 1; row++) {
    const line: Cell[] = [];
    for (let column = 0; column < xs.length - 1; column++) {
      const left = isDrawn(down, xs[column], ys[row], ys[row + 1]) ? undefined : line.at(-1);
      const above = isDrawn(across, ys[row], xs[column], xs[column + 1]) ? undefined : cells.at(-1)?.[column];
      line.push(left ?? above ?? { row, column, pieces: [] });
    }
    cells.push(line);
  }
  return cells;
}

/** pdf.js gives text that stands close on both sides of a border as one piece. It is cut at the nearest space. */
function splitAt(borders: readonly number[], piece: Piece): Piece[] {
  const { text, left, right, size } = piece;
  const border = borders.find((at) => at > left + size / 2 && at < right - size / 2);
  if (border === undefined) return [piece];
  const near = ((border - left) / (right - left)) * text.length;
  const spaces = [...text.matchAll(/ /g)].map(({ index }) => index);
  const [space] = spaces.sort((one, other) => Math.abs(one - near) - Math.abs(other - near));
  if (space === undefined) return [piece];
  return [
    { ...piece, text: text.slice(0, space), right: border },
    { ...piece, text: text.slice(space + 1), left: border },
  ].flatMap((part) => splitAt(borders, part));
}

/**
 * Takes the lines of each cell, by row. A chart's grid is mostly empty. And where only the header is ruled off, several
 * figures share a cell, so the rows have to be found from the layout.
 */
function isTabular(rows: readonly (readonly string[][])[]): boolean {
  const filledIn = (row: readonly string[][]): string[][] => row.filter((lines) => lines.length > 0);
  const used = rows.filter((row) => filledIn(row).length > 0);
  const cells = used.flat();
  const isListOfFigures = (lines: readonly string[]): boolean => lines.length > 1 && !/\p{L}/u.test(lines.join(''));
  const holdsSeveralRows = (row: readonly string[][]): boolean =>
    filledIn(row).length > 1 &&
    (row.some(isListOfFigures) || (rows.length < 4 && filledIn(row).every((lines) => lines.length > 4)));
  return (
    used.length > 1 &&
    used.some((row) => filledIn(row).length > 1) &&
    filledIn(cells).length * 4 > cells.length &&
    cells.every((lines) => lines.length <= tallestCell) &&
    !used.some(holdsSeveralRows)
  );
}
