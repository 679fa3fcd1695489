import { transform } from 'sucrase';
import { messageOf } from '../../../sdk/errors.js';

/** Every line stays where it is, so stack traces need no source map. */
export function stripTypes(source: string, file: string): string {
  try {
    return transform(source, { transforms: ['typescript'], disableESTransforms: true }).code;
  } catch (error) {
    throw syntaxErrorIn(file, error);
  }
}

/** From a parser's error, whose message ends in `(line:column)`. */
export function syntaxErrorIn(file: string, error: unknown): Error {
  if (error instanceof RangeError) return new Error(`${file} is nested too deeply to parse.`);
  const [, problem = messageOf(error), line] = messageOf(error).match(/^(.*?)\.? \((\d+):\d+\)$/s) ?? [];
  return new Error(`${line ? `${file}:${line}` : file}: SyntaxError: ${problem}.`);
}
