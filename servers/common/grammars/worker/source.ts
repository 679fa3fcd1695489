import type { Node } from 'web-tree-sitter';
import type { LanguageId } from '../languages.js';
import { grammarOf } from './parsing.js';

const cppKeywords =
  /\b(?:class|new|delete|this|template|typename|namespace|using|private|public|protected|operator|friend|virtual|try|catch|throw|export|explicit|mutable|concept|requires|and|or|not|xor)\b/g;
/** Its brace opens in one conditional and closes in another, which no grammar can follow. */
const linkageGuard = /^#\s*if.*__cplusplus.*\n\s*(?:extern "C"\s*\{|\}).*\n#\s*endif/gm;

/** Parses a file. Offsets are those of `text`, but a name must be cut from `text`, since C is parsed in disguise. */
export async function parseSource<Result>(
  path: string,
  language: LanguageId,
  text: string,
  read: (root: Node) => Result,
): Promise<Result> {
  const grammar = await grammarOf(language);
  const parsed = language === 'c' || language === 'cpp' ? forCppGrammar(path, text) : text;
  return grammar.parse(parsed, (tree) => read(tree.rootNode));
}

/** In a `.c` file, the keywords of C++ are ordinary names. */
function forCppGrammar(path: string, text: string): string {
  const unguarded = text.replace(linkageGuard, (guard) => guard.replace(/[^\n]/g, ' '));
  return path.endsWith('.c') ? unguarded.replace(cppKeywords, (word) => `${word.slice(0, -1)}_`) : unguarded;
}
