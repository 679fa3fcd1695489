import { parseAllDocuments } from 'yaml';
import { lineNumberAt } from '../text/text-document.js';
import type { SyntaxCheck } from './check-syntax.js';

export function checkYamlFile(text: string): SyntaxCheck[] {
  // The check for repeated keys takes quadratic time, which a lock file would feel.
  const documents = parseAllDocuments(text, { prettyErrors: false, uniqueKeys: text.length < 100_000 });
  const [error] = [...documents].flatMap((document) => document.errors);
  return [
    { name: 'YAML parses', problem: error && { line: lineNumberAt(text, error.pos[0]), message: error.message } },
  ];
}
