import { showControlCharacters } from '../pipeline/approval-text.js';

/** Columns padded to line up. Cells may hold what a model wrote, so they cannot move the cursor. */
export function formatTable(rows: readonly (readonly string[])[], ifEmpty = ''): string {
  if (rows.length === 0) return ifEmpty;
  const cells = rows.map((row) => row.map((cell) => showControlCharacters(cell.replace(/[\n\t]+/g, ' '))));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  return cells
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
