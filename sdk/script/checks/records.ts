import { jsonValid } from './files.js';
import { type CheckResult, fail, passUnless, some } from './result.js';
import { cellMatches, parseCsv } from './tables.js';

export interface RecordField {
  name: string;
  /** `string`, `nonempty`, `number`, `integer`, `boolean`, `date`, `iso-date`, `email`, or a regular expression. */
  type?: string;
  /** The default is true. */
  required?: boolean;
}

export interface RecordSchemaSpec {
  fields: readonly RecordField[];
  allowExtraFields?: boolean;
  minRows?: number;
  uniqueBy?: string;
  format?: 'auto' | 'json' | 'csv';
}

type Row = Record<string, unknown>;

/** Of a JSON list of objects, or of CSV with a header. */
export function recordSchema(text: string | null, spec: RecordSchemaSpec): CheckResult & { rowCount: number } {
  const { minRows = 0, uniqueBy, format = 'auto' } = spec;
  const rows = rowsOf(text?.trim() ?? '', format);
  if (typeof rows === 'string') return { ...fail(rows), rowCount: 0 };
  const seen = new Set<string>();
  const problems = rows.flatMap((row, index) => {
    const key = uniqueBy === undefined ? '' : textOf(row[uniqueBy]);
    const repeats = key !== '' && seen.has(key) ? [`repeats the ${uniqueBy} "${key}"`] : [];
    seen.add(key);
    return [...faultsOf(row, spec), ...repeats].map((fault) => `Record ${index + 1} ${fault}.`);
  });
  if (rows.length < minRows) problems.unshift(`There are ${rows.length} records, and at least ${minRows} are needed.`);
  return { ...passUnless(problems, `All ${rows.length} records fit the schema.`), rowCount: rows.length };
}

/** The rows, or why there are none. */
function rowsOf(text: string, format: string): Row[] | string {
  if (text === '') return 'The file of records is missing or empty. Write it.';
  if (format === 'csv' || (format === 'auto' && !/^[[{]/.test(text))) {
    const [header = [], ...rows] = parseCsv(text);
    const nameOf = (index: number): string => header[index]?.trim() ?? `column ${index + 1}`;
    return rows.map((row) => Object.fromEntries(row.map((cell, index) => [nameOf(index), cell])));
  }
  const { error } = jsonValid(text);
  if (error) return `The records are not valid JSON: ${error}`;
  const value: unknown = JSON.parse(text);
  const isList = Array.isArray(value) && value.every((row) => typeof row === 'object' && row && !Array.isArray(row));
  return isList ? value : 'The records have to be a JSON list of objects, with nothing around it.';
}

function faultsOf(row: Row, { fields, allowExtraFields = false }: RecordSchemaSpec): string[] {
  const faults = fields.flatMap(({ name, type = 'string', required = true }) => {
    const cell = Object.hasOwn(row, name) ? textOf(row[name]) : '';
    if (cell === '') return required ? [`lacks ${name}`] : [];
    return cellMatches(cell, type) ? [] : [`has the ${name} "${cell.slice(0, 60)}", which is not of the type ${type}`];
  });
  const extra = Object.keys(row).filter((key) => !fields.some(({ name }) => name === key));
  return allowExtraFields || extra.length === 0 ? faults : [...faults, `has the unexpected fields ${some(extra)}`];
}

function textOf(value: unknown): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'string' ? value.trim() : JSON.stringify(value);
}
