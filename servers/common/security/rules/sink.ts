import type { Category, Severity } from '../finding.js';
import { type CallSite, gap, type Value } from '../flow/values.js';

/** What is wrong when untrusted input arrives somewhere, in any language. */
export interface Harm {
  readonly category: Category;
  /** With a path from a request. */
  readonly severity: Severity;
  /** Reported even with no such path, as medium: text that is `built` from variables, or `any` variable at all. */
  readonly unproven?: 'built' | 'any';
  readonly advice: string;
}

export const harms = {
  sql: {
    category: 'injection',
    severity: 'critical',
    unproven: 'built',
    advice: 'Pass values as query parameters.',
  },
  eval: {
    category: 'injection',
    severity: 'critical',
    unproven: 'any',
    advice: 'It runs as code; parse it as data.',
  },
  template: {
    category: 'injection',
    severity: 'critical',
    unproven: 'built',
    advice: 'It is compiled as a template; pass it as a variable.',
  },
  shell: {
    category: 'command-injection',
    severity: 'critical',
    unproven: 'any',
    advice: 'Pass arguments as a list, with no shell.',
  },
  program: { category: 'command-injection', severity: 'high', advice: 'Choose the program from a fixed list.' },
  response: { category: 'xss', severity: 'high', advice: 'Escape it, or use a template that does.' },
  markup: { category: 'xss', severity: 'high', unproven: 'any', advice: 'Escape or sanitize it, or set it as text.' },
  request: { category: 'ssrf', severity: 'high', advice: 'Check the host against a list of allowed ones.' },
  file: {
    category: 'path-traversal',
    severity: 'high',
    advice: 'Resolve the path and check that it stays in the folder.',
  },
  unserialize: {
    category: 'deserialization',
    severity: 'critical',
    unproven: 'any',
    advice: 'This format can run code; use JSON or a safe loader.',
  },
} satisfies Record<string, Harm>;

export type HarmId = keyof typeof harms;

/** A function that must not be given untrusted input. */
export interface Sink {
  readonly harm: HarmId;
  /** Tried on the resolved name, such as `child_process.exec`. */
  readonly callee: RegExp;
  /** The values that matter in this call, if any do. The default is the first argument. */
  inputs?(call: CallSite): readonly (Value | undefined)[];
}

const sqlStatement =
  /\b(select\b[^;]{0,300}\bfrom|insert\s+into|update\b[^;]{0,100}\bset|delete\s+from|(drop|alter|create)\s+table|where\s+[\w.]+\s*(=|like|in)|order\s+by)|^\s*select\s/i;
const databaseName = /(db|database|conn|connection|pool|cur|cursor|knex|sequelize|sql|prisma|objects)(\(\))?\.[\w$]+$/i;

/** Methods such as `query` and `get` have many meanings, so the text or the receiver has to suggest a database. */
export function sqlInputs({ args: [first], spelled, method }: CallSite): (Value | undefined)[] {
  const statement = first?.fields ? (first.fields.get('sql') ?? first.fields.get('text')) : first;
  const isOnlyForSql = /^(query|execute\w*|raw|prepare)$|Raw/.test(method) && databaseName.test(spelled);
  return isOnlyForSql || sqlStatement.test(statement?.text ?? '') ? [statement] : [];
}

/** `['sh', '-c', line]` is a shell after all. */
export function shellLine([program, flag, line]: readonly (Value | undefined)[]): Value | undefined {
  return /(^|\/)(ba|z|da)?sh$|^cmd(\.exe)?$/.test(program?.text ?? '') && /^[-/]c$/i.test(flag?.text ?? '')
    ? line
    : undefined;
}

export function isBuiltText({ text = '' }: Value): boolean {
  return text.includes(gap) && text.replaceAll(gap, '') !== '';
}

/** Objects and lists are sent as JSON. */
export function unlessStructured(value: Value | undefined): Value | undefined {
  const isWholeInput = value?.origins.every(
    ({ isExact, label }) => isExact && /\.(body|query|params|json)(\(\))?$/.test(label),
  );
  return value?.items || value?.fields || isWholeInput ? undefined : value;
}
