import { limits } from './limits.js';
import { requireTextLength, tooLarge } from './unreadable.js';

/** Markdown has no spans, so a cell that is covered by a merged one points at it. */
export const mergedLeft = '←';
export const mergedUp = '↑';

export type Row = readonly (string | undefined)[];

export interface SpanningCell {
  readonly text: string;
  readonly columns: number;
  readonly rows: number;
}

export function requireTableSize(cells: number): void {
  if (cells > limits.tableCells) throw tooLarge(`a table in it has more than ${limits.tableCells} cells`);
}

/** The first row is the header. Rows that hold nothing are left out. */
export function markdownTable(rows: readonly Row[]): string {
  const filled = rows.filter((row) => row.some((cell) => cell?.trim()));
  const width = widthOf(filled);
  requireTableSize(width * filled.length);
  // One long text that many cells share is small in a file, and huge here.
  requireTextLength(filled.reduce((total, row) => row.reduce((sum, cell) => sum + (cell?.length ?? 0), total), 0));
  const lines = filled.map((row) => {
    let line = '|';
    for (let column = 0; column < width; column++) line += ` ${tableCell(row[column] ?? '')} |`;
    return line;
  });
  if (lines.length > 0) lines.splice(1, 0, `|${' --- |'.repeat(width)}`);
  return lines.join('\n');
}

/** For sheets: lone cells above the table are its titles, and not its header. */
export function titledTable(rows: readonly Row[]): string {
  const isTitle = (row: Row): boolean => !row.some((cell, column) => column > 0 && cell?.trim());
  const titles = rows.findIndex((row) => !isTitle(row));
  if (titles <= 0) return markdownTable(rows);
  const lines = rows.slice(0, titles).flatMap(([title]) => title?.trim() || []);
  return [...lines, markdownTable(rows.slice(titles))].join('\n\n');
}

/** Lays out cells as HTML does: each takes the first column that no cell above it reaches into. */
export function placeCells(rows: readonly (readonly SpanningCell[])[]): string[][] {
  const grid = rows.map((): string[] => []);
  let placed = 0;
  rows.forEach((cells, top) => {
    let left = 0;
    for (const cell of cells) {
      while (grid[top]?.[left] !== undefined) left++;
      const covered = grid.slice(top, top + cell.rows);
      placed += covered.length * cell.columns;
      requireTableSize(placed);
      covered.forEach((row, down) => {
        for (let across = 0; across < cell.columns; across++) {
          const mark = across > 0 ? mergedLeft : down > 0 ? mergedUp : cell.text;
          row[left + across] = cell.text === '' ? '' : mark;
        }
      });
    }
  });
  return grid;
}

function widthOf(rows: readonly Row[]): number {
  return rows.reduce((widest, row) => Math.max(widest, row.findLastIndex((cell) => cell?.trim()) + 1), 0);
}

function tableCell(text: string): string {
  if (!/[|\r\n]/.test(text)) return text.trim();
  const lines = text.split(/[\r\n]/).flatMap((line) => line.trim() || []);
  return lines.join(' <br> ').replaceAll('|', '\\|');
}
