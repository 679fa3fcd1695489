import { mergedLeft, mergedUp, type Row, requireTableSize } from '../../markdown-table.js';
import { scanMarkup } from '../../markup-tree.js';
import type { CellValues, RawCell } from './cell-values.js';

interface Place {
  readonly row: number;
  readonly column: number;
}

/** Text by row and then by column, both from 1. */
type Cells = Map<number, Map<number, string>>;

/** The cells that hold something. Empty rows and columns are left out, so a stray far cell costs nothing. */
export function sheetRows(xml: string, values: CellValues): Row[] {
  const { cells, merges } = readCells(xml, values);
  const rows = [...cells.keys()].sort((left, right) => left - right);
  const used = new Set<number>();
  for (const row of cells.values()) for (const column of row.keys()) used.add(column);
  const columns = [...used].sort((left, right) => left - right);
  requireTableSize(rows.length * columns.length);
  let marked = 0;
  for (const merge of merges) {
    const [first, last] = merge.split(':').map(placeOf);
    if (!first || !last || !cells.get(first.row)?.has(first.column)) continue;
    const across = between(columns, first.column, last.column);
    for (const row of between(rows, first.row, last.row)) {
      marked += across.length;
      requireTableSize(marked);
      for (const column of across) {
        if (column > first.column) cells.get(row)?.set(column, mergedLeft);
        else if (row > first.row) cells.get(row)?.set(column, mergedUp);
      }
    }
  }
  return rows.map((row) => columns.map((column) => cells.get(row)?.get(column)));
}

function readCells(xml: string, values: CellValues): { cells: Cells; merges: string[] } {
  const cells: Cells = new Map();
  const merges: string[] = [];
  let [row, column, filled] = [0, 0, 0];
  let cell: RawCell | undefined;
  let field: 'value' | 'formula' | undefined;
  let inReading = false;
  scanMarkup(xml, 'xml', {
    open(name, attributes) {
      field = name === 'f' ? 'formula' : name === 'v' || (name === 't' && !inReading) ? 'value' : undefined;
      if (name === 'rPh') inReading = true;
      if (name === 'mergeCell') merges.push(attributes.ref ?? '');
      // Rows and cells need not say where they are.
      if (name === 'row') [row, column] = [Number(attributes.r) || row + 1, 0];
      if (name !== 'c') return;
      column = placeOf(attributes.r ?? '')?.column ?? column + 1;
      cell = { type: attributes.t, style: Number(attributes.s) || 0, value: '', formula: '' };
    },
    text(text) {
      if (cell && field) cell[field] += text;
    },
    close(name) {
      field = undefined;
      if (name === 'rPh') inReading = false;
      if (name !== 'c' || !cell) return;
      const text = values.show(cell);
      cell = undefined;
      if (text.trim() === '') return;
      requireTableSize(++filled);
      cells.set(row, (cells.get(row) ?? new Map()).set(column, text));
    },
  });
  return { cells, merges };
}

function placeOf(reference: string): Place | undefined {
  const [, letters, digits] = reference.match(/^\$?([A-Z]{1,3})\$?(\d+)$/i) ?? [];
  if (!letters) return undefined;
  let column = 0;
  for (const letter of letters.toUpperCase()) column = column * 26 + letter.charCodeAt(0) - 64;
  return { row: Number(digits), column };
}

/** The numbers from `first` to `last` in an ascending list. */
function between(numbers: readonly number[], first: number, last: number): number[] {
  const countBelow = (limit: number): number => {
    let [low, high] = [0, numbers.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((numbers[middle] ?? 0) < limit) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return numbers.slice(countBelow(first), countBelow(last + 1));
}
