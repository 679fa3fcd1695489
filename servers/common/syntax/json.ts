import { type ParseError, printParseErrorCode, visit } from 'jsonc-parser';
import { lineNumberAt } from '../text/text-document.js';
import type { SyntaxCheck, SyntaxProblem } from './check-syntax.js';

/** Files whose own readers take comments and trailing commas. */
const lenientNames = /\.jsonc$|(^|\/)([tj]sconfig[^/]*|\.eslintrc|devcontainer)\.json$|(^|\/)\.(vscode|gezel)\//;

export function checkJsonFile(text: string, fileName: string): SyntaxCheck[] {
  return [{ name: 'JSON parses', problem: findJsonProblem(text, lenientNames.test(fileName)) }];
}

export function findJsonProblem(text: string, lenient: boolean): SyntaxProblem | undefined {
  let first: ParseError | undefined;
  const onError = (error: ParseError['error'], offset: number, length: number): void => {
    first ??= { error, offset, length };
  };
  visit(text, { onError }, { disallowComments: !lenient, allowTrailingComma: lenient });
  return first && { line: lineNumberAt(text, first.offset), message: describeJsonError(first, text) };
}

export function describeJsonError({ error, offset }: ParseError, text: string): string {
  const problem = printParseErrorCode(error)
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase();
  const found = text[offset] ?? '';
  if (/[“”‘’']/.test(found)) return `${found} is not a JSON quote; use "`;
  return problem === 'invalid escape character' ? `${problem}; write a backslash as \\\\` : problem;
}
