import { isMinified, languageOf } from '../../grammars/languages.js';
import { grammarOf } from '../../grammars/worker/parsing.js';
import { analyzeSource, dialectOf } from '../analyze.js';
import type { FileFacts } from '../facts.js';
import { type Finding, worstOfEach } from '../finding.js';
import { findSecrets } from '../secrets.js';
import { findingOfPath, tracePaths } from '../taint-paths.js';

const inlineSourceMap = /^\/\/# sourceMappingURL=.*/m;

/** Why the rules saw less than the whole of a source file. It is searched for secrets all the same. */
export type Gap = 'minified' | 'syntax errors' | 'nested too deeply' | 'no rules for its language';

export interface FileScan {
  /** All but those that need a path from a request, which may start in another file. */
  readonly findings: readonly Finding[];
  readonly facts?: FileFacts;
  readonly gap?: Gap;
}

/** Takes any text file, with line feeds for line endings. */
export async function scanFile(path: string, text: string): Promise<FileScan> {
  const secrets = findSecrets(path, text);
  const language = languageOf(path);
  if (!language || /\.(d\.[cm]?ts|pyi)$/.test(path)) return { findings: secrets };
  if (!dialectOf(path)) return { findings: secrets, gap: 'no rules for its language' };
  if (isMinified(text.replace(inlineSourceMap, ''))) return { findings: secrets, gap: 'minified' };
  return (await grammarOf(language)).parse(text, ({ rootNode }): FileScan => {
    try {
      const facts = analyzeSource(path, text, rootNode);
      return { findings: [...secrets, ...facts.findings], facts, gap: rootNode.hasError ? 'syntax errors' : undefined };
    } catch (error) {
      if (error instanceof RangeError) return { findings: secrets, gap: 'nested too deeply' };
      throw error;
    }
  });
}

/** Every built-in finding that one file shows on its own, worst first. */
export async function findingsIn(path: string, text: string): Promise<Finding[]> {
  const { findings, facts } = await scanFile(path, text);
  const paths = tracePaths([path], { factsOf: () => facts, resolve: () => undefined });
  return worstOfEach([...paths.map(findingOfPath), ...findings.map((finding) => ({ ...finding, path }))]);
}
