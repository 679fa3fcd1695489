import { posix } from 'node:path';

/** Each language with the file extensions that it claims. `tsx` is TypeScript with JSX, which has its own grammar. */
const extensionsByLanguage = {
  typescript: ['ts', 'mts', 'cts'],
  tsx: ['tsx'],
  javascript: ['js', 'mjs', 'cjs', 'jsx'],
  python: ['py', 'pyi', 'pyw'],
  go: ['go'],
  rust: ['rs'],
  java: ['java'],
  csharp: ['cs'],
  c: ['c', 'h'],
  cpp: ['cc', 'cpp', 'cxx', 'hh', 'hpp', 'hxx'],
  ruby: ['rb', 'rake', 'gemspec'],
  php: ['php'],
} as const;

export type LanguageId = keyof typeof extensionsByLanguage;

const languageIds = Object.keys(extensionsByLanguage) as LanguageId[];

const languageByExtension = new Map<string, LanguageId>(
  languageIds.flatMap((language) => extensionsByLanguage[language].map((extension) => [`.${extension}`, language])),
);

export const languageNames: Readonly<Record<LanguageId, string>> = {
  typescript: 'TypeScript',
  tsx: 'TypeScript',
  javascript: 'JavaScript',
  python: 'Python',
  go: 'Go',
  rust: 'Rust',
  java: 'Java',
  csharp: 'C#',
  c: 'C',
  cpp: 'C++',
  ruby: 'Ruby',
  php: 'PHP',
};

export function languageOf(path: string): LanguageId | undefined {
  return languageByExtension.get(posix.extname(path).toLowerCase());
}

/** Such as `*.py`. */
export function globsOf(languages: readonly LanguageId[] = languageIds): string[] {
  return languages.flatMap((language) => extensionsByLanguage[language].map((extension) => `*.${extension}`));
}

const minifiedLineChars = 300;
const smallestBundleChars = 2000;

/** Whether the lines are on average longer than any that people write. */
export function isMinified(text: string): boolean {
  if (text.length < smallestBundleChars) return false;
  let lineStart = 0;
  for (let lines = 0; lines < text.length / minifiedLineChars; lines++) {
    lineStart = text.indexOf('\n', lineStart) + 1;
    if (lineStart === 0) return true;
  }
  return false;
}
