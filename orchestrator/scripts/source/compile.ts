import type { Node } from '@babel/types';
import { droppedValueHook } from '../guest/protocol.js';
import { isTypeScript } from './specifiers.js';
import { stripTypes } from './strip-types.js';
import { nodesOf, type ParsedFile, placeOf } from './syntax-tree.js';

export interface Import {
  readonly specifier: string;
  /** `file:line`. */
  readonly place: string;
}

export function importsOf(parsed: ParsedFile): Import[] {
  const imports: Import[] = [];
  for (const node of nodesOf(parsed.program)) {
    const source = 'source' in node ? node.source : undefined;
    if (source?.type === 'StringLiteral' && !isTypeOnly(node))
      imports.push({ specifier: source.value, place: placeOf(parsed, node) });
  }
  return imports;
}

/** JavaScript with the same line numbers. */
export function compile(parsed: ParsedFile, engine: 'node' | 'quickjs'): string {
  const source = engine === 'quickjs' ? withDroppedValuesWatched(parsed) : parsed.source;
  if (!isTypeScript(parsed.file)) return source;
  for (const node of nodesOf(parsed.program)) {
    const hasNoEquivalent = node.type === 'TSModuleDeclaration' && !node.declare && node.kind !== 'global';
    if (hasNoEquivalent) throw new Error(`${placeOf(parsed, node)}: A namespace cannot be stripped. Use an object.`);
  }
  return stripTypes(source, parsed.file);
}

function isTypeOnly(node: Node): boolean {
  if (node.type !== 'ImportDeclaration') return 'exportKind' in node && node.exportKind === 'type';
  const isType = (part: Node): boolean => 'importKind' in part && part.importKind === 'type';
  return isType(node) || (node.specifiers.length > 0 && node.specifiers.every(isType));
}

/** So that `main();` fails the run when its promise is rejected, as it does in Node. */
function withDroppedValuesWatched({ source, program }: ParsedFile): string {
  const insertions: { at: number; text: string }[] = [];
  for (const node of nodesOf(program)) {
    if (node.type !== 'ExpressionStatement') continue;
    const { expression } = node;
    const call =
      expression.type === 'UnaryExpression' && expression.operator === 'void' ? expression.argument : expression;
    if (call.type !== 'CallExpression' || call.callee.type === 'Super') continue;
    insertions.push({ at: call.start ?? 0, text: `${droppedValueHook}(` }, { at: call.end ?? 0, text: ')' });
  }
  insertions.sort((left, right) => left.at - right.at);
  const pieces = insertions.map(({ at, text }, index) => source.slice(insertions[index - 1]?.at ?? 0, at) + text);
  return pieces.join('') + source.slice(insertions.at(-1)?.at ?? 0);
}
