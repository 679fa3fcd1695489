import type { GateScriptResult } from '../meta.js';

const maxListed = 8;

export interface CheckResult {
  ok: boolean;
  /** What was found and, after a failure, what to do about it. */
  detail: string;
}

export function gateResult(ok: boolean, detail: string): GateScriptResult & { message: string } {
  return { decision: ok ? 'approve' : 'reject', message: detail };
}

export function pass(detail: string): CheckResult {
  return { ok: true, detail };
}

export function fail(detail: string): CheckResult {
  return { ok: false, detail };
}

export function missing(file: string): CheckResult {
  return fail(`${file} was not found. Create it.`);
}

/** Each problem is a sentence. */
export function passUnless(problems: readonly string[], detail: string): CheckResult {
  return problems.length === 0 ? pass(detail) : fail(some(problems, ' '));
}

export function atLeast(subject: string, found: number, wanted: number, unit: string): CheckResult {
  if (found >= wanted) return pass(`${subject} has ${found} ${unit}.`);
  return fail(`${subject} has ${found} ${unit} and needs at least ${wanted}.`);
}

/** The first few, and how many more there are. */
export function some(items: readonly string[], separator = ', '): string {
  const rest = items.length > maxListed ? ` (and ${items.length - maxListed} more)` : '';
  return items.slice(0, maxListed).join(separator) + rest;
}
