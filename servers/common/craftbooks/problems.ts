import type { z } from 'zod';
import { count, didYouMean, nearestNames, shorten, ToolError } from '../../../sdk/authoring.js';
import { type CraftbookDocument, documentSchema } from './schema.js';

const mostShown = 8;

export interface Problem {
  /** Such as `steps[1].gate.onReject`. */
  readonly place: string;
  readonly message: string;
}

export function invalidBook(problems: readonly Problem[]): ToolError {
  const lines = problems.slice(0, mostShown).map(({ place, message }) => `${place}: ${message}`);
  if (problems.length > mostShown) lines.push(`${count(problems.length - mostShown, 'more problem')}.`);
  const list = lines.length === 1 ? ` ${lines[0]}` : lines.map((line) => `\n- ${line}`).join('');
  return new ToolError(`The craftbook is invalid.${list}`, 'invalid');
}

function placeOf(path: readonly PropertyKey[]): string {
  const parts = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`));
  return parts.join('').replace(/^\./, '') || 'The top level';
}

/** Throws what the schema refuses, with the nearest legal value. A field that cannot be null but is counts as left out. */
export function checkShape(document: unknown): CraftbookDocument {
  const { data, error } = documentSchema.safeParse(document);
  if (data) return data;
  const issues = error.issues.flatMap(narrow);
  const nulls = issues.filter(({ path }) => typeof path.at(-1) === 'string' && valueAt(document, path) === null);
  if (nulls.length > 0) {
    const copy = structuredClone(document);
    for (const { path } of nulls) Reflect.set(Object(valueAt(copy, path.slice(0, -1))), String(path.at(-1)), undefined);
    return checkShape(copy);
  }
  throw invalidBook(
    issues.map((issue) => ({
      place: placeOf(issue.path),
      message: describe(issue, valueAt(document, issue.path), valueAt(document, issue.path.slice(0, -1))),
    })),
  );
}

/** Of a value that may take several forms, the faults of the form that it has. */
function narrow(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const form = issue.errors.find((faults) => faults.some(({ path }) => path.length > 0)) ?? issue.errors[0];
  return form?.flatMap((fault) => narrow({ ...fault, path: [...issue.path, ...fault.path] })) ?? [issue];
}

function describe(issue: z.core.$ZodIssue, value: unknown, parent: unknown): string {
  const legal = legalValues(issue);
  const choices = legal ? ` Use one of: ${legal.join(', ')}.` : '';
  if (value === undefined) {
    const written = Object.entries(Object(parent)).flatMap(([field, given]) => (given === undefined ? [] : field));
    const [slip] = nearestNames(String(issue.path.at(-1)), written, 1);
    return `is missing.${slip ? ` Is "${slip}" a slip for it?` : ''}${choices}`;
  }
  const shown = shorten(JSON.stringify(value), 60);
  if (legal) return `${shown} is not allowed.${didYouMean(String(value), legal)}${choices}`;
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${typeWords[issue.expected] ?? issue.expected}, not ${shown}.`;
    case 'too_small':
      return issue.origin === 'number' ? `must be at least ${issue.minimum}, not ${shown}.` : 'must not be empty.';
    case 'too_big':
      return `must be at most ${issue.maximum}${issue.origin === 'string' ? ' characters' : ''}, not ${shown}.`;
    default:
      return `${shown} ${issue.message}.`;
  }
}

const typeWords: Readonly<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

function legalValues(issue: z.core.$ZodIssue): string[] | undefined {
  if (issue.code === 'invalid_value') return issue.values.map(String);
  return 'options' in issue && Array.isArray(issue.options) ? issue.options.map(String) : undefined;
}

function valueAt(document: unknown, path: readonly PropertyKey[]): unknown {
  return path.reduce<unknown>((value, key) => Object(value)[key], document);
}
