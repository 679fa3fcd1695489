import { parse } from '@babel/parser';
import type { Node, Program } from '@babel/types';
import { isTypeScript } from './specifiers.js';
import { syntaxErrorIn } from './strip-types.js';

/** Parsing blocks the server. */
export const maxSourceChars = 1024 * 1024;

export interface ParsedFile {
  /** As errors name it. */
  readonly file: string;
  readonly source: string;
  readonly program: Program;
}

export function parseFile(file: string, source: string): ParsedFile {
  if (source.length > maxSourceChars) throw new Error(`${file} is larger than 1 MiB. Keep data in a file of its own.`);
  try {
    const { program } = parse(source, {
      sourceType: 'module',
      plugins: isTypeScript(file) ? ['typescript'] : [],
      createImportExpressions: true,
      attachComment: false,
    });
    return { file, source, program };
  } catch (error) {
    throw syntaxErrorIn(file, error);
  }
}

/** Parents come before their children. */
export function* nodesOf(root: Node): Generator<Node> {
  const waiting: Node[] = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    yield node;
    for (const child of Object.values(node).flat().reverse()) if (typeof child?.type === 'string') waiting.push(child);
  }
}

export function placeOf({ file }: ParsedFile, node: Node): string {
  return `${file}:${node.loc?.start.line}`;
}
