import type { LanguageId } from '../grammars/languages.js';
import { type SyntaxFault, syntaxErrorsOf } from '../grammars/worker/syntax-errors.js';

export function syntaxErrors(file: { path: string; language: LanguageId; text: string }): Promise<SyntaxFault[]> {
  return syntaxErrorsOf(file.path, file.language, file.text);
}
