import { posix } from 'node:path';
import type { Workers } from '../../../sdk/workers.js';
import { languageOf } from '../grammars/languages.js';
import { toLineFeeds } from '../text/text-document.js';
import { checkWithGrammar } from './grammar-check.js';

/** Parsing blocks the server, so larger files are not checked. */
export const maxCheckedChars = 2 * 1024 * 1024;

export interface SyntaxProblem {
  readonly line?: number;
  readonly message: string;
}

export interface SyntaxCheck {
  readonly name: string;
  /** The first thing wrong, if anything is. */
  readonly problem?: SyntaxProblem;
  /** Those after it, from a parser that goes on past an error. */
  readonly further?: readonly SyntaxProblem[];
}

type Checker = (text: string, fileName: string) => SyntaxCheck[];

/** Each parser loads when a file of its kind first needs it. */
const checkers: readonly (readonly [names: RegExp, load: () => Promise<Checker>])[] = [
  [/\.[cm]?[jt]sx?$/, async () => (await import('./javascript.js')).checkScriptFile],
  [/\.jsonc?$/, async () => (await import('./json.js')).checkJsonFile],
  [/\.ya?ml$/, async () => (await import('./yaml.js')).checkYamlFile],
  [/\.html?$/, async () => (await import('./html.js')).checkHtmlFile],
];

export function hasSyntaxChecks(path: string): boolean {
  return languageOf(path) !== undefined || checkers.some(([names]) => names.test(path.toLowerCase()));
}

/** Empty for a kind of file that has no checks, or one too large or too deeply nested to check. */
export async function checkSyntax(path: string, text: string, workers: Workers): Promise<SyntaxCheck[]> {
  const name = posix.normalize(path.replaceAll('\\', '/')).toLowerCase();
  const load = checkers.find(([names]) => names.test(name))?.[1];
  const language = languageOf(name);
  if (text.length > maxCheckedChars) return [];
  if (!load) return language ? checkWithGrammar(workers, { path: name, language, text: toLineFeeds(text) }) : [];
  const check = await load();
  try {
    return check(text, name);
  } catch (error) {
    if (error instanceof RangeError) return [];
    throw error;
  }
}

export async function syntaxProblems(path: string, text: string, workers: Workers): Promise<SyntaxProblem[]> {
  const checks = await checkSyntax(path, text, workers);
  return checks.flatMap(({ problem, further = [] }) => (problem ? [problem, ...further] : []));
}
