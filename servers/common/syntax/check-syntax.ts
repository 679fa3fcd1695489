import { posix } from 'node:path';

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
  return checkers.some(([names]) => names.test(path.toLowerCase()));
}

/** Empty for a kind of file that has no checks, or one too large or too deeply nested to check. */
export async function checkSyntax(path: string, text: string): Promise<SyntaxCheck[]> {
  const name = posix.normalize(path.replaceAll('\\', '/')).toLowerCase();
  const load = checkers.find(([names]) => names.test(name))?.[1];
  if (!load || text.length > maxCheckedChars) return [];
  const check = await load();
  try {
    return check(text, name);
  } catch (error) {
    if (error instanceof RangeError) return [];
    throw error;
  }
}
