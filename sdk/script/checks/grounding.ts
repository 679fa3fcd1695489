import { capturesOf, compile, loosely } from './patterns.js';
import { type CheckResult, missing, passUnless, some } from './result.js';
import type { WorkspaceLike } from './workspace.js';

export interface GroundingFact {
  id: string;
  label?: string;
  /** Regular expressions, of which one has to match. */
  required: readonly string[];
  /** Regular expressions for wrong values, of which none may match. */
  forbidden?: readonly string[];
}

/** Turns `1,234,567` and `1 234 567` into `1234567`. */
export function normalizeDigitGroups(text: string): string {
  return text.replace(/(?<![\d.])\d{1,3}([, \u00a0\u202f\u2009])\d{3}(?:\1\d{3})*(?!\d)/g, (number) =>
    number.replace(/\D/g, ''),
  );
}

/** `signals` holds the ids of the facts that are stated rightly, and `decoysDetected` the wrong values that appear. */
export function valueGrounding(
  text: string,
  facts: readonly GroundingFact[],
  options: { normalizeDigits?: boolean } = {},
): CheckResult & { signals: string[]; decoysDetected: string[] } {
  const forms = options.normalizeDigits === false ? [text] : [text, normalizeDigitGroups(text)];
  const find = (pattern: string): string[] =>
    forms.flatMap((form) => form.match(compile(pattern, 'i'))?.[0] ?? []).slice(0, 1);
  const signals: string[] = [];
  const decoysDetected: string[] = [];
  const problems: string[] = [];
  for (const { id, label = id, required, forbidden = [] } of facts) {
    const decoys = forbidden.flatMap(find);
    decoysDetected.push(...decoys);
    if (decoys.length > 0) problems.push(`${label} is given as ${some(decoys)}, which is wrong. Check the source.`);
    else if (required.length > 0 && required.flatMap(find).length === 0)
      problems.push(`${label} is not stated. Take it from the source.`);
    else signals.push(id);
  }
  return { ...passUnless(problems, `All ${facts.length} facts are stated.`), signals, decoysDetected };
}

/** Every value in `text` that the pattern finds has to be one that it finds in a source. `checked` counts them. */
export function valuesSubsetOf(
  text: string,
  sourceTexts: readonly string[],
  spec: { pattern: string; flags?: string; minMatches?: number },
): CheckResult & { checked: number; invented: string[] } {
  const { minMatches = 0 } = spec;
  const pattern = compile(spec.pattern, spec.flags);
  const keyOf = (value: string): string => (pattern.ignoreCase ? value.toLowerCase() : value);
  const known = new Set(sourceTexts.flatMap((source) => capturesOf(source, pattern)).map(keyOf));
  const values = [...new Set(capturesOf(text, pattern))];
  const invented = values.filter((value) => !known.has(keyOf(value)));
  const problems = [
    ...(invented.length > 0 ? [`No source has ${some(invented)}. Copy values from the sources exactly.`] : []),
    ...(values.length < minMatches
      ? [`${values.length} values match /${spec.pattern}/; ${minMatches} are needed.`]
      : []),
  ];
  return {
    ...passUnless(problems, `All ${values.length} values are in the sources.`),
    checked: values.length,
    invented,
  };
}

/** Wording that matches one of the patterns may appear in `file` only if a source has the same wording. */
export async function unsupportedClaims(
  ws: WorkspaceLike,
  file: string,
  sourceFiles: readonly string[],
  patterns: readonly { pattern: string; label?: string }[],
  options: { flags?: string; maxViolations?: number } = {},
): Promise<
  CheckResult & { violations: { pattern: string; label?: string; match: string }[]; missingSources: string[] }
> {
  const { flags = 'i', maxViolations = 0 } = options;
  const text = await ws.read(file);
  const sources = await Promise.all(sourceFiles.map((source) => ws.read(source)));
  const missingSources = sourceFiles.filter((_, index) => sources[index] === null);
  if (text === null) return { ...missing(file), violations: [], missingSources };
  const support = loosely(sources.join('\n'));
  const violations = patterns.flatMap((claim) => {
    const expression = compile(claim.pattern, flags);
    const matches = new Set(text.match(new RegExp(expression, `${expression.flags}g`)));
    return [...matches].filter((match) => !support.includes(loosely(match))).map((match) => ({ ...claim, match }));
  });
  const problems = [
    ...missingSources.map((source) => `The source ${source} was not found.`),
    ...(violations.length > maxViolations ? violations : []).map(
      ({ match, label }) => `No source supports "${match}"${label ? ` (${label})` : ''}. Remove it from ${file}.`,
    ),
  ];
  return { ...passUnless(problems, `The sources support the claims in ${file}.`), violations, missingSources };
}
