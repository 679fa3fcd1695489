import { defineWorker, type Workers } from '../../../sdk/workers.js';
import { type LanguageId, languageNames } from '../grammars/languages.js';
import type { SyntaxCheck } from './check-syntax.js';

/** Grammars take too much memory for the serving process. It stays through an agent's pauses between edits. */
const syntaxWorker = defineWorker<typeof import('./syntax.worker.js')>({ name: 'syntax', idleMs: 5 * 60_000 });

export async function checkWithGrammar(
  workers: Workers,
  file: { path: string; language: LanguageId; text: string },
): Promise<SyntaxCheck[]> {
  const caveat = file.language === 'c' || file.language === 'cpp' ? ' (or a macro, since none is expanded)' : '';
  const faults = await workers.run(syntaxWorker, 'syntaxErrors', file);
  const [problem, ...further] = faults.map(({ line, message }) => ({ line, message: message + caveat }));
  return [{ name: `${languageNames[file.language]} parses`, problem, further }];
}
