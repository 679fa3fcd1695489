import { compile, loosely } from './patterns.js';
import { type CheckResult, fail, passUnless, some } from './result.js';

export interface Table {
  headers: string[];
  rows: string[][];
}

export interface TableResult extends CheckResult {
  headers: string[];
  rowCount: number;
}

const cellTypes: Readonly<Record<string, (cell: string) => boolean>> = {
  string: () => true,
  nonempty: (cell) => cell !== '',
  number: (cell) => /^[-+]?((\d{1,3}(,\d{3})+|\d+)(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(cell),
  integer: (cell) => /^[-+]?(\d{1,3}(,\d{3})+|\d+)$/.test(cell),
  boolean: (cell) => /^(true|false|yes|no)$/i.test(cell),
  date: (cell) =>
    /^\d{4}-\d\d-\d\d/.test(cell)
      ? isRealIsoDate(cell.slice(0, 10))
      : /\d\D+\d/.test(cell) && !Number.isNaN(Date.parse(cell)),
  'iso-date': isRealIsoDate,
  email: (cell) => /^[^\s@]+@[^\s@.]+(\.[^\s@.]+)+$/.test(cell),
};

/** `YYYY-MM-DD`, and a day that the calendar has. */
export function isRealIsoDate(text: string): boolean {
  const time = /^\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) : Number.NaN;
  return !Number.isNaN(time) && new Date(time).toISOString().startsWith(text);
}

/** A type that is not one of the named ones is a regular expression. */
export function cellMatches(cell: string, type: string): boolean {
  const test = Object.hasOwn(cellTypes, type) ? cellTypes[type] : undefined;
  return test ? test(cell.trim()) : compile(type).test(cell.trim());
}

/** RFC 4180, without blank lines. Where the header has no comma, a tab or a semicolon is the separator. */
export function parseCsv(text: string): string[][] {
  const [hint = '', named] = text.match(/^\ufeff?(?:sep=([,;\t])\r?\n)?/) ?? [];
  const content = text.slice(hint.length);
  const header = content.replace(/"[^"]*"/g, '').match(/[^\r\n]+/)?.[0] ?? '';
  const separator = named ?? [',', '\t', ';'].find((candidate) => header.includes(candidate)) ?? ',';
  const field = new RegExp(`(?:"([^"]*(?:""[^"]*)*)")?([^${separator}\\r\\n]*)(${separator}|\\r\\n?|\\n|$)`, 'y');
  const rows: string[][] = [];
  let row: string[] = [];
  for (let match = field.exec(content); match; match = field.exec(content)) {
    const [, quoted, plain = '', end] = match;
    row.push((quoted?.replaceAll('""', '"') ?? '') + plain);
    if (end === separator) continue;
    if (row.length > 1 || quoted !== undefined || plain.trim() !== '') rows.push(row);
    if (end === '') break;
    row = [];
  }
  return rows;
}

/** The first table. */
export function parseMarkdownTable(text: string): Table | null {
  return parseMarkdownTables(text)[0] ?? null;
}

export function parseMarkdownTables(text: string): Table[] {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const cellsOf = (line: string): string[] =>
    line
      .replace(/^\||(?<!\\)\|$/g, '')
      .split(/(?<!\\)\|/)
      .map((cell) => cell.trim().replaceAll('\\|', '|'));
  return lines.flatMap((line, index) => {
    const header = lines[index - 1] ?? '';
    if (!header.includes('|') || !line.includes('|') || !cellsOf(line).every((cell) => /^:?-+:?$/.test(cell)))
      return [];
    const below = lines.slice(index + 1);
    const end = below.findIndex((other) => !other.includes('|'));
    return [{ headers: cellsOf(header), rows: (end < 0 ? below : below.slice(0, end)).map(cellsOf) }];
  });
}

/** Of the first Markdown table. */
export function tableShape(
  text: string,
  spec: { requiredColumns?: readonly string[]; minRows?: number; columnTypes?: Readonly<Record<string, string>> } = {},
): TableResult {
  const { requiredColumns = [], minRows = 0, columnTypes = {} } = spec;
  const table = parseMarkdownTable(text);
  if (!table) return noTable('There is no Markdown table. Add one, with a header row and a | --- | row under it.');
  const wrongCells = Object.entries(columnTypes).flatMap(([column, type]) =>
    cellProblems(table, column, (cell) => cellMatches(cell, type), `of the type ${type}`),
  );
  return verdict(table, [...requiredColumns, ...Object.keys(columnTypes)], minRows, wrongCells);
}

export function csvShape(
  text: string | null,
  spec: {
    requiredColumns?: readonly string[];
    exactColumns?: readonly string[];
    minRows?: number;
    consistentColumns?: boolean;
    /** By column. An empty cell passes. */
    allowedValues?: Readonly<Record<string, readonly string[]>>;
  } = {},
): TableResult {
  const { requiredColumns = [], exactColumns, minRows = 0, consistentColumns = true, allowedValues = {} } = spec;
  const [header, ...rows] = parseCsv(text ?? '');
  if (!header) return noTable(`The CSV file is ${text === null ? 'missing' : 'empty'}. Write a header and its rows.`);
  const table = { headers: header.map((name) => name.trim()), rows };
  const problems: string[] = [];
  if (exactColumns && exactColumns.join('\n') !== table.headers.join('\n'))
    problems.push(`The header has to be exactly ${exactColumns.join(',')}; it is ${table.headers.join(',')}.`);
  for (const [index, { length }] of rows.entries()) {
    if (consistentColumns && length !== header.length)
      problems.push(`Row ${index + 1} has ${length} cells and the header ${header.length}. Quote cells with commas.`);
  }
  const wrongCells = Object.entries(allowedValues).flatMap(([column, values]) =>
    cellProblems(table, column, (cell) => cell === '' || values.includes(cell), `one of ${some(values)}`),
  );
  return verdict(table, [...requiredColumns, ...Object.keys(allowedValues)], minRows, [...problems, ...wrongCells]);
}

/** Whatever the letter case or emphasis; -1 if there is none. */
export function columnIndex({ headers }: Table, name: string): number {
  const plain = (text: string): string => loosely(text.replace(/[*`]/g, ''));
  return headers.findIndex((header) => plain(header) === plain(name));
}

function cellProblems(table: Table, column: string, isValid: (cell: string) => boolean, wanted: string): string[] {
  const position = columnIndex(table, column);
  return table.rows.flatMap((row, index) => {
    const cell = row[position]?.trim() ?? '';
    return position < 0 || isValid(cell)
      ? []
      : [`In row ${index + 1}, ${column} is "${cell}" and has to be ${wanted}.`];
  });
}

function verdict(table: Table, columns: readonly string[], minRows: number, others: readonly string[]): TableResult {
  const { headers, rows } = table;
  const absent = [...new Set(columns)].filter((name) => columnIndex(table, name) < 0);
  const problems = [
    ...(absent.length > 0 ? [`The table lacks the columns ${some(absent)}; it has ${some(headers)}.`] : []),
    ...(rows.length < minRows ? [`The table has ${rows.length} rows and needs at least ${minRows}.`] : []),
    ...others,
  ];
  return { ...passUnless(problems, `The table has ${rows.length} rows.`), headers, rowCount: rows.length };
}

function noTable(detail: string): TableResult {
  return { ...fail(detail), headers: [], rowCount: 0 };
}
