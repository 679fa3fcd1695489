import { markdownTable, mergedLeft } from '../../markdown-table.js';
import { bullet, itemNumber, joinRuns, type Line, median, type Run } from './lines.js';
import type { Typography } from './typography.js';

/** Rows further apart than this many font sizes belong to different tables. */
const widestRowGap = 3.6;

/** In font sizes. Lines that follow each other in one cell stand further apart. */
const staggerGap = 0.85;
const tallestBand = 7;

interface Column {
  left: number;
  right: number;
}

/** The table that starts at a line, if one does. A PDF marks none, so it is found from how text lines up. */
export function tableAt(lines: readonly Line[], start: number): { markdown: string; end: number } | undefined {
  if (!hasCells(lines[start])) return undefined;
  const rows = lines.slice(start, endOfTable(lines, start));
  const withCells = rows.filter(hasCells);
  const columns = columnsOf(withCells);
  if (withCells.length < 2 || columns.length < 2) return undefined;
  // Wide spaces in justified text, and formulas, make gaps too, but those do not line up.
  const cells = withCells.flat();
  const covered = cells.reduce((total, run) => total + Math.max(0, columnsUnder(run, columns).length - 1), 0);
  const operators = cells.filter(({ text }) => /^[=∑∫∏(){}[\]]$|^= /.test(text)).length;
  if (covered * 4 > cells.length || operators * 8 > cells.length || !linesUp(withCells)) return undefined;
  return { markdown: markdownTable(joinWrappedRows(rows, columns)), end: start + rows.length };
}

/**
 * Where cells are centred in their row, one of two lines stands half a line above and below its neighbours. Such lines
 * are made one, with each cell's text joined.
 */
export function withStaggeredLinesJoined(lines: readonly Line[], typography: Typography): Line[] {
  const bands: Line[][] = [];
  for (const [index, line] of lines.entries()) {
    if (gapAbove(lines, index) < staggerGap) bands.at(-1)?.push(line);
    else bands.push([line]);
  }
  return bands.flatMap((band) => {
    const columns = band.length > 2 && band.length <= tallestBand ? columnsOf(band) : [];
    const runs = band.flat();
    if (columns.length < 2 || runs.some(({ size }) => Math.abs(size - (runs[0]?.size ?? 0)) > 0.1 * size)) return band;
    const y = median(runs.map((run) => run.y));
    const cells = columns.map((column) => {
      const inside = runs.filter((run) => overlaps(run, column));
      const text = inside.reduce((joined, run) => typography.join(joined, run.text), '').trim();
      return { ...joinRuns(inside), ...column, text, y };
    });
    return [cells];
  });
}

/** For rows whose cells are known, but not the column of each. */
export function alignedTable(rows: readonly Line[]): string {
  const columns = columnsOf(rows);
  return markdownTable(rows.map((row) => cellsOf(row, columns)));
}

/** Whether text stands side by side more than once. A running head does so on one line. */
export function mayHoldTable(lines: readonly Line[]): boolean {
  return lines.filter((line, index) => hasCells(line) || gapAbove(lines, index) < staggerGap).length > 1;
}

function hasCells(line: Line | undefined): boolean {
  const [first] = line ?? [];
  if (!line || !first) return false;
  const isListItem = bullet.test(first.text) || (itemNumber.test(first.text) && line.length === 2);
  return line.length > (isListItem ? 2 : 1);
}

function endOfTable(lines: readonly Line[], start: number): number {
  let end = start + 1;
  for (let next = end; next < lines.length; next++) {
    const [line = [], above = []] = [lines[next], lines[next - 1]];
    const [run] = line;
    const gap = gapAbove(lines, next);
    if (!run || gap > widestRowGap || run.size > 1.15 * (above[0]?.size ?? 0)) break;
    if (hasCells(line)) {
      end = next + 1;
      continue;
    }
    const columns = columnsOf(lines.slice(Math.max(start, end - 8), end).filter(hasCells));
    const under = line.flatMap((cell) => columnsUnder(cell, columns));
    if (under.length > 1 || line.length > 1 || gap > 2.4) break;
    // A lone cell in the first column counts only if more rows follow; elsewhere it is the rest of a wrapped cell.
    if (under[0] !== 0 && gap < 1.5 && end === next) end = next + 1;
  }
  return end;
}

/** In font sizes. */
function gapAbove(lines: readonly Line[], index: number): number {
  const [run, above] = [lines[index]?.[0], lines[index - 1]?.[0]];
  return run && above ? (run.y - above.y) / run.size : Number.POSITIVE_INFINITY;
}

/** The fullest rows decide, so that a cell across several columns does not fuse them. */
function columnsOf(rows: readonly Line[]): Column[] {
  const columns: Column[] = [];
  for (const run of rows.toSorted((one, other) => other.length - one.length).flat()) {
    const [column, ...others] = columns.filter((candidate) => overlaps(run, candidate));
    if (!column) columns.push({ left: run.left, right: run.right });
    else if (others.length === 0) {
      column.left = Math.min(column.left, run.left);
      column.right = Math.max(column.right, run.right);
    }
  }
  return fuseHeadersWithNumbers(
    columns.sort((one, other) => one.left - other.left),
    rows,
  );
}

/** A header set to the left, over numbers set to the right, need not overlap them. */
function fuseHeadersWithNumbers(columns: Column[], [header = [], ...body]: readonly Line[]): Column[] {
  const isUsed = (column: Column, runs: readonly Run[]): boolean => runs.some((run) => overlaps(run, column));
  const cells = body.flat();
  return columns.filter((column, index) => {
    const next = columns[index + 1];
    const fuses = next && !isUsed(column, cells) && isUsed(column, header) && !isUsed(next, header);
    if (fuses) next.left = column.left;
    return !fuses;
  });
}

function overlaps(run: Run, column: Column): boolean {
  return run.left < column.right && run.right > column.left;
}

function columnsUnder(run: Run, columns: readonly Column[]): number[] {
  return columns.flatMap((column, index) => (overlaps(run, column) ? index : []));
}

/** Whether most cells after the first share an edge or their middle with a cell in a row nearby. */
function linesUp(rows: readonly Line[]): boolean {
  const isAligned = (one: Run, other: Run): boolean =>
    [one.left - other.left, one.right - other.right, (one.left + one.right - other.left - other.right) / 2].some(
      (distance) => Math.abs(distance) < 0.6 * one.size,
    );
  const verdicts = rows.flatMap((row, index) => {
    const nearby = [...rows.slice(Math.max(0, index - 3), index), ...rows.slice(index + 1, index + 4)].flat();
    return row.slice(1).map((run) => nearby.some((other) => isAligned(run, other)));
  });
  const isRegular = rows.every((row) => row.length > 2 && row.length === rows[0]?.length);
  return isRegular || verdicts.filter(Boolean).length * 2 >= verdicts.length;
}

/** A line continues the row above if it is set closer than rows are, or only adds running text to a cell. */
function joinWrappedRows(lines: readonly Line[], columns: readonly Column[]): string[][] {
  const gaps = lines.map((_, index) => gapAbove(lines, index));
  const rowGap = median(gaps.slice(1).filter((_, index) => (lines[index + 1]?.length ?? 0) * 2 > columns.length));
  const widestGap = Math.max(...gaps.slice(1));
  const rows: string[][] = [];
  lines.forEach((line, index) => {
    const cells = cellsOf(line, columns);
    const gap = gaps[index] ?? 0;
    const isWordy = line.every(({ text }) => /\p{L}/u.test(text));
    const goesOn = line.every(({ text }) => /^[\p{Ll}(]/u.test(text)) && (!cells[0] || gap < 0.8 * widestGap);
    const isTight = gap < 1.45 && line.length < columns.length && gap < 0.85 * rowGap;
    const above = rows.at(-1);
    if (!above || !(isTight || (gap < 1.45 && isWordy && (goesOn || (!cells[0] && line.length === 1)))))
      rows.push(cells);
    else for (const [column, text] of cells.entries()) above[column] = `${above[column] ?? ''} ${text}`.trim();
  });
  return rows;
}

function cellsOf(line: Line, columns: readonly Column[]): string[] {
  const cells = columns.map(() => '');
  for (const run of line) {
    const nearest = Math.max(
      0,
      columns.findLastIndex(({ left }) => left <= run.left),
    );
    const [first = nearest, ...covered] = columnsUnder(run, columns);
    cells[first] = `${cells[first] === mergedLeft ? '' : cells[first]} ${run.text}`.trim();
    for (const column of covered) cells[column] ||= mergedLeft;
  }
  return cells;
}
