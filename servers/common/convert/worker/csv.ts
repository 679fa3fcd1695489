import { parse } from 'csv-parse/sync';
import { requireTableSize } from '../markdown-table.js';

const delimiters = ['\t', ';', ',', '|'];
const sampleChars = 64 * 1024;
const sampleRows = 50;
/** A wrong delimiter cuts through quoted cells, and makes several rows of one that has line breaks. */
const strayQuoteWeight = 0.2;

/** Rows of cells, each exactly as written. `text` has line feeds for line endings. */
export function parseCsv(text: string): string[][] {
  const [hint = '', hinted] = text.match(/^"?sep=(.)"?\n/i) ?? [];
  const body = text.slice(hint.length);
  const delimiter = hinted ?? likeliestDelimiter(body.slice(0, sampleChars));
  let cells = 0;
  for (let at = body.indexOf(delimiter); at !== -1; at = body.indexOf(delimiter, at + 1)) requireTableSize(++cells);
  return rowsOf(body, delimiter);
}

/** The one that cuts the most rows to the same width. On a tie a comma loses, since it is also a decimal mark. */
function likeliestDelimiter(sample: string): string {
  const scores = delimiters.map((delimiter) => {
    const rows = rowsOf(sample, delimiter, sampleRows);
    const rowsByWidth = new Map<number, number>();
    for (const row of rows.filter(({ length }) => length > 1)) {
      const hasStrayQuote = row.some((cell) => /^"|"$/.test(cell));
      rowsByWidth.set(row.length, (rowsByWidth.get(row.length) ?? 0) + (hasStrayQuote ? strayQuoteWeight : 1));
    }
    return Math.max(0, ...rowsByWidth.values());
  });
  const best = Math.max(...scores);
  return (best > 0 && delimiters[scores.indexOf(best)]) || ',';
}

function rowsOf(text: string, delimiter: string, to?: number): string[][] {
  const options = { delimiter, to, record_delimiter: '\n', relax_column_count: true, skip_empty_lines: true };
  // Only a quote that opens after a space needs it, and a tab would count as such a space.
  const ltrim = delimiter !== '\t';
  try {
    return parse(text, { ...options, ltrim, relax_quotes: true });
  } catch {
    // A quote that is never closed would swallow the rest of the file.
    return parse(text, { ...options, quote: false });
  }
}
